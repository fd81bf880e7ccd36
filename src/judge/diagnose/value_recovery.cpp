#include "diagnose/value_recovery.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "diagnose/opt_in_recoveries.hpp"
#include "diagnose/schema_echo.hpp"
#include "diagnose/unstated.hpp"
#include "diagnose/wrapper_keys.hpp"
#include "recover/text.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using schema::Check;
using schema::Violation;

/// Each round opens one more level of strings within strings.
constexpr int max_rounds = 32;

bool forbids_string(const Violation& violation) {
  const bool about_type = violation.check == Check::type || violation.check == Check::enumeration ||
                          violation.check == Check::no_branch;
  return about_type && violation.instance.is_string() &&
         (violation.wanted & schema::types::string) == 0;
}

bool in_document_order(const Violation& left, const Violation& right) {
  return left.instance.node() < right.instance.node();
}

bool is_work_limit(const Violation& violation) {
  return violation.check == Check::work_limit;
}

/// A schema that names no type passes every scalar without a look, and so does a nullable one
/// with null. That is no sign that the inner value was meant.
bool passes_on_merit(const schema::Program& program, Value outer, Value inner) {
  if (inner.is_null()) return false;
  return program.root().types != schema::types::all || inner.is_object() ||
         inner.type() == outer.type();
}

/// The arbiter takes the value, as a plain validator would, but ignores all that it holds.
bool asks_to_unwrap(const ArbiterReview& review) {
  const auto& arbiter_findings = review.arbiter_findings();
  return arbiter_findings.size() == 1 &&
         arbiter_findings[0].objection->category == Category::extra_wrapper;
}

}  // namespace

void ValueRecovery::start(const schema::Program& program, const Options& options,
                          std::size_t response_bytes) {
  program_ = &program;
  accept_ = options.accept;
  restorer_ = options.restorer;
  restoration_.strict = options.strict;
  restoration_.aliases.clear();
  null_is_unstated_ = options.null_is_unstated();
  not_found_.clear();
  written_.reset();
  unrestored_.clear();
  documents_used_ = 0;
  const bool runs_rules = !options.strict || options.rules_when_strict;
  evaluator_.start(response_bytes,
                   runs_rules ? std::optional(options.rule_variables) : std::nullopt);
  review_.start(program, options.arbiter, runs_rules);
  in_prose_ = has_tool_markup_ = false;
}

void ValueRecovery::rewind(Mark mark) {
  records_.erase(records_.begin() + std::ptrdiff_t(mark.records), records_.end());
  documents_used_ = mark.documents;
}

Judgement ValueRecovery::validate(Value written) {
  begin_value(written);
  const Judgement judgement = evaluate(restore(written, false));
  record_faults(judgement.value, false);
  record_not_found(judgement, false);
  return judgement;
}

Judgement ValueRecovery::judge_call_or_data(Value value, bool hidden) {
  // An envelope passes any open schema with a `name`, so a call cannot wait for the value to fail.
  const auto call = find_call(*program_, value);
  const bool has_fields = program_->declares_fields_at_root();
  if (call && (has_tool_markup_ || (call->is_certain && has_fields)))
    return judge_call(*call, value, hidden);

  const Mark before = mark();
  Judgement judgement = judge_data(value, hidden);
  if (call && !has_fields && !judgement.holds && !judgement.is_echo) {
    rewind(before);
    return judge_call(*call, value, hidden);
  }
  if (judgement.holds && has_fields && judgement.value.node() != value.node() &&
      find_call(*program_, judgement.value).value_or(CallInText()).is_certain) {
    judgement.holds = false;
    records_.push_back({Category::extra_wrapper, false, true, value.span(),
                        FixedMessage{"this wraps a tool call; only its arguments are wanted"}});
  }
  return judgement;
}

Judgement ValueRecovery::judge_call(const CallInText& call, Value envelope, bool hidden) {
  Judgement judgement = judge_data(call.arguments, true);
  // A schema that names no type passes the arguments while they are still a string.
  const bool is_read = !judgement.holds || !judgement.value.is_string();
  judgement.holds &= is_read && !call.has_rival;
  records_.push_back({Category::extra_wrapper, is_read, hidden, envelope.span(),
                      FixedMessage{"the value is wrapped in a tool call"}});
  if (call.has_rival) {
    records_.push_back({Category::multiple_values, false, true, envelope.span(),
                        FixedMessage{"the response holds several calls; exactly one is wanted"}});
  }
  return judgement;
}

