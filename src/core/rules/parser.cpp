// Recursive descent over CEL's grammar. Names are resolved here, so a rule that loads can only
// fail on its data.
#include <algorithm>
#include <array>
#include <utility>

#include "json/builder.hpp"
#include "json/writer.hpp"
#include "rules/lexer.hpp"
#include "rules/syntax.hpp"
#include "text/wording.hpp"

namespace holdform::rules {
namespace {

struct Operator {
  std::string_view token;
  Op op;
  int level;
};
constexpr int unary_level = 5;
// A token stands before any that it begins with.
constexpr auto operators = std::to_array<Operator>({{"||", Op::disjunction, 0},
                                                    {"&&", Op::conjunction, 1},
                                                    {"==", Op::equal, 2},
                                                    {"!=", Op::not_equal, 2},
                                                    {"<=", Op::less_equal, 2},
                                                    {"<", Op::less, 2},
                                                    {">=", Op::greater_equal, 2},
                                                    {">", Op::greater, 2},
                                                    {"in", Op::in, 2},
                                                    {"+", Op::add, 3},
                                                    {"-", Op::subtract, 3},
                                                    {"*", Op::multiply, 4},
                                                    {"/", Op::divide, 4},
                                                    {"%", Op::remainder, 4}});

struct Function {
  std::string_view name;
  Op op;
  std::size_t operands;  // The receiver of a method counts, and the variable of a macro does not.
  std::string_view usage;
};
constexpr auto functions =
    std::to_array<Function>({{"has", Op::has, 1, "has(object.field)"},
                             {"size", Op::size, 1, "size(value)"},
                             {"sum", Op::sum, 1, "sum(list)"},
                             {"matches", Op::matches, 2, "text.matches(pattern)"},
                             {"contains", Op::contains, 2, "text.contains(part)"},
                             {"startsWith", Op::starts_with, 2, "text.startsWith(part)"},
                             {"endsWith", Op::ends_with, 2, "text.endsWith(part)"},
                             {"all", Op::all, 2, "list.all(x, condition)"},
                             {"exists", Op::exists, 2, "list.exists(x, condition)"},
                             {"exists_one", Op::exists_one, 2, "list.exists_one(x, condition)"},
                             {"filter", Op::filter, 2, "list.filter(x, condition)"},
                             {"map", Op::transform, 2, "list.map(x, value)"}});

Expression literal_of(json::Document document) {
  Expression expression;
  expression.literal = std::make_unique<json::Document>(std::move(document));
  return expression;
}

Expression json_literal(std::string_view text) {
  return literal_of(json::Document::parse(text));
}

Expression string_literal(std::string_view text) {
  json::Document document;
  json::Builder(document).string(text);
  return literal_of(std::move(document));
}

Expression applied_to(Op op, Expression first) {
  Expression expression{.op = op};
  expression.operands.push_back(std::move(first));
  return expression;
}

class Parser {
 public:
  Parser(std::string_view source, std::span<const std::string> variables)
      : lexer_(source), variables_(variables) {}

  Expression rule() {
    Expression root = conditional();
    if (!lexer_.at_end()) lexer_.fail_expecting("an operator");
    return root;
  }

 private:
  Expression conditional() {
    const std::size_t begin = lexer_.offset();
    check_depth(++depth_, begin);
    Expression result = binary(0);
    if (lexer_.take("?")) {
      result = applied_to(Op::conditional, std::move(result));
      result.operands.push_back(binary(0));
      lexer_.expect(":");
      result.operands.push_back(conditional());
      finish(result, begin);
    }
    --depth_;
    return result;
  }

  Expression binary(int level) {
    if (level == unary_level) return unary();
    const std::size_t begin = lexer_.offset();
    Expression left = binary(level + 1);
    while (const Operator* const found = take_operator(level)) {
      // A chain of && or || stays flat, however long it is.
      const bool chains = found->op == left.op && left.op <= Op::disjunction;
      if (!chains) left = applied_to(found->op, std::move(left));
      left.operands.push_back(binary(level + 1));
      finish(left, begin);
    }
    return left;
  }

  const Operator* take_operator(int level) {
    for (const Operator& candidate : operators) {
      if (candidate.level == level && lexer_.take(candidate.token)) return &candidate;
    }
    return nullptr;
  }

  Expression unary() {
    const std::size_t begin = lexer_.offset();
    const bool negates = lexer_.take("!");
    if (!negates && !lexer_.take("-")) return member();
    check_depth(++depth_, begin);
    Expression result = applied_to(negates ? Op::negation : Op::minus, unary());
    --depth_;
    finish(result, begin);
    return result;
  }

  Expression member() {
    const std::size_t begin = lexer_.offset();
    Expression result = primary();
    while (true) {
      finish(result, begin);
      if (lexer_.take("[")) {
        result = applied_to(Op::index, std::move(result));
        result.operands.push_back(conditional());
        lexer_.expect("]");
      } else if (lexer_.take(".")) {
        result = applied_to(Op::index, std::move(result));
        select(result);
      } else {
        return result;
      }
    }
  }

