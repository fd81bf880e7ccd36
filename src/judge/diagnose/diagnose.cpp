// The one pipeline from a response to a verdict. Take this response, under a schema that wants an
// integer `n`:
//
//   Here it is:
//   ```json
//   {'n': "12"}
//   ```
//
// 1. Parse it as plain JSON. Most responses pass, and go straight to step 4.
// 2. recover::Scanner lists the values in the text and what wraps them. That is where a fence is
//    removed. Here it finds prose, a fence, and one value with a key in single quotes.
// 3. `choose` picks the answer among the values, and looks for one that competes with it.
//    recover/answer_rule.hpp says whether the text offers it as the answer.
// 4. ValueRecovery validates it, and makes the recoveries that need the schema: "12" becomes 12.
// 5. The checks in checks.hpp add what else is known against the response.
// 6. VerdictState::close sorts the records that each step left. Here they are prose_wrap,
//    markdown_wrap, parse_error and type_mismatch. All were recovered, so the value is {"n":12}.
#include "holdform/diagnose.hpp"

#include <algorithm>
#include <stdexcept>

#include "diagnose/checks.hpp"
#include "diagnose/choose_answer.hpp"
#include "diagnose/options.hpp"
#include "diagnose/repetition.hpp"
#include "diagnose/verdict_state.hpp"
#include "json/compare.hpp"
#include "recover/answer_rule.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"
#include "recover/unambiguous_text.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using recover::Candidate;
using recover::is_empty;
using recover::Scan;
using recover::State;

constexpr std::size_t large_response_bytes = std::size_t{1} << 20;

/// Each step records its findings, and returns the value that they are about.
class Diagnosis {
 public:
  Diagnosis(VerdictState& state, std::string_view text, const Options& options)
      : state_(state), text_(text), options_(options), cut_(options.finish == Finish::length) {}

  std::optional<Value> run() {
    if (text_.size() > max_response_bytes) {
      return fail(Category::limit_exceeded, {}, "the response is longer than 64 MiB");
    }
    if (options_.early_fault) return fail_early(*options_.early_fault);
    if (options_.finish == Finish::refusal) {
      return fail(Category::refusal, whole_text(), "the model or a filter declined to answer");
    }
    if (cut_ && options_.tool_call) {
      return fail(Category::truncated, last_character(), "the token cap stopped the tool call");
    }
    error_ = state_.as_sent.read(text_);
    if (options_.strict) return parse_then_validate();
    if (error_ || state_.as_sent.has_duplicate_keys() ||
        (state_.as_sent.has_escape_before_letter() && recover::has_doubtful_escape(text_))) {
      // The tolerant reader builds values of its own, and a large response needs no two sets.
      if (text_.size() > large_response_bytes) state_.as_sent = {};
      return take_apart();
    }
    const Value value = value_as_sent();
    if (value.is_number() && cut_) return fail_as_cut_number(value.span());
    return state_.recovery.judge(value, false).value;
  }

 private:
  Value value_as_sent() {
    const Value root = state_.as_sent.root();
    state_.recovery.note_text(root, recover::slice(text_, root.span()));
    return root;
  }

  std::optional<Value> parse_then_validate() {
    if (!error_) {
      Value value = value_as_sent();
      if (value.is_number() && cut_) return fail_as_cut_number(value.span());
      if (state_.as_sent.has_duplicate_keys()) {
        json::keep_last_of_repeated_keys(value, state_.last_keys);
        value = state_.last_keys.root();
      }
      return state_.recovery.validate(value).value;
    }
    if (text::trim_end(text_).empty()) return fail_without_json();
    const Span span = recover::word_at(text_, error_->offset);
    if (error_->is_limit()) return fail(Category::limit_exceeded, span, describe(error_->fault));
    if (cut_ || error_->fault == json::Fault::unexpected_end) return fail_as_cut();
    note_syntax_place(span);
    return fail(Category::parse_error, span, describe(error_->fault));
  }

  std::optional<Value> take_apart() {
    const Scan& scan = state_.scanner.scan(text_);
    note_reasoning(scan);
    if (scan.reasoning_is_open) {
      return fail(Category::truncated, last_character(), "the response ends inside its reasoning");
    }
    if (!scan.candidates.empty()) {
      const Candidate& last = scan.candidates.back();
      if (last.state == State::past_limit)
        return fail(Category::limit_exceeded, last.fault_span, last.fault);
      if (was_cut(last, scan)) {
        note_wrappers(scan, {&last});
        return last.value.is_number() ? fail_as_cut_number(last.span) : fail_as_cut();
      }
    }

    if (scan.has_tool_markup) state_.recovery.note_tool_markup();
    const Choice choice = choose(scan.candidates, text_, state_.recovery);
    if (choice.focus == nullptr) return fail_without_json();
    const Candidate& focus = *choice.focus;
    if (cut_ && focus.state == State::whole && !choice.other_competes &&
        recover::is_followed_by_prose(text_, *choice.last_offer)) {
      note_wrappers(scan, choice);
      return fail(
          Category::truncated, last_character(),
          "the token cap cut the text after the value, which may have gone on to change it");
    }
    note_wrappers(scan, choice, why_no_answer(choice));
    if (focus.state == State::whole) return judge(focus);
    if (cut_) return fail_as_cut();
    note_syntax_place(focus.fault_span);
    const bool hidden = is_behind_wrapper(focus);
    state_.records.push_back(
        {Category::parse_error, false, hidden, focus.fault_span, FixedMessage{focus.fault}});
    return std::nullopt;
  }

