#include "exchange/division.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "diagnose/verdict_state.hpp"
#include "exchange/judging.hpp"
#include "parts/merge.hpp"
#include "parts/question.hpp"
#include "text/utf8.hpp"

namespace holdform::exchange {

std::string describe(const PartOfSource& part) {
  return "part " + std::to_string(part.number) + " of " + std::to_string(part.count) +
         " (characters " + std::to_string(part.start) + " to " + std::to_string(part.end) + ")";
}

std::string subject_of(const Prompt& prompt) {
  std::string subject = prompt.id.empty() ? "" : "id " + prompt.id;
  if (prompt.part) subject += (subject.empty() ? "" : ", ") + describe(*prompt.part);
  return subject.empty() ? subject : subject + ": ";
}

Division::Division(Run& run, Prompt prompt, std::uint64_t seed)
    : run_(run), prompt_(std::move(prompt)) {
  if (prompt_.run_id.empty()) prompt_.run_id = "run-" + std::to_string(seed);
  if (plan().options().chunk > 0) cut_source();
  sort_earlier_lines();
}

std::size_t Division::row_width() const {
  return plan().options().second_opinions.size() + 1;
}

std::size_t Division::size() const {
  return std::max<std::size_t>(parts_.size(), 1) * row_width();
}

void Division::cut_source() {
  if (!prompt_.source)
    throw ConfigError("--chunk (chunk in Python and TypeScript) cuts a source, and there is none");
  parts_ = parts::cut(*prompt_.source, plan().options().chunk);
  // One that fits is asked about as a whole, so that the limits on the whole get their retries.
  if (parts_.size() == 1) parts_.clear();
  const std::string_view text = prompt_.source->text();
  std::size_t byte = 0;
  std::size_t start = 0;
  for (const parts::Part& part : parts_) {
    start += text::count_code_points(text.substr(byte, part.begin - byte));
    byte = part.begin;
    places_.push_back({places_.size() + 1, parts_.size(), start,
                       start + text::count_code_points(part.source.text())});
  }
}

/// An exchange that was begun anew has several chains of lines, and goes on from the last.
void Division::sort_earlier_lines() {
  if (prompt_.earlier_lines.empty()) return;
  std::map<std::size_t, std::string> run_ids;
  json::Document line;
  for (std::string& text : std::exchange(prompt_.earlier_lines, {})) {
    const auto exchange = line.read(text) ? std::nullopt : exchange_of(line.root());
    if (!exchange) continue;
    const std::string run_id(line.root().find("run_id").value_or(json::Value()).string());
    if (std::exchange(run_ids[*exchange], run_id) != run_id) earlier_lines_.erase(*exchange);
    earlier_lines_[*exchange].push_back(std::move(text));
  }
}

/// Nothing for a line about a part that was cut otherwise, as another release may have done.
std::optional<std::size_t> Division::exchange_of(json::Value line) const {
  const auto count = [&](std::string_view pointer) {
    return std::size_t(line.at(pointer).value_or(json::Value()).to_integer().value_or(0));
  };
  const std::size_t opinion = count("/opinion");
  const std::size_t number = count("/part/number");
  if (opinion >= row_width() || number > places_.size()) return std::nullopt;
  if (number == 0) return places_.empty() ? std::optional(opinion) : std::nullopt;
  const PartOfSource& place = places_[number - 1];
  if (count("/part/start") != place.start || count("/part/end") != place.end) return std::nullopt;
  return (number - 1) * row_width() + opinion;
}

Prompt Division::prompt_for(std::size_t exchange) {
  Prompt prompt;
  if (size() == 1) {
    prompt = std::move(prompt_);
  } else {
    prompt = prompt_;
  }
  if (auto lines = earlier_lines_.extract(exchange)) {
    prompt.earlier_lines = std::move(lines.mapped());
  }
  // Each has a `run_id` of its own, so that no reader of the journal takes it for a retry.
  if (!parts_.empty()) {
    const std::size_t index = exchange / row_width();
    prompt.part = places_[index];
    prompt.run_id += "/part-" + std::to_string(index + 1);
    prompt.source = parts_[index].source;
    prompt.arbiters.clear();
    prompt.messages.insert(prompt.messages.begin(),
                           provider::text_message(provider::Role::system,
                                                  parts::part_instructions(index, parts_.size())));
  }
  prompt.opinion = exchange % row_width();
  if (prompt.opinion > 0) prompt.run_id += "/opinion-" + std::to_string(prompt.opinion);
  return prompt;
}

Attempt& Division::begin_whole(const Attempt& like) {
  whole_ = std::make_unique<Attempt>();
  whole_->number = like.number;
  whole_->plan = like.plan;
  whole_->prompt = &prompt_;
  whole_->model = like.model;
  whole_->stage = like.stage;
  return *whole_;
}

const Attempt& Division::merge(std::span<const Attempt* const> answers) {
  const Schema& schema = plan().answer_types().front().schema;
  Attempt& whole = begin_whole(*answers.front());
  whole.plan = &plan();
  whole.options = judging_for(plan(), prompt_);
  if (!prompt_.arbiters.empty()) whole.options.arbiter = prompt_.arbiters.front();
  std::vector<const Verdict*> verdicts;
  for (std::size_t main = 0; main < answers.size(); main += row_width()) {
    verdicts.push_back(&answers[main]->verdict);
  }
  whole.verdict = parts::merge(schema, parts_, verdicts, whole.options, &whole.response);
  return whole;
}

const Attempt& Division::place_in_whole(const Attempt& answer) {
  Attempt& whole = begin_whole(answer);
  whole.response = answer.response;
  whole.withheld = answer.withheld;
  whole.options = answer.options;
  judge(whole);
  diagnosis::VerdictState& state = whole.verdict.state();
  if (state.source) state.source = prompt_.source;
  const std::size_t offset = parts_[answer.prompt->part.value().number - 1].begin;
  for (diagnosis::VerdictState::Located& found : state.located) {
    found.place.begin += offset;
    found.place.end += offset;
  }
  return whole;
}

}  // namespace holdform::exchange