Judgement ValueRecovery::judge_data(Value value, bool hidden) {
  begin_value(value);
  const std::size_t first = records_.size();
  Judgement outer = decode_until_valid(restore(value, hidden), hidden);
  if (outer.holds) return outer;
  hidden |= asks_to_unwrap(review_);

  const std::size_t decodings_end = records_.size();
  record_faults(outer.value, hidden);
  if (outer.is_echo || outer.undecided || !unrestored_.empty()) return outer;

  // Unwrapping loses nothing, so it comes before a guess that might drop the wrapper's key.
  const Mark failed = mark();
  const bool may_guess = accept_.enum_case || accept_.null_as_absent || accept_.extra_fields;
  for (const bool guessing : {false, true}) {
    if (guessing && !may_guess) break;
    const Value wrapper = value.is_string() ? outer.value : value;
    if (const auto inner = unwrap(wrapper, guessing)) {
      const auto stale =
          records_.begin() + std::ptrdiff_t(value.is_string() ? decodings_end : first);
      records_.erase(stale, records_.begin() + std::ptrdiff_t(failed.records));
      records_.push_back(
          {Category::extra_wrapper, true, hidden || value.is_string(), wrapper.span(),
           FixedMessage{wrapper.is_array() ? "the value is wrapped in an array of one item"
                                           : "the value is wrapped in an object of one key"}});
      return *inner;
    }
    rewind(failed);
    unrestored_.clear();
  }
  if (!may_guess) return outer;

  rewind({decodings_end, failed.documents});
  outer = guess_until_valid(outer.value, hidden);
  record_faults(outer.value, hidden);
  return outer;
}

Judgement ValueRecovery::judge_mention(Value value) {
  in_prose_ = true;
  const Judgement judgement = judge(value, true);
  in_prose_ = false;
  return judgement;
}

bool ValueRecovery::declares(std::string_view name) const {
  return program_->declares(name) || (restorer_ != nullptr && restorer_->declares(name));
}

const Restoration::Alias* ValueRecovery::alias(Span object, std::string_view name) const {
  const auto& aliases = restoration_.aliases;
  auto found = std::partition_point(aliases.begin(), aliases.end(), [&](const auto& alias) {
    return alias.object.begin < object.begin;
  });
  for (; found != aliases.end() && found->object.begin == object.begin; ++found) {
    if (found->object == object && found->name == name) return &*found;
  }
  return nullptr;
}

Value ValueRecovery::restore(Value written, bool hidden) {
  if (restorer_ == nullptr) return written;
  restoration_.records.clear();
  json::Document& restored = new_document();
  json::Builder builder(restored);
  restorer_->restore(written, builder, restoration_);
  for (Record& record : restoration_.records) {
    record.root = restored.root();
    record.hidden |= hidden;
    if (!record.recovered) unrestored_.push_back(record.span.begin);
    records_.push_back(record);
  }
  std::sort(unrestored_.begin(), unrestored_.end());
  std::stable_sort(restoration_.aliases.begin(), restoration_.aliases.end(),
                   [](const auto& a, const auto& b) { return a.object.begin < b.object.begin; });
  return restored.root();
}

void ValueRecovery::begin_value(Value written) {
  decoded_.clear();
  unrestored_.clear();
  restoration_.aliases.clear();
  if (restorer_ != nullptr) written_ = written;
}

bool ValueRecovery::is_unrestored(Value value) const {
  return std::binary_search(unrestored_.begin(), unrestored_.end(), value.span().begin);
}

Judgement ValueRecovery::evaluate_with_nulls(Value value) {
  // "I wrote null for the rest" offers no answer.
  if (in_prose_ && value.is_null()) return evaluate_as_it_stands(value);
  auto unstated = find_unstated(*program_, evaluator_, value,
                                [this]() -> json::Document& { return new_document(); });
  if (!unstated) return evaluate_as_it_stands(value);
  if (unstated->needed.empty()) return evaluate_as_it_stands(unstated->value);
  // There will be no value, and an arbiter's validators may not expect such a null.
  review_.forget_value();
  violations_ = std::move(unstated->other_faults);
  return {.value = unstated->value,
          .holds = violations_.empty() && unrestored_.empty(),
          .undecided = std::ranges::any_of(violations_, is_work_limit),
          .not_found = not_found_.emplace_front(std::move(unstated->needed))};
}