  /// What follows a dot: a field, or a method of the one operand so far.
  void select(Expression& selection) {
    const std::size_t at = lexer_.offset();
    const std::string_view name = lexer_.take_name();
    if (name.empty()) lexer_.fail_expecting("the name of a field");
    if (lexer_.take("(")) return call(selection, name, at);
    selection.operands.push_back(string_literal(name));
  }

  Expression primary() {
    if (lexer_.take("(")) {
      Expression inner = conditional();
      lexer_.expect(")");
      return inner;
    }
    if (lexer_.take("[")) return collection(Op::list, "]");
    if (lexer_.take("{")) return collection(Op::map, "}");
    if (const auto text = lexer_.take_string()) return string_literal(*text);
    if (const auto digits = lexer_.take_number()) return json_literal(*digits);

    const std::size_t at = lexer_.offset();
    const std::string_view name = lexer_.take_name();
    if (name.empty()) lexer_.fail_expecting("a value");
    if (name == "true" || name == "false" || name == "null") return json_literal(name);
    if (!lexer_.take("(")) return variable(name, at);
    Expression result;
    call(result, name, at);
    return result;
  }

  Expression collection(Op op, std::string_view closing) {
    Expression result{.op = op};
    while (!lexer_.take(closing)) {
      result.operands.push_back(conditional());
      if (op == Op::map) {
        lexer_.expect(":");
        result.operands.push_back(conditional());
      }
      if (lexer_.take(",")) continue;
      lexer_.expect(closing);
      break;
    }
    return result;
  }

  Expression variable(std::string_view name, std::size_t at) {
    const auto local = std::find(locals_.rbegin(), locals_.rend(), name);
    if (local != locals_.rend()) {
      return {.op = Op::local, .slot = std::size_t(locals_.rend() - local) - 1};
    }
    if (name == "self") return {.op = Op::self};
    if (std::find(variables_.begin(), variables_.end(), name) == variables_.end()) {
      lexer_.fail(at, "unknown variable " + json::quoted(name) + "; a field is written self." +
                          std::string(name));
    }
    return {.op = Op::variable, .literal = string_literal(name).literal};
  }

  const Function& function_named(std::string_view name, std::size_t at) const {
    std::string known;
    for (const Function& function : functions) {
      if (function.name == name) return function;
      text::append_listed(known, std::string(function.name));
    }
    lexer_.fail(at, "unknown function " + json::quoted(name) + "; the functions are " + known);
  }

  /// Reads the arguments after "(". `result` holds the receiver, if there is one.
  void call(Expression& result, std::string_view name, std::size_t at) {
    const Function& function = function_named(name, at);
    const auto require = [&](bool holds) {
      if (!holds) lexer_.fail(at, "expected the form " + std::string(function.usage));
    };
    result.op = function.op;
    const bool is_method = !result.operands.empty();
    const bool binds = function.op >= Op::all && function.op <= Op::transform;
    if (binds) {
      locals_.push_back(lexer_.take_name());
      require(is_method && !locals_.back().empty() && lexer_.take(","));
    }
    const std::size_t arguments_at = lexer_.offset();
    if (!lexer_.take(")")) {
      do {
        result.operands.push_back(conditional());
      } while (lexer_.take(","));
      lexer_.expect(")");
    }
    if (binds) locals_.pop_back();
    const bool filters_too = result.op == Op::transform && result.operands.size() == 3;
    require(result.operands.size() == function.operands || filters_too);

    if (result.op == Op::has) {
      require(!is_method && result.operands[0].op == Op::index);
      result.operands = std::exchange(result.operands[0].operands, {});
    }
    if (result.op == Op::matches && result.operands[1].op == Op::literal) {
      require(result.operands[1].literal->root().is_string());
      compile_pattern(result, arguments_at);
    }
  }

  void compile_pattern(Expression& match, std::size_t at) const {
    try {
      match.pattern = std::make_unique<regex::Pattern>(match.operands[1].literal->root().string());
    } catch (const regex::PatternError& error) {
      lexer_.fail(at, std::string("bad pattern: ") + error.what());
    }
  }

  void finish(Expression& expression, std::size_t begin) const {
    expression.text = lexer_.since(begin);
    for (const Expression& operand : expression.operands) {
      expression.height = std::max(expression.height, operand.height + 1);
    }
    check_depth(expression.height, begin);
  }

  void check_depth(std::size_t depth, std::size_t at) const {
    if (depth > max_depth) {
      lexer_.fail(at, "expressions nest more than " + std::to_string(max_depth) + " deep");
    }
  }

  Lexer lexer_;
  std::span<const std::string> variables_;
  std::vector<std::string_view> locals_;
  std::size_t depth_ = 0;
};

}  // namespace

Expression parse(std::string_view source, std::span<const std::string> variables) {
  if (source.size() > max_rule_bytes) Lexer(source).fail(0, "the rule is longer than 64 KiB");
  return Parser(source, variables).rule();
}

}  // namespace holdform::rules
