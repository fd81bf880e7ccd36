#include <optional>

#include "fuzz/targets.hpp"
#include "json/writer.hpp"
#include "regex/backtracker.hpp"
#include "regex/nfa.hpp"
#include "rules/rule.hpp"
#include "text/utf8.hpp"

namespace holdform::fuzz {
namespace {

using regex::Match;

bool agree(Match left, Match right) {
  return left == right || left == Match::undecided || right == Match::undecided;
}

/// A pattern and its subject reach the engine through JSON, and so are UTF-8.
json::Document as_json_string(std::string_view bytes) {
  return json::Document::parse(json::quoted(bytes));
}

void require_engines_agree(const regex::Pattern& pattern, std::string_view subject) {
  constexpr std::int64_t steps = 20'000;
  regex::Budget budget{steps};
  const Match match = pattern.search(subject, budget);
  const regex::Mismatch mismatch = pattern.explain(subject);
  if (match == Match::yes) {
    const std::size_t length = text::count_code_points(subject);
    const regex::Lengths lengths = pattern.lengths();
    require(length >= lengths.min && length <= lengths.max.value_or(length),
            "a match has a length that the pattern allows");
    require(mismatch.other, "a match is not blamed");
  }

  const regex::Node root = regex::parse(pattern.source(), regex::Flavour::tolerant);
  budget = {steps};
  require(agree(match, regex::Backtracker(root, regex::Jit::never).search(subject, budget)),
          "the DFA, the JIT and PCRE2's interpreter agree");
  if (!regex::is_regular(root) || !regex::Nfa::fits(root)) return;
  budget = {steps};
  require(agree(match, regex::Nfa(root, regex::Counts::exact).search(subject, budget)),
          "the DFA and the NFA agree");
}

std::optional<rules::Status> status_of(std::string_view source, json::Value self, bool& faulted) {
  std::int64_t steps = 20'000;
  regex::Budget budget{steps};
  try {
    const rules::Rule rule(source, {});
    const rules::Result result = rule.run({self, {}, steps, budget});
    faulted = result.fault.problem != nullptr;
    if (faulted && result.status == rules::Status::broken) {
      require(source.find(result.fault.part()) != std::string_view::npos,
              "a fault quotes the rule");
    }
    return result.status;
  } catch (const rules::RuleError&) {
    return std::nullopt;
  }
}

}  // namespace

void fuzz_patterns(std::string_view input) {
  const auto [source, subject] = split_first_line(input);
  try {
    const regex::Pattern pattern(as_json_string(source).root().string());
    require_engines_agree(pattern, as_json_string(subject).root().string());
  } catch (const regex::PatternError&) {
    return;
  }
}

void fuzz_rules(std::string_view input) {
  using rules::Status;
  const auto [bytes, text] = split_first_line(input);
  const std::string source(as_json_string(bytes).root().string());
  json::Document self;
  if (self.read(text)) {
    self = json::Document::parse(R"({"a": 1, "b": "añb", "c": null, "d": [0.1, 2, {"a": [3]}]})");
  }
  bool faulted = false;
  const auto status = status_of(source, self.root(), faulted);
  require(status != Status::unknown, "without doubts a rule is decided");
  if (!status || status == Status::past_limit) return;
  require(status != Status::holds || !faulted, "a rule that holds has no fault");

  bool negation_faulted = false;
  const auto negation = status_of("!(" + source + "\n)", self.root(), negation_faulted);
  // The brackets may pass the limit on depth or on steps.
  if (!negation || negation == Status::past_limit) return;
  require(faulted == negation_faulted, "negation neither makes nor hides a fault");
  require(faulted || negation != status, "negation turns the result");
}

}  // namespace holdform::fuzz