Judgement ValueRecovery::evaluate_as_it_stands(Value value) {
  violations_.clear();
  review_.forget_value();
  const bool reviews = review_.has_arbiter() &&
                       (!in_prose_ || (schema::type_of(value) & program_->root().types) != 0);
  Judgement judgement{value, reviews && review_.accepts(value)};
  if (!reviews) {
    judgement.holds = evaluator_.explain(*program_, value, violations_);
  } else if (!judgement.holds || review_.guards_rules()) {
    evaluator_.explain(*program_, value, violations_);
    review_.reconcile(value, violations_);
    judgement.holds &= violations_.empty();
  }
  judgement.holds &= unrestored_.empty();
  judgement.undecided = std::any_of(violations_.begin(), violations_.end(), is_work_limit);
  return judgement;
}

Judgement ValueRecovery::decode_until_valid(Value value, bool hidden) {
  for (int round = 0;; ++round) {
    Judgement judgement = evaluate(value);
    value = judgement.value;
    const bool passes = judgement.holds || asks_to_unwrap(review_);
    if (is_echo(*program_, value, passes)) {
      records_.push_back({Category::schema_mirroring, false, hidden || passes || round > 0,
                          value.span(),
                          FixedMessage{"this repeats the schema; only the data is wanted"}});
      if (passes) review_.forget_value();
      return {value, false, true};
    }
    if (judgement.holds || judgement.undecided || !plan_decoding(value, hidden)) return judgement;
    const auto decoded = round < max_rounds ? apply_edits(value) : std::nullopt;
    if (!decoded) {
      violations_.assign(1, {.check = Check::work_limit, .instance = value});
      return {value, false, false, true};
    }
    value = *decoded;
  }
}

std::optional<Judgement> ValueRecovery::unwrap(Value outer, bool guessing) {
  if (outer.size() != 1) return std::nullopt;
  const std::string_view key = outer.is_object() ? (*outer.members().begin()).name() : "";
  if (outer.is_object() && !may_be_wrapper_key(*program_, restorer_, key)) return std::nullopt;
  const Value value =
      restore(outer.is_object() ? (*outer.members().begin()).value : *outer.items().begin(), true);
  const Judgement judgement =
      guessing ? guess_until_valid(value, true) : decode_until_valid(value, true);
  if (!judgement.holds || !passes_on_merit(*program_, outer, judgement.value)) return std::nullopt;
  if (outer.is_object() && !only_wraps(*program_, key, judgement.value)) return std::nullopt;
  // Guesses that leave nothing of the inner value do not show that it was meant.
  if (guessing && judgement.value.is_object() && judgement.value.size() == 0) return std::nullopt;
  return judgement;
}

Judgement ValueRecovery::guess_until_valid(Value value, bool hidden) {
  kept_nulls_.clear();
  Judgement judgement = decode_until_valid(value, hidden);
  for (int round = 0; round < max_rounds; ++round) {
    if (judgement.holds || judgement.is_echo || judgement.undecided) break;
    const Mark before = mark();
    const Value root = judgement.value;
    if (!plan_guesses(root, hidden)) break;
    judgement = decode_until_valid(*apply_edits(root), hidden);

    // Only the next evaluation tells whether a null that was dropped had a required field.
    const std::size_t kept = kept_nulls_.size();
    for (const Violation& violation : violations_) {
      if (category_of(violation.check) != Category::missing_field) continue;
      const auto object = value_at(root, violation.instance.span().begin);
      const auto field = object ? object->find(violation.limit.string()) : std::nullopt;
      if (field && field->is_null()) kept_nulls_.push_back(field->span().begin);
    }
    if (kept_nulls_.size() > kept) {
      std::sort(kept_nulls_.begin(), kept_nulls_.end());
      rewind(before);
      judgement = evaluate(root);
    }
  }
  return judgement;
}

