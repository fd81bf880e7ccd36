#include "python/client_plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "exchange/policy.hpp"

namespace holdform::python {

namespace {

std::string environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace

ClientPlan::Topics::Topics(const exchange::Model& model) {
  std::string text = model.target.label() + ' ' + model.target.url;
  for (const std::string& secret : model.target.secrets) text += secret;
  quiet = std::hash<std::string>()(text);
  for (const exchange::Stage& each : model.stages) text += exchange::describe(each.route);
  for (const provider::Format& format : model.stages.front().formats) text += format.schema;
  stage = std::hash<std::string>()(text);
}

ClientPlan::ClientPlan(std::shared_ptr<Session> session,
                       std::vector<exchange::AnswerType> answer_types, exchange::Options options)
    : session_(std::move(session)),
      plan_(std::move(answer_types), std::move(options), environment_variable),
      run_(plan_),
      topics_(plan_.models().begin(), plan_.models().end()) {}

void ClientPlan::update_session(exchange::Instant now) {
  auto& [quiet_until, stage] = *session_;
  for (std::size_t model = 0; model < topics_.size(); ++model) {
    const Topics& topics = topics_[model];
    if (const auto known = quiet_until.find(topics.quiet); known != quiet_until.end()) {
      run_.hold_back(model, known->second, now);
    }
    if (const auto known = stage.find(topics.stage); known != stage.end()) {
      run_.mark_answered(model, known->second);
    }
    const exchange::Run::Standing standing = run_.standing(model);
    if (standing.quiet_until > now) quiet_until[topics.quiet] = standing.quiet_until;
    if (standing.stage > 0) stage[topics.stage] = standing.stage;
  }
}

void ClientPlan::forgive(exchange::Instant now) {
  using Kind = exchange::Error::Kind;
  const bool all_out = run_.all_out(0, now);
  for (std::size_t model = 0; model < topics_.size(); ++model) {
    const exchange::Error out = run_.standing(model).out;
    const bool asked_to_wait = out.kind == Kind::unavailable && out.status / 100 != 3;
    if (out.kind == Kind::bad_key || (all_out && !asked_to_wait)) {
      run_.mark_out(model, exchange::Instant::min(), {});
    }
  }
}

}  // namespace holdform::python
