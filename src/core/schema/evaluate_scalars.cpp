#include "format/format.hpp"
#include "json/lexical.hpp"
#include "json/number.hpp"
#include "schema/evaluator.hpp"
#include "schema/number_limit.hpp"

namespace holdform::schema {

namespace {

constexpr std::size_t digits_that_always_fit = 18;

/// Whether the integers on both sides of `number` pass every limit.
bool is_well_inside(const NumberChecks& checks, json::Value number) {
  using json::detail::Node;
  const std::uint32_t bits = number.node()->bits;
  const std::string_view digits = number.digits();
  if ((bits & Node::without_exponent) == 0 || digits.size() > digits_that_always_fit) return false;
  const bool negative = digits.front() == '-';
  std::int64_t whole = 0;
  for (const char digit : digits.substr(negative ? 1 : 0)) {
    if (digit == '.') break;
    whole = 10 * whole + (digit - '0');
  }
  const std::int64_t next = whole + ((bits & Node::plain) != 0 ? 0 : 1);
  return negative ? -next >= checks.safe_min && -whole <= checks.safe_max
                  : whole >= checks.safe_min && next <= checks.safe_max;
}

}  // namespace

bool Evaluator::check_type(const Node& node, Subject subject) {
  if ((node.declared & subject.type) != 0) return true;
  if (node.is_false()) return fail(Check::false_schema, node, subject, {{}, node.source});
  return fail(Check::type, node, subject, {"type", node.type_keyword});
}

bool Evaluator::check_enumerations(const Node& node, Subject subject) {
  if (!spend(weight(subject.value), subject.value)) return false;
  bool valid = true;
  for (const Enumeration& enumeration : node.enumerations) {
    if (enumeration.choices.find(subject.value) != absent) continue;
    valid = fail(Check::enumeration, node, subject, enumeration.origin);
    if (!probing()) out_->back().choices = enumeration.choices.values();
  }
  return valid;
}

bool Evaluator::check_string(const Node& node, Subject subject) {
  const StringChecks& checks = *node.strings;
  const std::string_view text = subject.value.string();
  if (!spend(text.size() / 16, subject.value)) return false;
  bool valid = true;
  // A code point takes one to four bytes, which settles most lengths without counting.
  if (text.size() > checks.length.max || (text.size() + 3) / 4 < checks.length.min) {
    valid = check_size(checks.length, json::string_length(subject.value), Check::min_length,
                       Check::max_length, node, subject);
    if (!valid && probing()) return false;
  }
  if (checks.pattern != nullptr && !matches(*checks.pattern, subject.value)) {
    valid = fail(Check::pattern, node, subject, checks.pattern_origin);
    if (probing()) return false;
    out_->back().pattern = checks.pattern;
  }
  if (checks.format != nullptr &&
      !(spend(text.size() / 2, subject.value) && checks.format->accepts(text))) {
    valid = fail(Check::format, node, subject, checks.format_origin);
  }
  return valid;
}

bool Evaluator::matches(const regex::Pattern& pattern, json::Value string) {
  // Each search earns its own allowance, so the number of searches is bounded here.
  if (!spend(4 + string.string().size() / 2, string)) return false;
  const regex::Match match = pattern.search(string.string(), regex_budget_);
  return match == regex::Match::undecided ? give_up(string) : match == regex::Match::yes;
}

bool Evaluator::check_number(const Node& node, Subject subject) {
  if (is_well_inside(*node.numbers, subject.value)) return true;
  const std::string_view digits = subject.value.digits();
  if (!spend(digits.size(), subject.value)) return false;
  const json::Number number(digits);
  bool valid = true;
  for (const NumberChecks::Limit& limit : node.numbers->limits) {
    const std::optional<bool> held = keeps_limit(number, limit);
    if (!held) return give_up(subject.value);
    if (!*held) valid = fail(limit.check, node, subject, limit.origin);
  }
  return valid;
}

}  // namespace holdform::schema