bool ValueRecovery::plan_decoding(Value root, bool hidden) {
  if (std::none_of(violations_.begin(), violations_.end(), forbids_string)) return false;
  if (!std::is_sorted(violations_.begin(), violations_.end(), in_document_order)) {
    std::stable_sort(violations_.begin(), violations_.end(), in_document_order);
  }
  edits_.clear();
  json::Document& replacements = new_document();
  json::Builder builder(replacements);
  builder.begin_array();
  for (const Violation& violation : violations_) {
    const bool planned =
        !edits_.empty() && edits_.back().target.node() == violation.instance.node();
    if (planned || !forbids_string(violation) || is_unrestored(violation.instance)) continue;
    const std::size_t index = builder.size();
    if (!decode(violation, root, builder)) continue;
    record(violation, root, hidden);
    records_.back().recovered = true;
    records_.back().category =
        builder.at(index).is_container() ? Category::stringified_json : Category::type_mismatch;
    edits_.push_back({violation.instance});
  }
  builder.end();

  auto replacement = replacements.root().items().begin();
  for (Edit& edit : edits_) {
    edit.replacement = *replacement++;
    decoded_.push_back(edit.target.span().begin);
  }
  std::sort(decoded_.begin(), decoded_.end());
  return !edits_.empty();
}

bool ValueRecovery::decode(const Violation& violation, Value root, json::Builder& out) {
  const auto inner = encoded_.read(violation.instance.string());
  if (!inner || (schema::type_of(*inner) & violation.wanted) == 0) return false;
  out.copy(*inner);
  // Those of a failed outer value may yet be dropped, which is why twice as many may gather.
  if (records_.size() + encoded_.deviations().size() > 2 * max_findings)
    throw std::length_error(too_many_findings);
  for (const recover::Deviation& deviation : encoded_.deviations()) {
    records_.push_back(record_inside(violation.instance, deviation));
    records_.back().root = root;
  }
  return true;
}

bool ValueRecovery::plan_guesses(Value root, bool hidden) {
  edits_.clear();
  std::stable_sort(violations_.begin(), violations_.end(), in_document_order);
  const json::Locator locator(root);
  for (const Violation& violation : violations_) {
    const Value instance = violation.instance;
    if (instance.is_null() &&
        std::binary_search(kept_nulls_.begin(), kept_nulls_.end(), instance.span().begin)) {
      continue;
    }
    const auto edit = guess(accept_, violation, locator);
    if (!edit || (!edits_.empty() && edits_.back().target.node() == edit->target.node())) continue;
    edits_.push_back(*edit);
    record(violation, root, hidden);
    records_.back().recovered = true;
  }
  std::sort(edits_.begin(), edits_.end(),
            [](const Edit& a, const Edit& b) { return a.target.node() < b.target.node(); });
  return !edits_.empty();
}

std::optional<Value> ValueRecovery::apply_edits(Value root) {
  json::Document& edited = new_document();
  json::Builder builder(edited);
  return add_edited(root, edits_, builder) ? std::optional(edited.root()) : std::nullopt;
}

void ValueRecovery::record(const Violation& violation, Value root, bool hidden) {
  const Span span = violation.instance.span();
  if (is_unrestored(violation.instance)) return;
  records_.push_back({category_of(violation.check), false, hidden || was_decoded(span), span,
                      violation, root, review_.custom_for(violation)});
}

void ValueRecovery::record_faults(Value root, bool hidden) {
  for (const Violation& violation : violations_) record(violation, root, hidden);
  for (const ArbiterFinding& arbiter_finding : review_.arbiter_findings()) {
    const Span span = arbiter_finding.place.span();
    if (is_unrestored(arbiter_finding.place)) continue;
    records_.push_back({arbiter_finding.objection->category, false, hidden || was_decoded(span),
                        span, arbiter_finding, root});
  }
}

void ValueRecovery::record_not_found(const Judgement& judgement, bool hidden) {
  for (const Value null : judgement.not_found) {
    const auto node = std::uint32_t(null.node() - judgement.value.node());
    const FixedMessage message{node == 0 ? "the model says that the source holds no such value"
                                         : "the model says that the source does not state this",
                               node};
    records_.push_back({Category::not_found, false, hidden || was_decoded(null.span()), null.span(),
                        message, judgement.value});
  }
}

bool ValueRecovery::was_decoded(Span span) const {
  return std::binary_search(decoded_.begin(), decoded_.end(), span.begin);
}

json::Document& ValueRecovery::new_document() {
  if (documents_used_ == documents_.size()) documents_.emplace_back();
  return documents_[documents_used_++];
}

}  // namespace holdform::diagnosis
