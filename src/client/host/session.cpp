#include "host/session.hpp"

#include <span>
#include <utility>

#include "exchange/policy.hpp"

namespace holdform::host {

namespace {

/// A pause or a stage is remembered for longer than the plan that met it.
constexpr std::size_t facts_for_each_plan = 8;

/// With its length, so that two different lists of parts never give one key.
void add_to_key(std::string& key, std::string_view part) {
  key.append(std::to_string(part.size())).append(":").append(part);
}

std::string account_key(const provider::Target& target) {
  std::string key;
  add_to_key(key, target.label());
  add_to_key(key, target.url);
  for (const std::string& secret : target.secrets) add_to_key(key, secret);
  if (target.credentials) add_to_key(key, target.credentials->source().identity());
  return key;
}

std::string stages_key(const exchange::Model& model) {
  std::string key = account_key(model.target);
  for (const exchange::Stage& stage : model.stages) {
    add_to_key(key, exchange::describe(stage.route));
  }
  for (const provider::SentSchema& sent : model.stages.front().schemas) {
    add_to_key(key, sent.schema);
  }
  return key;
}

/// A cached plan keeps its schemas alive, so no other schema can come to have their addresses.
std::string plan_key(const std::vector<exchange::AnswerType>& answer_types,
                     const CallOptions& options, Session::Purpose purpose) {
  std::string key(1, char(purpose));
  add_to_key(key, options.text());
  for (const exchange::AnswerType& type : answer_types) {
    add_to_key(key, std::to_string(reinterpret_cast<std::uintptr_t>(&type.schema.program())));
    add_to_key(key, type.name);
    add_to_key(key, type.description);
  }
  return key;
}

}  // namespace

SessionPlan::SessionPlan(std::vector<exchange::AnswerType> answer_types, exchange::Options options,
                         const provider::Environment& environment,
                         SharedMaxima<exchange::Instant>& pauses, SharedMaxima<std::size_t>& stages)
    : plan_(std::move(answer_types), std::move(options), environment), run_(plan_) {
  for (exchange::Run* run = &run_; run != nullptr; run = run->for_parts()) {
    const std::span<const exchange::Model> models = run->plan().models();
    for (std::size_t model = 0; model < models.size(); ++model) {
      shared_.push_back({run, model, pauses.at(account_key(models[model].target)),
                         stages.at(stages_key(models[model]))});
    }
  }
}

void SessionPlan::synchronise(exchange::Instant now) {
  for (const auto& [run, model, quiet_until, shared_stage] : shared_) {
    const exchange::Run::Standing own = run->standing(model);
    run->hold_back(model, quiet_until->offer(own.quiet_until), now);
    const std::size_t stage = shared_stage->offer(own.stage);
    if (stage > own.stage) run->mark_answered(model, stage);
  }
}

void SessionPlan::forget_outages(exchange::Instant now) {
  using Kind = exchange::Error::Kind;
  const exchange::ModelRange main = plan_.models_for(0);
  for (exchange::Run* run = &run_; run != nullptr; run = run->for_parts()) {
    const bool all_out = run->all_out(main, now);
    for (std::size_t model = 0; model < plan_.models().size(); ++model) {
      const exchange::Error out = run->standing(model).out;
      const bool asked_to_wait = out.kind == Kind::unavailable && out.status / 100 != 3;
      // Nothing stands in for a second opinion.
      const bool fails_call = all_out || model >= main.end;
      if (out.kind == Kind::bad_key || (fails_call && !asked_to_wait)) {
        run->mark_out(model, exchange::Instant::min(), {});
      }
    }
  }
}

Session::Session(provider::Environment environment, std::size_t most_plans)
    : environment_(std::move(environment)),
      most_plans_(most_plans),
      pauses_(exchange::Instant::min(), most_plans * facts_for_each_plan),
      stages_(0, most_plans * facts_for_each_plan) {}

std::shared_ptr<SessionPlan> Session::plan(std::vector<exchange::AnswerType> answer_types,
                                           const CallOptions& options, Purpose purpose) {
  std::string key = plan_key(answer_types, options, purpose);
  {
    const std::scoped_lock lock(mutex_);
    if (auto known = find(key)) return known;
  }
  exchange::Options parsed = options.parsed();
  parsed.access.key_optional = purpose == Purpose::dry_run;
  parsed.access.keyring = keyring_;
  auto compiled = std::make_shared<SessionPlan>(std::move(answer_types), std::move(parsed),
                                                environment_, pauses_, stages_);

  const std::scoped_lock lock(mutex_);
  // Another thread may have compiled the same plan meanwhile, and calls must share one run.
  if (auto known = find(key)) return known;
  plans_.push_front({std::move(key), compiled});
  by_key_.emplace(plans_.front().key, plans_.begin());
  if (plans_.size() > most_plans_) {
    by_key_.erase(plans_.back().key);
    plans_.pop_back();
  }
  return compiled;
}

std::shared_ptr<SessionPlan> Session::find(std::string_view key) {
  const auto known = by_key_.find(key);
  if (known == by_key_.end()) return nullptr;
  plans_.splice(plans_.begin(), plans_, known->second);
  return plans_.front().plan;
}

}  // namespace holdform::host