  [[nodiscard]] bool was_cut(const Candidate& last, const Scan& scan) const {
    if (last.state == State::cut_off) return true;
    const std::size_t next = recover::skip_space(text_, last.span.end);
    const bool reaches_end = next == text_.size();
    // A comma after it may mean that the value is one of a list.
    if (cut_ && recover::byte_at(text_, next) == ',') return true;
    return cut_ && (scan.awaits_value ||
                    (reaches_end && (last.state == State::broken || last.value.is_number())));
  }

  std::optional<Value> judge(const Candidate& candidate) {
    const Value value = state_.recovery.judge(candidate.value, error_.has_value()).value;
    const bool wrapped = is_behind_wrapper(candidate);
    for (const recover::Deviation& deviation : candidate.deviations) {
      if (state_.records.size() > max_findings) break;
      // A parser stops at the first fault in the syntax, and passes the other deviations in
      // silence.
      const bool reported = deviation.breaks_parser() ||
                            deviation.kind == recover::DeviationKind::ambiguous_backslash;
      state_.records.push_back({category_of(deviation.kind), deviation.is_recoverable(),
                                wrapped || !reported || !error_, deviation.span, deviation, value});
    }
    return value;
  }

  /// Whether a plain parser gives up before it comes to `candidate`.
  [[nodiscard]] bool is_behind_wrapper(const Candidate& candidate) const {
    const std::size_t first = recover::skip_space(text_, 0);
    return first < candidate.span.begin && text_[first] != '/';
  }

  void note_reasoning(const Scan& scan) {
    if (is_empty(scan.reasoning)) return;
    state_.add_record(Category::reasoning_wrap, true, scan.reasoning,
                      "the response holds a block of reasoning");
  }

  [[nodiscard]] std::optional<std::string_view> why_no_answer(const Choice& choice) const {
    if (choice.focus->state != State::whole || choice.other_competes) return std::nullopt;
    return recover::why_no_answer(text_, *choice.last_offer, [this](std::string_view name) {
      return state_.recovery.program().declares_at_root(name);
    });
  }

  void note_wrappers(const Scan& scan, const Choice& choice,
                     std::optional<std::string_view> objection = std::nullopt) {
    const Candidate& focus = *choice.focus;
    if (!is_empty(focus.fence)) {
      state_.add_record(Category::markdown_wrap, true, focus.fence,
                        "the value is inside a Markdown fence");
    }

    Span prose = scan.prose;
    if (choice.mention != nullptr &&
        (is_empty(prose) || choice.mention->span.begin < prose.begin)) {
      prose = choice.mention->span;
    }
    const bool refuses =
        !is_empty(prose) && prose.begin < focus.span.begin &&
        recover::opens_with_refusal(recover::slice(text_, {prose.begin, focus.span.begin}));
    if (refuses) {
      state_.add_record(Category::prose_wrap, false, prose,
                        "the text opens with a refusal, so the value in it is no answer");
    } else if (objection) {
      state_.add_record(Category::prose_wrap, false, is_empty(prose) ? focus.span : prose,
                        *objection);
    } else if (!is_empty(prose)) {
      state_.add_record(Category::prose_wrap, true, prose, "there is other text around the value");
    }

    if (choice.other != nullptr) {
      const Candidate& second = choice.other > choice.focus ? *choice.other : focus;
      state_.add_record(Category::multiple_values, !choice.other_competes, second.span,
                        choice.other_competes
                            ? "the response holds rival values; exactly one is wanted"
                            : "the response holds more than one value");
    }
    // An empty fence, say, is all that keeps this text from being JSON.
    if (state_.records.empty() && focus.deviations.empty() && focus.state == State::whole &&
        error_) {
      state_.add_record(Category::markdown_wrap, true, whole_text(),
                        "there is a stray Markdown fence");
    }
  }

