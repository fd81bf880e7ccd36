// Judges a value that has been read, and makes the recoveries that need the schema: JSON inside a
// string, an extra wrapper, a tool call, and those that the user opted in to.
//
// Violations lead the way, so a valid value is never changed. Each round evaluates the value, edits
// a copy where a violation has one remedy, and evaluates again. Under a schema that wants `tags` to
// be an array, `{"result": {"tags": "[1]"}}` goes like this:
//
// 1. `tags` is missing, and no string is at fault, so there is nothing to decode.
// 2. The object has one key, which the schema does not declare, so try the value inside it.
// 3. There `tags` is a string where none is allowed. Its content is an array, which takes its
// place.
// 4. That is valid. The faults of step 1 give way to `stringified_json` and `extra_wrapper`.
//
// Had step 4 failed, `rewind` would have dropped the attempt and left the faults of step 1.
#pragma once

#include <cstddef>
#include <deque>
#include <forward_list>
#include <span>
#include <vector>

#include "diagnose/arbiter_review.hpp"
#include "diagnose/edits.hpp"
#include "diagnose/options.hpp"
#include "diagnose/record.hpp"
#include "diagnose/restorer.hpp"
#include "diagnose/tool_call_text.hpp"
#include "recover/encoded_value.hpp"
#include "schema/evaluator.hpp"

namespace holdform::diagnosis {

struct Judgement {
  /// After every recovery that could be made.
  json::Value value;
  /// Whether it is a sound answer, be it one that says that something needed is not there.
  bool holds = false;
  bool is_echo = false;
  bool undecided = false;
  /// The nulls in `value` that say so; see unstated.hpp.
  std::span<const json::Value> not_found;
};

class ValueRecovery {
 public:
  /// Findings are appended to `records`.
  explicit ValueRecovery(std::vector<Record>& records) : records_(records) {}

  /// Begins a response: one work budget, and the end of all earlier values.
  void start(const schema::Program& program, const Options& options, std::size_t response_bytes);

  /// `hidden` says that a plain parser would never have reached `value`.
  [[nodiscard]] Judgement judge(json::Value value, bool hidden) {
    const Judgement judgement = judge_call_or_data(value, hidden);
    if (!judgement.not_found.empty()) record_not_found(judgement, hidden);
    return judgement;
  }
  /// The same for a value in running prose. One of another type, such as the citation [1], is not
  /// shown to an arbiter, whose validators may not expect it.
  [[nodiscard]] Judgement judge_mention(json::Value value);
  /// As a plain validator would.
  [[nodiscard]] Judgement validate(json::Value written);

  /// Says that the response has a model's markup for tool calls.
  void note_tool_markup() { has_tool_markup_ = true; }
  /// Says that `text` spells `value`.
  void note_text(json::Value value, std::string_view text) { review_.note_text(value, text); }

  [[nodiscard]] const schema::Program& program() const { return *program_; }
  /// See Options.
  [[nodiscard]] bool null_is_unstated() const { return null_is_unstated_; }

  /// Whether the schema, or the compiled form that the model was given, has such a field.
  [[nodiscard]] bool declares(std::string_view name) const;
  /// The last value that was judged, before it was restored; nothing without a restorer.
  [[nodiscard]] std::optional<json::Value> written() const { return written_; }
  /// Null unless the model knows that missing field by another name.
  [[nodiscard]] const Restoration::Alias* alias(Span object, std::string_view name) const;

  struct Mark {
    std::size_t records;
    std::size_t documents;
  };
  [[nodiscard]] Mark mark() const { return {records_.size(), documents_used_}; }
  /// Forgets the findings and the values made since `mark`.
  void rewind(Mark mark);

 private:
  [[nodiscard]] Judgement judge_call_or_data(json::Value value, bool hidden);
  [[nodiscard]] Judgement judge_call(const CallInText& call, json::Value envelope, bool hidden);
  [[nodiscard]] Judgement judge_data(json::Value value, bool hidden);
  void begin_value(json::Value written);
  [[nodiscard]] bool is_unrestored(json::Value value) const;
  [[nodiscard]] json::Value restore(json::Value written, bool hidden);
  [[nodiscard]] Judgement decode_until_valid(json::Value value, bool hidden);
  [[nodiscard]] std::optional<Judgement> unwrap(json::Value outer, bool guessing);
  [[nodiscard]] Judgement guess_until_valid(json::Value value, bool hidden);

  [[nodiscard]] Judgement evaluate(json::Value value) {
    return null_is_unstated_ ? evaluate_with_nulls(value) : evaluate_as_it_stands(value);
  }
  [[nodiscard]] Judgement evaluate_with_nulls(json::Value value);
  [[nodiscard]] Judgement evaluate_as_it_stands(json::Value value);
  [[nodiscard]] bool plan_decoding(json::Value root, bool hidden);
  [[nodiscard]] bool decode(const schema::Violation& violation, json::Value root,
                            json::Builder& out);
  [[nodiscard]] bool plan_guesses(json::Value root, bool hidden);
  [[nodiscard]] std::optional<json::Value> apply_edits(json::Value root);
  void record(const schema::Violation& violation, json::Value root, bool hidden);
  /// Those of the last evaluation.
  void record_faults(json::Value root, bool hidden);
  void record_not_found(const Judgement& judgement, bool hidden);
  [[nodiscard]] bool was_decoded(Span span) const;
  [[nodiscard]] json::Document& new_document();

  std::vector<Record>& records_;
  const schema::Program* program_ = nullptr;
  Accept accept_;
  const Restorer* restorer_ = nullptr;
  Restoration restoration_;
  ArbiterReview review_;
  bool null_is_unstated_ = false;
  bool in_prose_ = false;
  bool has_tool_markup_ = false;
  std::optional<json::Value> written_;
  /// Where the parts begin that could not be restored. They have their finding already.
  std::vector<std::uint32_t> unrestored_;
  schema::Evaluator evaluator_;
  std::vector<schema::Violation> violations_;
  std::vector<Edit> edits_;
  /// Where the strings begin that were decoded: a plain validator never looks inside them.
  std::vector<std::uint32_t> decoded_;
  /// Where the nulls begin that may not be dropped, since their fields are required.
  std::vector<std::uint32_t> kept_nulls_;
  /// What each Judgement::not_found points to.
  std::forward_list<std::vector<json::Value>> not_found_;

  std::deque<json::Document> documents_;
  std::size_t documents_used_ = 0;
  recover::EncodedValueReader encoded_;
};

}  // namespace holdform::diagnosis
