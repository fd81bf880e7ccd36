#include "matcher/close_check.hpp"

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "schema/evaluator.hpp"

namespace holdform::matcher {

struct CloseCheck::Scratch {
  json::Document document;
  std::size_t bytes = 0;
  schema::Evaluator evaluator;
  std::vector<schema::Violation> violations;
  std::string_view keyword;
};

CloseCheck::CloseCheck() = default;
CloseCheck::CloseCheck(const CloseCheck& /*other*/) {}
CloseCheck::~CloseCheck() = default;

bool CloseCheck::read(std::string_view text) {
  if (!scratch_) scratch_ = std::make_unique<Scratch>();
  scratch_->bytes = text.size();
  return !scratch_->document.read(text);
}

json::Value CloseCheck::value() const {
  return scratch_->document.root();
}

bool CloseCheck::passes(const Grammar& grammar, const Atom& deferred) {
  Scratch& scratch = *scratch_;
  const Term& term = deferred.term;
  scratch.violations.clear();
  scratch.keyword = deferred.name;
  if (term.node == nullptr) return term.constant == value();
  scratch.evaluator.start(scratch.bytes, grammar.rule_variables());
  const bool valid = scratch.evaluator.explain(grammar.schema().program(), *term.node, value(),
                                               scratch.violations);
  if (term.sense == Term::Sense::passes) return valid;
  const bool is_undecided = !valid && !scratch.violations.empty() &&
                            scratch.violations.back().check == schema::Check::work_limit;
  return !valid && !is_undecided;
}

void CloseCheck::explain(MatchFault& fault) const {
  fault.keyword = scratch_->keyword;
  if (!scratch_->violations.empty()) {
    const schema::Violation& first = scratch_->violations.front();
    fault.pointer += json::Locator(value()).pointer(first.instance);
    if (first.check == schema::Check::work_limit) {
      fault.keyword = "limit";
      fault.message = "takes too long to check";
      return;
    }
    if (!first.keyword.empty()) fault.keyword = first.keyword;
    fault.limit = first.limit;
    if (const auto message = first.limit.find("message"); message && first.rule != nullptr) {
      fault.message = "breaks the rule " + json::to_string(*message);
      return;
    }
  }
  if (scratch_->violations.empty()) {
    fault.message = "is a value that the schema rules out";
    return;
  }
  fault.message = "must satisfy the schema's " + json::quoted(fault.keyword);
  if (fault.limit && !fault.limit->is_container())
    fault.message += ": " + json::to_string(*fault.limit);
}

}  // namespace holdform::matcher
