#include "compile/compilation.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compile/limits_to_words.hpp"
#include "compile/planner.hpp"
#include "compile/printer.hpp"
#include "compile/rule_words.hpp"
#include "compile/values.hpp"
#include "diagnose/verdict_state.hpp"
#include "dialect/check.hpp"
#include "json/pointer.hpp"
#include "recover/unambiguous_text.hpp"
#include "schema/keywords.hpp"

namespace holdform::compile {
namespace {

using dialect::Problem;

constexpr int most_attempts = 48;
constexpr int small_step_attempts = 6;
constexpr std::size_t large_schema_bytes = std::size_t{1} << 20;

/// A rejection, a risk of one, or something that the provider ignores although another spelling is
/// enforced.
bool calls_for_compiling(const Problem& problem, const dialect::Dialect& dialect) {
  if (problem.level != dialect::Level::unenforced) return problem.level == dialect::Level::rejected;
  if (problem.rule == "formats") return dialect.rules.risky_formats;
  if (dialect.support("enum") != dialect::Support::enforced) return false;
  if (problem.rule == "keyword") {
    return problem.path.ends_with("/const") || problem.path.ends_with("/allOf");
  }
  static const dialect::Names misread{"unions_hide_siblings", "items_hide_prefix",
                                      "undeclared_required"};
  return dialect::contains(misread, problem.rule);
}

/// The provider would not find the files that other references lead to.
bool is_self_contained(const schema::Program& program) {
  const json::Locator locator(program.source());
  return std::ranges::all_of(program.nodes(), [&](const schema::Node& node) {
    return !node.source.is_object() || locator.contains(node.source);
  });
}

bool fits_as_it_is(json::Value schema, const schema::Program& program,
                   const dialect::Dialect& dialect) {
  return is_self_contained(program) &&
         std::ranges::none_of(dialect::check(schema, dialect), [&](const Problem& problem) {
           return calls_for_compiling(problem, dialect);
         });
}

/// Gives up a little of whatever `rule` is about. False if nothing can be given up.
bool shrink(Allowance& allowance, std::string_view rule, std::size_t largest_enum) {
  constexpr std::size_t short_enum = 8;
  const auto reduce = [](std::size_t& amount, std::size_t from) {
    amount = from - std::min(from, from / 4 + 1);
    return from > 0;
  };
  if (rule == "recursion") return std::exchange(allowance.recursion, false);
  if (rule == "max_depth") return allowance.depth > 1 && --allowance.depth > 0;
  if (rule == "max_optional") return reduce(allowance.optional, allowance.optional);
  if (rule.starts_with("max_unions")) return reduce(allowance.unions, allowance.unions);
  if (rule == "max_enum_values" || (rule == "max_characters" && largest_enum > short_enum)) {
    return reduce(allowance.enum_values, largest_enum);
  }
  if (rule == "max_characters")
    return std::exchange(allowance.properties, allowance.properties / 2) > 0;
  return rule == "max_properties" && reduce(allowance.properties, allowance.properties);
}

bool was_flattened(const Plan& plan) {
  return std::ranges::any_of(plan.shapes, [](const Shape& shape) { return !shape.groups.empty(); });
}

/// Whether `back` is `value`, but for nulls in fields that were absent and may be null.
bool came_back(json::Value value, json::Value back) {
  if (!value.is_container() || value.type() != back.type()) return value == back;
  if (value.is_array()) return std::ranges::equal(value.items(), back.items(), came_back);
  std::unordered_map<std::string_view, json::Value> members;
  for (const json::Member member : value.members()) members.emplace(member.name(), member.value);
  return std::ranges::all_of(back.members(),
                             [&](const json::Member& member) {
                               const auto found = members.extract(member.name());
                               return found.empty() ? member.value.is_null()
                                                    : came_back(found.mapped(), member.value);
                             }) &&
         members.empty();
}

bool is_fault(const Finding& finding) {
  return finding.category() != Category::not_found;
}

/// The value if it is valid as it stands, or would be but for fields that a source lacks.
std::optional<json::Value> sound_value(const Verdict& verdict) {
  return std::ranges::any_of(verdict.findings(), is_fault) ? std::nullopt : verdict.state().judged;
}

std::string first_fault(const Verdict& verdict) {
  const Finding& finding = *std::ranges::find_if(verdict.findings(), is_fault);
  return (finding.path().empty() ? "" : finding.path() + ": ") + finding.message();
}

bool has_rules(const schema::Program& program) {
  return std::ranges::any_of(program.nodes(), [](const schema::Node& node) {
    return node.source.find(schema::rules_keyword).has_value();
  });
}

}  // namespace

struct Compilation::State {
  State(const Schema& schema, const dialect::Dialect& dialect, const Options& options)
      : original(schema),
        with_source(options.with_source),
        compiled(without_rules(schema.source())) {
    const bool fits =
        !options.with_source && fits_as_it_is(compiled.root(), schema.program(), dialect);
    if (!fits || options.flatten > 0) {
      const Plan neutral = build_plan(schema.program());
      if (neutral[neutral.root].kind == Kind::never)
        throw Refusal("no value can satisfy this schema");
      if (!fits ||
          was_flattened(adapt(neutral, schema.program(), dialect, Allowance(dialect), options))) {
        compile(neutral, dialect, options);
        return;
      }
    }
    if (compiled.root() != schema.source()) {
      changes.push_back({"described", "",
                         has_rules(schema.program())
                             ? "x-rules is not sent; its messages are in the descriptions"
                             : "x-compare is not sent"});
    }
    if (options.enforce_limits) return;
    compiled =
        without_rules(limits_to_words(schema.source(), schema.program(), dialect, changes).root());
  }

