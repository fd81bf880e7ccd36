#include "rules/operations.hpp"

#include <cstring>

#include "json/number.hpp"
#include "text/utf8.hpp"

namespace holdform::rules {
namespace {

using json::Type;

/// Building a pattern's table can take milliseconds.
constexpr std::size_t steps_per_pattern = 100'000;
constexpr std::size_t steps_per_pattern_byte = 100;

Datum wrong_type(const Expression& at) {
  return Fault{&at, "meets a value of the wrong type"};
}

Datum opposite(const Datum& truth) {
  return truth.fault() != nullptr ? truth : Datum::boolean(!truth.is_true());
}

bool satisfies(Op op, std::strong_ordering order) {
  if (std::is_eq(order)) return op == Op::less_equal || op == Op::greater_equal;
  return std::is_lt(order) == (op == Op::less || op == Op::less_equal);
}

}  // namespace

Datum Operations::trusted(Datum datum) const {
  const bool doubted = context_.doubts != nullptr && datum.view() != nullptr &&
                       context_.doubts->values.contains(datum.view()->node());
  return doubted ? Datum::unknown() : std::move(datum);
}

Datum Operations::unary(const Expression& at, const Datum& operand) {
  if (at.op == Op::negation && operand.is(Type::boolean)) return opposite(operand);
  if (at.op == Op::minus && operand.is(Type::number)) {
    return Datum(negated(operand.number(arithmetic_)));
  }
  if (at.op == Op::sum && operand.is(Type::array)) return sum(at, operand);
  if (at.op == Op::size && operand.is(Type::string)) {
    counter_.read(operand.string().size());
    return Datum(arithmetic_.read(std::to_string(text::count_code_points(operand.string()))));
  }
  if (at.op == Op::size && (operand.is(Type::array) || operand.is(Type::object))) {
    return Datum(arithmetic_.read(std::to_string(operand.size())));
  }
  return wrong_type(at);
}

Datum Operations::binary(const Expression& at, const Datum& left, const Datum& right) {
  switch (at.op) {
    case Op::index: return index(at, left, right);
    case Op::has: return left.is(Type::object) ? is_in(at, right, left) : wrong_type(at);
    case Op::in: return is_in(at, left, right);
    case Op::equal: return equal(left, right);
    case Op::not_equal: return opposite(equal(left, right));
    case Op::less:
    case Op::less_equal:
    case Op::greater:
    case Op::greater_equal: {
      const auto found = order(left, right);
      return found ? Datum::boolean(satisfies(at.op, *found)) : wrong_type(at);
    }
    case Op::matches:
    case Op::contains:
    case Op::starts_with:
    case Op::ends_with:
      if (!left.is(Type::string) || !right.is(Type::string)) return wrong_type(at);
      return search(at, left.string(), right.string());
    default: break;
  }
  if (left.type() != right.type()) return wrong_type(at);
  if (left.is(Type::number)) return calculate(at, left, right);
  return at.op == Op::add ? join(at, left, right) : wrong_type(at);
}

Datum Operations::collect(const Expression& at, std::vector<Datum> children) {
  if (at.op == Op::list) return {Type::array, std::move(children)};
  for (std::size_t key = 0; key < children.size(); key += 2) {
    if (!order(children[key], children[key])) return wrong_type(at);
    for (std::size_t earlier = 0; earlier < key; earlier += 2) {
      if (equal(children[earlier], children[key]).is_true()) return Fault{&at, "repeats a key"};
    }
  }
  return {Type::object, std::move(children)};
}

std::optional<std::strong_ordering> Operations::order(const Datum& left, const Datum& right) {
  if (left.type() != right.type()) return std::nullopt;
  if (left.is(Type::boolean)) return left.is_true() <=> right.is_true();
  if (left.is(Type::string)) {
    counter_.read(std::min(left.string().size(), right.string().size()));
    return left.string() <=> right.string();
  }
  if (!left.is(Type::number)) return std::nullopt;
  if (left.view() == nullptr || right.view() == nullptr) {
    return arithmetic_.compare(left.number(arithmetic_), right.number(arithmetic_));
  }
  counter_.spend(1 + (left.view()->digits().size() + right.view()->digits().size()) / 4);
  return json::Number(left.view()->digits()) <=> json::Number(right.view()->digits());
}

Datum Operations::equal(const Datum& left, const Datum& right) {
  counter_.spend(1);
  if (left.is_unknown() || right.is_unknown()) return Datum::unknown();
  if (left.type() != right.type()) return Datum::boolean(false);
  if (left.is(Type::array) || left.is(Type::object)) return equal_children(left, right);
  return Datum::boolean(left.is(Type::null) || std::is_eq(*order(left, right)));
}

Datum Operations::equal_children(const Datum& left, const Datum& right) {
  if (left.size() != right.size()) return Datum::boolean(false);
  Datum result = Datum::boolean(true);
  for (Datum::ItemIterator ours(left), theirs(right); !ours.done();) {
    const std::optional<Datum> other =
        left.is(Type::object) ? find(right, ours.next()) : trusted(theirs.next());
    if (!other) return Datum::boolean(false);
    Datum same = equal(trusted(ours.next()), *other);
    if (same.is_unknown()) {
      result = std::move(same);
    } else if (!same.is_true()) {
      return same;
    }
  }
  return result;
}

std::optional<Datum> Operations::find(const Datum& object, const Datum& key) {
  for (Datum::ItemIterator cursor(object); !cursor.done();) {
    const bool found = equal(cursor.next(), key).is_true();
    Datum value = cursor.next();
    if (found) return trusted(std::move(value));
  }
  const bool doubted = context_.doubts != nullptr && object.view() != nullptr &&
                       key.is(Type::string) &&
                       context_.doubts->fields.contains({object.view()->node(), key.string()});
  return doubted ? std::optional(Datum::unknown()) : std::nullopt;
}

Datum Operations::index(const Expression& at, const Datum& container, const Datum& key) {
  if (container.is(Type::object)) return find(container, key).value_or(Fault{&at, "is missing"});
  if (container.is(Type::null)) return Fault{&at, "looks inside null"};
  if (!container.is(Type::array) || !key.is(Type::number)) return wrong_type(at);
  const std::optional<std::size_t> place = arithmetic_.to_index(key.number(arithmetic_));
  if (!place || *place >= container.size()) return Fault{&at, "is outside the list"};
  counter_.spend(*place / 2);
  Datum::ItemIterator cursor(container);
  for (std::size_t skipped = 0; skipped < *place; ++skipped) cursor.next();
  return trusted(cursor.next());
}

Datum Operations::is_in(const Expression& at, const Datum& element, const Datum& container) {
  if (container.is(Type::object)) {
    const std::optional<Datum> found = find(container, element);
    return found && found->is_unknown() ? *found : Datum::boolean(found.has_value());
  }
  if (!container.is(Type::array)) return wrong_type(at);
  Datum result = Datum::boolean(false);
  for (Datum::ItemIterator cursor(container); !cursor.done();) {
    Datum same = equal(element, trusted(cursor.next()));
    if (same.is_true()) return same;
    if (same.is_unknown()) result = std::move(same);
  }
  return result;
}

Datum Operations::calculate(const Expression& at, const Datum& left, const Datum& right) {
  const Rational first = left.number(arithmetic_);
  const Rational second = right.number(arithmetic_);
  if (at.op == Op::add) return Datum(arithmetic_.add(first, second));
  if (at.op == Op::subtract) return Datum(arithmetic_.add(first, negated(second)));
  if (at.op == Op::multiply) return Datum(arithmetic_.multiply(first, second));
  if (second.is_zero()) return Fault{&at, "divides by zero"};
  return Datum(at.op == Op::divide ? arithmetic_.divide(first, second)
                                   : arithmetic_.remainder(first, second));
}

Datum Operations::join(const Expression& at, const Datum& left, const Datum& right) {
  if (left.is(Type::string)) {
    counter_.read(left.string().size() + right.string().size());
    return Datum(std::string(left.string()).append(right.string()));
  }
  if (!left.is(Type::array)) return wrong_type(at);
  counter_.spend(left.size() + right.size());
  std::vector<Datum> items;
  for (const Datum* const list : {&left, &right}) {
    for (Datum::ItemIterator cursor(*list); !cursor.done();) items.push_back(cursor.next());
  }
  return {Type::array, std::move(items)};
}

Datum Operations::sum(const Expression& at, const Datum& list) {
  Rational total;
  for (Datum::ItemIterator cursor(list); !cursor.done();) {
    Datum item = trusted(cursor.next());
    if (item.is_unknown()) return item;
    if (!item.is(Type::number)) return wrong_type(at);
    total = arithmetic_.add(total, item.number(arithmetic_));
  }
  return Datum(std::move(total));
}

Datum Operations::search(const Expression& at, std::string_view text, std::string_view part) {
  const bool at_an_end = at.op == Op::starts_with || at.op == Op::ends_with;
  counter_.read(part.size() + (at_an_end ? 0 : text.size()));
  if (at.op == Op::starts_with) return Datum::boolean(text.starts_with(part));
  if (at.op == Op::ends_with) return Datum::boolean(text.ends_with(part));
  if (at.op == Op::matches) return match(at, text, part);
  // Unlike string_view::find, memmem does not take quadratic time on repetitive text.
  return Datum::boolean(part.empty() ||
                        (part.size() <= text.size() &&
                         memmem(text.data(), text.size(), part.data(), part.size()) != nullptr));
}

Datum Operations::match(const Expression& at, std::string_view text, std::string_view source) {
  const regex::Pattern* pattern = at.pattern.get();
  if (pattern == nullptr) {
    auto known = computed_patterns_.find(source);
    if (known == computed_patterns_.end()) {
      counter_.spend(steps_per_pattern + steps_per_pattern_byte * std::uint64_t{source.size()});
      try {
        known = computed_patterns_.emplace(source, source).first;
      } catch (const regex::PatternError&) {
        return Fault{&at, "has a bad pattern"};
      }
    }
    pattern = &known->second;
  }
  // A search earns its own allowance for the subject's length, so repeating it must cost as much.
  counter_.spend(text.size());
  const regex::Match found = pattern->search(text, context_.regex_budget);
  if (found == regex::Match::undecided) throw PastLimit();
  return Datum::boolean(found == regex::Match::yes);
}

}  // namespace holdform::rules
