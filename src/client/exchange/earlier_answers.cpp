#include "exchange/earlier_answers.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "diagnose/restorer.hpp"
#include "diagnose/verdict_state.hpp"
#include "prefix/watcher.hpp"
#include "recover/scanner.hpp"
#include "schema/program.hpp"
#include "text/strings.hpp"

namespace holdform::exchange {

namespace {

/// The last value in `response` as far as it can be read, closed up. Empty if there is none.
std::string closed_up(std::string_view response) {
  recover::Scanner scanner;
  const auto& candidates = scanner.scan(response).candidates;
  if (candidates.empty()) return "";
  // Under the real schema, the watcher would stop reading at the first fault.
  static const Schema anything = Schema::parse("{}");
  prefix::Watcher watcher(anything, {}, prefix::Scope::first_value);
  const std::string_view written = response.substr(candidates.back().span.begin);
  watcher.feed(written);
  // A number that was begun is an item too, but the watcher shows it only once it has ended.
  const std::string_view unshown =
      written.substr(std::min(watcher.partial_bytes(), written.size()));
  if (!unshown.empty() && unshown.back() >= '0' && unshown.back() <= '9' &&
      unshown.find_first_of("\\\"'") == std::string_view::npos) {
    watcher.feed(",");
  }
  return watcher.partial_value();
}

/// Recovery takes an extra wrapper off only a value that is whole and valid.
json::Value without_wrapper(json::Value value, const schema::Program& program) {
  const bool may_be_root = (schema::type_of(value) & program.root().types) != 0;
  if (value.is_array()) return !may_be_root && value.size() == 1 ? *value.items().begin() : value;
  if (may_be_root && !program.declares_fields_at_root()) return value;
  json::Value last;
  for (const json::Member member : value.members()) {
    if (program.declares_at_root(member.name())) return value;
    last = member.value;
  }
  return last.is_container() ? last : value;
}

/// Copies `value`. If it ends in a string that holds the start of a JSON list or object, as where a
/// dialect cannot express a field or a model stringifies one, that is closed up and takes its
/// place.
void copy_with_open_text_read(json::Value value, json::Builder& out) {
  const std::string_view written = text::trimmed(value.string());
  if (written.starts_with('[') || written.starts_with('{')) {
    json::Document inner;
    return out.copy(inner.read(closed_up(written)) ? value : inner.root());
  }
  if (!value.is_container()) return out.copy(value);
  std::size_t left = value.size();
  const auto copy = [&](json::Value child) {
    --left == 0 ? copy_with_open_text_read(child, out) : out.copy(child);
  };
  value.is_array() ? out.begin_array() : out.begin_object();
  for (const json::Value item : value.items()) copy(item);
  for (const json::Member member : value.members()) {
    out.copy(member.key);
    copy(member.value);
  }
  out.end();
}

/// Items that were read from a string bind only that one place, since it may have been mere text.
void note_lists_in_open_text(json::Value partial, const schema::Program& program,
                             diagnosis::CutLists& lists) try {
  json::Document unquoted;
  json::Builder out(unquoted);
  copy_with_open_text_read(partial, out);
  diagnosis::CutLists found;
  diagnosis::note_cut_lists(unquoted.root(), program, found);
  for (const auto& [place, count] : found) {
    if (place.find("/*") == std::string::npos) lists[place] = std::max(lists[place], count);
  }
} catch (const std::length_error&) {
  return;  // No answer could hold so many values.
}

std::optional<json::Document> read_unfinished(std::string_view response,
                                              const diagnosis::Restorer* restorer) try {
  const std::string text = closed_up(response);
  json::Document written;
  if (written.read(text)) return std::nullopt;
  if (restorer == nullptr) return json::Document::copy_of(written.root());
  json::Document restored;
  json::Builder out(restored);
  diagnosis::Restoration report;
  restorer->restore(written.root(), out, report);
  return json::Document::copy_of(restored.root());
} catch (const std::length_error&) {
  return std::nullopt;  // The verdict has named the limit.
}

}  // namespace

void EarlierAnswers::add(const Plan& plan, unsigned attempt, std::size_t answer_type,
                         std::string_view response, diagnosis::Options options) {
  const Schema& schema = plan.answer_types()[answer_type].schema;
  // Only the text matters here. An answer that dropped items was not itself cut off.
  options.strict = false;
  options.arbiter = nullptr;
  options.cut_lists.clear();
  options.had_source = options.null_is_unstated();
  options.source.reset();
  options.opinions.clear();
  const Verdict verdict = diagnose(schema, response, options);
  const bool cut = verdict.outcome() == Outcome::truncated;
  std::optional<json::Value> judged = verdict.state().judged;
  last_was_loop_ = verdict.cause() == Category::repetition;
  // What a loop wrote is no fact that a later answer must keep. But a list of like items may have
  // been honest, so the result must say if it comes back shorter.
  if (last_was_loop_) {
    judged.reset();
    const std::size_t begin = verdict.findings().front().span().begin;
    const auto with_list = response.substr(begin).starts_with('[')
                               ? read_unfinished(response, options.restorer)
                               : std::nullopt;
    if (with_list) {
      const json::Value said = without_wrapper(with_list->root(), schema.program());
      answers_.push_back({attempt, answer_type, json::Document::copy_of(said), false});
    }
    response = response.substr(0, begin);
  }
  const auto read = judged ? std::optional(json::Document::copy_of(*judged))
                           : read_unfinished(response, options.restorer);
  if (!read) return;

  const json::Value value = without_wrapper(read->root(), schema.program());
  if (cut) {
    diagnosis::note_cut_lists(value, schema.program(), cut_lists_[answer_type]);
    note_lists_in_open_text(value, schema.program(), cut_lists_[answer_type]);
  }
  answers_.push_back({attempt, answer_type, json::Document::copy_of(value), judged && !cut});
}

diagnosis::CutLists EarlierAnswers::cut_lists(std::size_t answer_type) const {
  const auto found = cut_lists_.find(answer_type);
  return found == cut_lists_.end() ? diagnosis::CutLists() : found->second;
}

std::vector<Change> EarlierAnswers::changes_in(json::Value value, std::size_t answer_type) const {
  std::vector<Change> changes;
  std::set<std::string> paths;
  for (const Said& said : answers_) {
    if (said.answer_type != answer_type) continue;
    for (Change& change : changes_between(said.value.root(), said.whole, value)) {
      change.attempt = said.attempt;
      if (paths.insert(change.path).second) changes.push_back(std::move(change));
    }
  }
  return changes;
}

}  // namespace holdform::exchange