  void compile(const Plan& neutral, const dialect::Dialect& dialect, const Options& options) {
    Allowance allowance(dialect);
    KeywordSupport keyword_support(dialect);
    std::string obstacle = "it would be larger than 8 MiB";
    for (int attempt = 0; attempt < most_attempts && allowance.size > 0; ++attempt) {
      plan = adapt(neutral, original.program(), dialect, allowance, options);
      const PrintJob job{plan,      neutral,         original.source(),     dialect,
                         allowance, keyword_support, options.enforce_limits};
      auto printed = print_schema(job);
      if (!printed) {
        allowance.size /= 4;
        continue;
      }
      compiled = json::Document::parse(printed->schema);
      const std::vector<Problem> problems = dialect::check(compiled.root(), dialect);
      const auto rejection = std::ranges::find(problems, dialect::Level::rejected, &Problem::level);
      if (rejection == problems.end()) {
        accept(std::move(printed->changes));
        if (options.with_source) {
          changes.push_back(
              {"nullable", "", "a field may be null, to say that the source does not state it"});
        }
        if (!options.enforce_limits) free_tuples(job);
        return;
      }
      obstacle = rejection->message + " (at \"" + rejection->path + "\" of the result)";
      if (!shrink(allowance, rejection->rule, printed->largest_enum)) break;
      // Boxes are added after pruning, so only a smaller schema is sure to help in the end.
      const bool is_slow =
          attempt >= small_step_attempts || printed->schema.size() > large_schema_bytes;
      if (is_slow && rejection->rule != "max_enum_values") allowance.size /= 2;
    }
    throw Refusal("cannot compile this schema for " + dialect.name + ": " + obstacle);
  }

  /// Lets a tuple have any length, as far as the dialect has room for that. It comes last, so that
  /// the plan, and with it restoring, does not depend on it.
  void free_tuples(PrintJob job) {
    const auto take_if_accepted = [&](json::Document looser) {
      if (dialect::accepted(dialect::check(looser.root(), job.dialect)))
        compiled = std::move(looser);
    };
    job.tuples_may_be_lists = std::ranges::count(plan.shapes, Kind::tuple, &Shape::kind) > 0;
    if (const auto printed = job.tuples_may_be_lists ? print_schema(job) : std::nullopt)
      take_if_accepted(json::Document::parse(printed->schema));
    if (job.dialect.rules.fixed_tuples)
      take_if_accepted(limits_to_words(compiled.root(), original.program(), job.dialect, changes));
  }

  void accept(std::vector<Change> listed) {
    changes = std::move(listed);
    if (changes.empty())
      changes.push_back({"rewritten", "", "the same structure is spelt as the dialect wants it"});
    if (!plan[plan.root].plain) restorer.emplace(plan);
  }

  Schema original;
  bool with_source;
  json::Document compiled;
  std::vector<Change> changes;
  /// It has no root if the schema fits as it is.
  Plan plan;
  std::optional<PlanRestorer> restorer;
};

Compilation::Compilation(const Schema& schema, const dialect::Dialect& dialect,
                         const Options& options)
    : state_(std::make_shared<const State>(schema, dialect, options)) {}

const Schema& Compilation::original() const {
  return state_->original;
}

json::Value Compilation::compiled() const {
  return state_->compiled.root();
}

std::span<const Change> Compilation::changes() const {
  return state_->changes;
}

const diagnosis::Restorer* Compilation::restorer() const {
  return state_->restorer ? &*state_->restorer : nullptr;
}

std::string Compilation::write(json::Value value, int indent, json::Value rule_variables) const {
  diagnosis::Options options{
      .strict = true, .rules_when_strict = true, .rule_variables = rule_variables};
  options.had_source = state_->with_source;
  const Verdict verdict = diagnose(original(), recover::unambiguous_text(value), options);
  const std::optional<json::Value> given = sound_value(verdict);
  if (!given) throw Refusal("the value is not valid: " + first_fault(verdict));

  json::Document written;
  json::Builder builder(written);
  state_->plan.root == none ? builder.borrow(*given) : write_value(state_->plan, *given, builder);
  std::string text = recover::unambiguous_text(written.root(), indent);

  // An example that teaches a model to write something else is worse than none.
  options.strict = false;
  options.restorer = restorer();
  const Verdict again = diagnose(original(), text, options);
  const std::optional<json::Value> back = sound_value(again);
  if (!back) throw Refusal("the value would not come back valid:  " + first_fault(again));
  if (!came_back(*given, *back)) throw Refusal("the value would come back changed");
  return text;
}

}  // namespace holdform::compile
