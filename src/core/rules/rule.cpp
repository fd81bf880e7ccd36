// Walks the tree. An error is a value, so that `&&`, `||`, `all` and `exists` can absorb it
// whichever side it stands on.
#include "rules/rule.hpp"

#include <algorithm>

#include "rules/operations.hpp"
#include "rules/syntax.hpp"

namespace holdform::rules {
namespace {

/// Of two faults the first counts, unless the second is unknown: mending its cause may mend both.
void keep_fault(Datum& kept, const Datum& next) {
  if (next.is_unknown() || (next.fault() != nullptr && kept.fault() == nullptr)) kept = next;
}

/// Folds one operand into a conjunction or a disjunction. True if that settles it.
bool settles(bool decisive, const Datum& operand, Datum& result) {
  if (operand.fault() == nullptr && operand.is_true() == decisive) {
    result = operand;
    return true;
  }
  keep_fault(result, operand);
  return false;
}

class Interpreter {
 public:
  explicit Interpreter(const Context& context)
      : context_(context), counter_(context.steps), operations_(context) {}

  /// A boolean or a fault.
  Datum truth(const Expression& expression) {
    Datum result = evaluate(expression);
    if (result.fault() != nullptr || result.is(json::Type::boolean)) return result;
    return Fault{&expression, "is neither true nor false"};
  }

 private:
  Datum evaluate(const Expression& at) {
    counter_.spend(1);
    switch (at.op) {
      case Op::literal: return at.literal->root();
      case Op::self: return operations_.trusted(context_.self);
      case Op::variable: return variable(at);
      case Op::local: return locals_[at.slot];
      case Op::conjunction:
      case Op::disjunction: return logic(at);
      case Op::conditional: {
        Datum condition = truth(at.operands[0]);
        if (condition.fault() != nullptr) return condition;
        return evaluate(at.operands[condition.is_true() ? 1 : 2]);
      }
      case Op::all:
      case Op::exists:
      case Op::exists_one:
      case Op::filter:
      case Op::transform: return macro(at);
      case Op::list:
      case Op::map: return collection(at);
      default: return operation(at);
    }
  }

  [[nodiscard]] Datum variable(const Expression& at) const {
    const auto value = context_.variables.find(at.literal->root().string());
    return value ? Datum(*value) : Fault{&at, "has no value"};
  }

  Datum logic(const Expression& at) {
    const bool decisive = at.op == Op::disjunction;
    Datum result = Datum::boolean(!decisive);
    for (const Expression& operand : at.operands) {
      if (settles(decisive, truth(operand), result)) break;
    }
    return result;
  }

  Datum operation(const Expression& at) {
    Datum left = evaluate(at.operands[0]);
    if (at.operands.size() == 1)
      return left.fault() != nullptr ? left : operations_.unary(at, left);
    const Datum right = evaluate(at.operands[1]);
    keep_fault(left, right);
    return left.fault() != nullptr ? left : operations_.binary(at, left, right);
  }

  Datum collection(const Expression& at) {
    std::vector<Datum> children;
    std::size_t bytes = 0;
    for (const Expression& operand : at.operands) {
      Datum child = evaluate(operand);
      if (child.fault() != nullptr) return child;
      append(children, bytes, std::move(child));
    }
    return operations_.collect(at, std::move(children));
  }

  static void append(std::vector<Datum>& children, std::size_t& bytes, Datum child) {
    bytes += child.bytes();
    if (bytes > max_built_bytes) throw PastLimit();
    children.push_back(std::move(child));
  }

  Datum macro(const Expression& at) {
    Datum range = evaluate(at.operands[0]);
    if (range.fault() != nullptr) return range;
    if (!range.is(json::Type::array) && !range.is(json::Type::object)) {
      return Fault{&at.operands.front(), "is neither a list nor a map"};
    }
    locals_.push_back(range);
    Datum result =
        at.op == Op::all || at.op == Op::exists ? quantify(at, range) : gather(at, range);
    locals_.pop_back();
    return result;
  }

  /// Binds the innermost local to the next item, or the next key.
  void bind_next(Datum::ItemIterator& cursor, const Datum& range) {
    locals_.back() = operations_.trusted(cursor.next());
    if (range.is(json::Type::object)) cursor.next();
  }

  Datum quantify(const Expression& at, const Datum& range) {
    const bool decisive = at.op == Op::exists;
    Datum result = Datum::boolean(!decisive);
    for (Datum::ItemIterator cursor(range); !cursor.done();) {
      bind_next(cursor, range);
      if (settles(decisive, truth(at.operands[1]), result)) break;
    }
    return result;
  }

  Datum gather(const Expression& at, const Datum& range) {
    const bool filters = at.op != Op::transform || at.operands.size() == 3;
    std::vector<Datum> items;
    std::size_t bytes = 0;
    for (Datum::ItemIterator cursor(range); !cursor.done();) {
      bind_next(cursor, range);
      Datum kept = filters ? truth(at.operands[1]) : Datum::boolean(true);
      if (kept.fault() != nullptr) return kept;
      if (!kept.is_true()) continue;
      Datum item = at.op == Op::transform ? evaluate(at.operands.back()) : locals_.back();
      if (item.fault() != nullptr) return item;
      append(items, bytes, std::move(item));
    }
    if (at.op == Op::exists_one) return Datum::boolean(items.size() == 1);
    return {json::Type::array, std::move(items)};
  }

  const Context& context_;
  StepCounter counter_;
  Operations operations_;
  std::vector<Datum> locals_;
};

void add_fields(const Expression& expression, std::vector<std::string>& fields) {
  const std::vector<Expression>& operands = expression.operands;
  if ((expression.op == Op::index || expression.op == Op::has) && operands[0].op == Op::self &&
      operands[1].op == Op::literal && operands[1].literal->root().is_string()) {
    const std::string_view name = operands[1].literal->root().string();
    if (std::find(fields.begin(), fields.end(), name) == fields.end()) fields.emplace_back(name);
  }
  for (const Expression& operand : operands) add_fields(operand, fields);
}

}  // namespace

std::string_view Fault::part() const {
  return at->text;
}

Rule::Rule(std::string_view source, std::span<const std::string> variables)
    : root_(std::make_unique<const Expression>(parse(source, variables))) {
  add_fields(*root_, fields_);
}

Rule::Rule(Rule&&) noexcept = default;
Rule::~Rule() = default;

Result Rule::run(const Context& context) const {
  try {
    const Datum result = Interpreter(context).truth(*root_);
    if (result.is_unknown()) return {Status::unknown};
    if (result.fault() != nullptr) return {Status::broken, *result.fault()};
    return {result.is_true() ? Status::holds : Status::broken};
  } catch (const PastLimit&) {
    return {Status::past_limit};
  }
}

}  // namespace holdform::rules
