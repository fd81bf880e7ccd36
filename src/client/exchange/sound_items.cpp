#include "exchange/sound_items.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string>
#include <utility>

#include "diagnose/verdict_state.hpp"

namespace holdform::exchange {

namespace {

std::set<std::size_t> faulty_items_in(const Verdict& verdict) {
  std::set<std::size_t> indexes;
  for (const Finding& finding : verdict.findings()) {
    const std::string path = finding.path();
    if (!finding.withholds_value() || path.empty()) continue;
    std::size_t index = 0;
    const auto read = std::from_chars(path.data() + 1, path.data() + path.size(), index);
    if (read.ec == std::errc()) indexes.insert(index);
  }
  return indexes;
}

}  // namespace

void SoundItems::note(const Attempt& attempt, const JoinedCalls& calls) {
  Verdict of_readable;
  if (calls.unreadable) {
    diagnosis::Options options = attempt.options;
    options.arbiter = nullptr;
    diagnose(attempt.plan->answer_types()[attempt.answer_type].schema, calls.readable_text, options,
             of_readable);
  }
  const Verdict& verdict = calls.unreadable ? of_readable : attempt.verdict;
  const std::set<std::size_t> faulty = faulty_items_in(verdict);
  List list{attempt.answer_type, {}, faulty.size() + calls.unreadable_count};
  std::size_t index = 0;
  for (const json::Value item : verdict.state().judged.value_or(json::Value()).items()) {
    if (!faulty.contains(index++)) list.sound.push_back(json::Document::copy_of(item));
  }
  if (!list.sound.empty()) lists_.push_back(std::move(list));
}

std::optional<std::size_t> SoundItems::length_owed_by(const Attempt& attempt) const {
  if (lists_.empty() || !attempt.verdict.value()) return std::nullopt;
  const json::Value value = attempt.verdict.state().judged.value_or(json::Value());
  if (!value.is_array() || value.size() == 0) return std::nullopt;
  const auto is_kept = [&](const json::Document& sound) {
    return std::ranges::any_of(value.items(),
                               [&](json::Value item) { return item == sound.root(); });
  };
  for (const List& list : lists_) {
    if (list.answer_type == attempt.answer_type && value.size() <= list.faulty &&
        std::ranges::none_of(list.sound, is_kept)) {
      return list.sound.size() + list.faulty;
    }
  }
  return std::nullopt;
}

}  // namespace holdform::exchange