  void note_syntax_place(Span fault) {
    constexpr std::size_t context = 16;
    const std::size_t begin = recover::skip(
        text_, fault.begin - std::min<std::size_t>(fault.begin, context), text::is_continuation);
    const std::size_t end = recover::skip(text_, fault.begin + context / 2, text::is_continuation);
    state_.syntax_place =
        SyntaxPlace{position_in(text_, fault.begin), std::string(text_.substr(begin, end - begin))};
  }

  std::nullopt_t fail_early(const EarlyFault& early_fault) {
    const Span span = recover::word_at(text_, std::min(early_fault.offset, text_.size()));
    bool hidden = false;
    if (!options_.strict) {
      const Scan& scan = state_.scanner.scan(text_);
      note_reasoning(scan);
      const auto holder =
          std::find_if(scan.candidates.rbegin(), scan.candidates.rend(),
                       [&](const auto& one) { return one.span.begin <= span.begin; });
      if (holder != scan.candidates.rend()) {
        note_wrappers(scan, {&*holder});
        hidden = is_behind_wrapper(*holder);
      }
    }
    if (early_fault.category == Category::parse_error) note_syntax_place(span);
    state_.early_fault = early_fault;
    state_.records.push_back({early_fault.category, false, hidden, span, &state_.early_fault});
    return std::nullopt;
  }

  std::nullopt_t fail_without_json() {
    if (cut_)
      return fail(Category::truncated, last_character(),
                  "the token cap was reached before any value");
    if (text::trim_end(text_).empty())
      return fail(Category::empty_response, {}, "the response is empty");
    return fail(Category::no_json, whole_text(), "the response holds no JSON value");
  }

  std::nullopt_t fail_as_cut() {
    return fail(Category::truncated, last_character(), "the response ends before its value does");
  }

  std::nullopt_t fail_as_cut_number(Span span) {
    return fail(Category::truncated, span,
                "the token cap was reached, so this number may lack digits");
  }

  std::nullopt_t fail(Category category, Span span, std::string_view text) {
    state_.add_record(category, false, span, text);
    return std::nullopt;
  }

  [[nodiscard]] Span whole_text() const {
    const std::size_t end = text::trim_end(text_).size();
    return recover::span_of(std::min(recover::skip_space(text_, 0), end), end);
  }

  [[nodiscard]] Span last_character() const {
    return recover::last_character(text::trim_end(text_));
  }

  VerdictState& state_;
  std::string_view text_;
  const Options& options_;
  bool cut_;
  std::optional<json::SyntaxError> error_;
};

/// Unrolled, so that a check that does not apply costs one inlined test and no call.
template <std::size_t row = 0>
void run_final_checks(VerdictState& state, const Options& options,
                      const std::optional<Value>& value) {
  constexpr auto applies = final_checks[row].applies;
  if (applies(options)) final_checks[row].run(state, options, value);
  if constexpr (row + 1 < final_checks.size()) run_final_checks<row + 1>(state, options, value);
}

}  // namespace

void diagnose(const Schema& schema, std::string_view response, const Options& options,
              Verdict& verdict) {
  VerdictState& state = verdict.state();
  state.open(schema, options, response.size());
  std::optional<json::Value> value;
  try {
    value = Diagnosis(state, response, options).run();
    run_final_checks(state, options, value);
    if (!state.records.empty()) name_repetition(state, schema, response, options);
  } catch (const std::length_error&) {
    state.records.clear();
    state.located.clear();
    state.add_record(Category::limit_exceeded, false, {},
                     "the response has too many values or findings");
  }
  state.close(value);
}

Verdict diagnose(const Schema& schema, std::string_view response, const Options& options) {
  Verdict verdict;
  diagnose(schema, response, options, verdict);
  return verdict;
}

}  // namespace holdform::diagnosis

namespace holdform {

void diagnose(const Schema& schema, std::string_view response, const DiagnoseOptions& options,
              Verdict& verdict) {
  // Taken apart by position, so that a new member fails to compile until it is passed on.
  const auto& [strict, accept, finish, rules_when_strict, rule_variables, tool_call, tools_offered,
               forced, source, opinions, doubts] = options;
  diagnosis::Options all;
  all.strict = strict;
  all.accept = accept;
  all.finish = finish;
  all.rules_when_strict = rules_when_strict;
  all.rule_variables = rule_variables;
  all.tool_call = tool_call;
  all.tools_offered = tools_offered;
  if (!forced.empty()) all.forced.assign(forced.begin(), forced.end());
  all.source = source;
  if (!opinions.empty()) all.opinions.assign(opinions.begin(), opinions.end());
  all.doubts = doubts;
  diagnosis::diagnose(schema, response, all, verdict);
}

Verdict diagnose(const Schema& schema, std::string_view response, const DiagnoseOptions& options) {
  Verdict verdict;
  diagnose(schema, response, options, verdict);
  return verdict;
}

}  // namespace holdform
