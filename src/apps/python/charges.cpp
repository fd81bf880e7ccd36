#include "python/charges.hpp"

#include <nanobind/stl/string.h>

#include <utility>
#include <variant>

#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::python {

namespace {

/// What the user's request says that changes its prices: a JSON object, or empty.
std::string price_options(const Charge& charge) {
  const json::Value extra = charge.model->settings.extra_body;
  if (extra.size() == 0 && !charge.caches_for_an_hour) return "";
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const char* const name : {"service_tier", "speed"}) {
    if (const auto word = extra.find(name); word && word->is_string()) out.key(name).value(*word);
  }
  if (charge.caches_for_an_hour) out.key("cache_ttl").string("1h");
  out.end_object();
  return text;
}

void append_if_billed(nanobind::list& list, const Charge& charge) {
  if (!charge.may_be_billed) return;
  const provider::Target& target = charge.model->target;
  const std::string origin =
      target.provider->local ? "" : origin_of(charge.exchange->plan(), *charge.model);
  const bool is_reported = charge.is_whole && charge.usage.input_tokens > 0;
  list.append(nanobind::make_tuple(nanobind::make_tuple(target.label(), charge.served_model, origin,
                                                        price_options(charge), is_reported),
                                   charge.unix_time, counts_of(charge.usage)));
}

}  // namespace

nanobind::tuple counts_of(const provider::Usage& usage) {
  return nanobind::make_tuple(usage.input_tokens, usage.output_tokens, usage.cached_tokens,
                              usage.cache_write_tokens, usage.reasoning_tokens);
}

std::size_t part_of(const exchange::Prompt& prompt) {
  return prompt.part ? prompt.part->number : 0;
}

std::string origin_of(const exchange::Plan& plan, const exchange::Model& model) {
  const std::string_view url = model.target.url;
  const std::size_t scheme = url.find("://");
  if (scheme == std::string_view::npos || model.target.provider->is_in_process()) return "";
  std::string_view host = url.substr(scheme + 3);
  host = host.substr(0, host.find_first_of("/?#"));
  host.remove_prefix(host.rfind('@') + 1);
  return plan.redact_data(std::string(url.substr(0, scheme + 3)).append(host));
}

Charge::Charge(const exchange::Exchange& asking, const provider::Request& request, std::int64_t now)
    : exchange(&asking),
      model(&asking.model()),
      unix_time(now),
      usage(asking.result().usage),
      caches_for_an_hour(text::holds(request.body, R"("ttl":"1h")")) {}

void Charge::note_ending(const exchange::Event& event) {
  if (std::exchange(has_ended, true)) return;
  is_whole = (std::holds_alternative<exchange::End>(event) && !was_closed_early) ||
             exchange->has_whole_reply();
  // A model goes on working after its caller has stopped waiting.
  const auto* const fault = std::get_if<exchange::Fault>(&event);
  const bool was_left = fault == nullptr || fault->message.starts_with("timed out");
  may_be_billed = status == 0 ? was_left : status / 100 == 2;
}

void Charges::add(Charge charge) {
  const provider::Usage& now = charge.exchange->result().usage;
  const provider::Usage before = charge.usage;
  charge.usage = {.input_tokens = now.input_tokens - before.input_tokens,
                  .output_tokens = now.output_tokens - before.output_tokens,
                  .cached_tokens = now.cached_tokens - before.cached_tokens,
                  .cache_write_tokens = now.cache_write_tokens - before.cache_write_tokens,
                  .reasoning_tokens = now.reasoning_tokens - before.reasoning_tokens};
  charge.may_be_billed |= charge.usage.input_tokens + charge.usage.output_tokens > 0;
  unassigned_[&charge.exchange->prompt()].push_back(charges_.size());
  charges_.push_back(std::move(charge));
}

void Charges::assign_to(const exchange::Attempts& answers) {
  while (by_answer_.size() < answers.size()) {
    const exchange::Attempt& answer = answers[by_answer_.size()];
    std::vector<std::size_t>& own = by_answer_.emplace_back();
    const std::vector<std::size_t> since = std::exchange(unassigned_[answer.prompt], {});
    // The last requests made the answer. Any before them failed, though at the same model.
    std::uint64_t input_tokens = 0;
    for (auto index = since.rbegin(); index != since.rend(); ++index) {
      Charge& charge = charges_[*index];
      if (charge.model != answer.model) break;
      charge.served_model = answer.served_model;
      // An answer may come in an error, with no count of its tokens.
      if (own.empty() && answer.usage.input_tokens == 0) charge.may_be_billed = true;
      if (own.empty() || input_tokens < answer.usage.input_tokens) own.push_back(*index);
      input_tokens += charge.usage.input_tokens;
    }
  }
}

nanobind::list Charges::listed(std::size_t first) const {
  nanobind::list list;
  for (std::size_t index = first; index < charges_.size(); ++index) {
    append_if_billed(list, charges_[index]);
  }
  return list;
}

provider::Usage Charges::usage_by(std::size_t opinion, std::size_t part) const {
  provider::Usage usage;
  for (const Charge& charge : charges_) {
    const exchange::Prompt& prompt = charge.exchange->prompt();
    if (prompt.opinion == opinion && part_of(prompt) == part) usage += charge.usage;
  }
  return usage;
}

nanobind::list Charges::of_answer(std::size_t answer) const {
  nanobind::list list;
  for (const std::size_t index : by_answer_.at(answer)) append_if_billed(list, charges_[index]);
  return list;
}

}  // namespace holdform::python
