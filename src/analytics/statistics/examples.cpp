#include "statistics/examples.hpp"

#include <algorithm>
#include <tuple>

#include "advice/field.hpp"
#include "statistics/random.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t context_bytes = 100;
constexpr std::size_t marked_characters = 240;
constexpr std::size_t prompt_start_characters = 300;
constexpr std::size_t prompt_end_bytes = 300;
constexpr std::size_t most_groups_with_examples = 2000;

/// Where the last `bytes` before `end` start, moved up to a whole character.
std::size_t start_of_last(std::size_t bytes, std::string_view text, std::size_t end) {
  std::size_t from = end - std::min(end, bytes);
  while (from < end && text::is_continuation(text[from])) ++from;
  return from;
}

void quote(Example& example, const Finding& finding, const Attempt& attempt) {
  const std::string_view response = attempt.response;
  example.path = text::clipped(finding.path(), marked_characters, "…");
  example.message = finding.message();
  const std::size_t end = std::min<std::size_t>(finding.span().end, response.size());
  const std::size_t begin = std::min<std::size_t>(finding.span().begin, end);
  const std::size_t from = start_of_last(context_bytes, response, begin);
  example.before = std::string(from > 0 ? "…" : "").append(response.substr(from, begin - from));
  example.marked = text::clipped(response.substr(begin, end - begin), marked_characters, "…");
  example.after = text::clipped(response.substr(end), context_bytes, "…");
  example.prompt = quoted_prompt(attempt);
}

}  // namespace

std::string quoted_prompt(const Attempt& attempt) {
  const std::optional<json::Value> prompt = attempt.prompt ? attempt.prompt() : std::nullopt;
  if (!prompt) return {};
  const std::string written = prompt->is_string() ? "" : json::to_string(*prompt);
  const std::string_view whole = prompt->is_string() ? prompt->string() : written;
  const std::string_view start = text::first_code_points(whole, prompt_start_characters);
  const std::size_t end = start_of_last(prompt_end_bytes, whole, whole.size());
  if (end <= start.size()) return std::string(whole);
  return std::string(start).append(" … ").append(whole.substr(end));
}

template <std::size_t Most>
void Examples<Most>::offer(const GroupKey& key, const Attempt& attempt, const Finding& finding,
                           std::string_view category, std::string_view field, bool redact) {
  // The high half of a rank comes from the response's end alone, which turns most away cheaply.
  // The low half needs the whole text, or the order of the records would decide between two.
  const std::size_t size = attempt.response.size();
  const std::string_view end = attempt.response.substr(size - std::min<std::size_t>(size, 96));
  Rank rank{finding.recovered(), fingerprint(end, size) << 32U};
  if (kept_.size() == Most && kept_.rbegin()->first < rank) return;
  rank.second |= fingerprint(attempt.response) >> 32U;
  Example example{json::to_string(attempt.id.value_or(json::Value())), std::string(attempt.file),
                  attempt.line};
  example.group = key;
  if (!wants(rank, example)) return;
  example.category = category;
  example.path = field;
  if (!redact) quote(example, finding, attempt);
  keep(rank, std::move(example));
}

template <std::size_t Most>
void Examples<Most>::merge(const Examples& other) {
  for (const auto& [rank, kept] : other.kept_) {
    if (wants(rank, kept.example)) keep(rank, kept.example);
  }
}

template <std::size_t Most>
void Examples<Most>::append_to(std::vector<Example>& list) const {
  for (const auto& [rank, kept] : kept_) list.push_back(kept.example);
}

template <std::size_t Most>
bool Examples<Most>::wants(Rank rank, const Example& origin) const {
  const auto same_response = kept_.find(rank);
  if (same_response == kept_.end()) return kept_.size() < Most || rank < kept_.rbegin()->first;
  const Example& kept = same_response->second.example;
  return std::tie(origin.id, origin.file, origin.line, origin.group) <
         std::tie(kept.id, kept.file, kept.line, kept.group);
}

template <std::size_t Most>
void Examples<Most>::keep(Rank rank, Example example) {
  Example& kept = kept_[rank].example;
  kept = std::move(example);
  if (kept_.size() > Most) kept_.erase(std::prev(kept_.end()));
}

template class Examples<3>;

void GroupExamples::add(const GroupKey& key, const Attempt& attempt, bool redact) {
  if (attempt.summary.has_value() || attempt.summary.cause == Label::none) return;
  const std::string_view cause = name(attempt.summary.cause);
  const auto findings = attempt.verdict->findings();
  // The paper's causes are not those of the findings.
  const auto finding = std::ranges::max_element(findings, {}, [&](const Finding& one) {
    return std::pair(one.withholds_value(), name(one.category()) == cause);
  });
  auto* const causes = finding == findings.end() ? nullptr : place_for(key);
  if (causes == nullptr) return;
  const std::string field =
      redact ? advice::schema_field(*attempt.schema, finding->field(), finding->category()) : "";
  (*causes)[std::string(cause)].offer(key, attempt, *finding, cause, field, redact);
}

void GroupExamples::merge(const GroupExamples& other) {
  for (const auto& [key, more] : other.groups_) {
    auto* const causes = place_for(key);
    if (causes == nullptr) return;
    for (const auto& [cause, examples] : more) (*causes)[cause].merge(examples);
  }
}

void GroupExamples::give_to(std::vector<Group>& groups) const {
  for (Group& group : groups) {
    const auto causes = groups_.find(group.key);
    if (causes == groups_.end()) continue;
    for (const auto& [cause, examples] : causes->second) examples.append_to(group.examples);
  }
}

std::map<std::string, Examples<1>>* GroupExamples::place_for(const GroupKey& key) {
  if (groups_.size() == most_groups_with_examples && !groups_.contains(key)) {
    if (groups_.rbegin()->first < key) return nullptr;
    groups_.erase(std::prev(groups_.end()));
  }
  return &groups_[key];
}

}  // namespace holdform::statistics
