#include "diagnose/arbiter_review.hpp"

#include <algorithm>
#include <map>

#include "diagnose/place_finder.hpp"
#include "json/writer.hpp"
#include "text/utf8.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using schema::Check;
using schema::Violation;

ArbiterFinding locate(const Objection& objection, PlaceFinder& finder) {
  const auto [member, rest] = finder.follow(objection.path);
  return {&objection, objection.about_key && rest.empty() ? member.key : member.value, rest};
}

bool is_about_kind(Category category) {
  return category == Category::type_mismatch || category == Category::enum_violation ||
         category == Category::union_mismatch;
}

bool has_wrong_type(const Violation& violation) {
  return is_about_kind(category_of(violation.check)) &&
         (schema::type_of(violation.instance) & violation.wanted) == 0;
}

/// `\w`, `\d` and `\b` are ASCII in JSON Schema and Unicode in most languages, so the schema's
/// pattern could blame a character that the arbiter's allows.
bool may_blame_unicode(const Violation& violation) {
  if (violation.check != Check::pattern) return false;
  const std::string_view text = violation.instance.string();
  const auto is_used = [&](const char* escape) {
    return violation.limit.string().find(escape) != std::string_view::npos;
  };
  const auto escapes = {"\\w", "\\W", "\\d", "\\D", "\\b", "\\B"};
  return std::any_of(text.begin(), text.end(), text::is_continuation) &&
         std::any_of(escapes.begin(), escapes.end(), is_used);
}

bool says_the_same(const Violation& violation, Category objected) {
  if (may_blame_unicode(violation)) return false;
  // These only name the branches, where the arbiter can tell what is wrong with each.
  if (violation.check == Check::many_branches ||
      (violation.check == Check::no_branch && violation.choices.empty() &&
       !has_wrong_type(violation))) {
    return false;
  }
  const Category category = category_of(violation.check);
  return category == objected || (is_about_kind(category) && is_about_kind(objected));
}

/// A validator that runs before any other check may trip over a container inside a string.
bool may_hide_container(const Violation& violation) {
  namespace types = schema::types;
  return violation.instance.is_string() && has_wrong_type(violation) &&
         (violation.wanted & (types::object | types::array)) != 0;
}

using Place = std::pair<const json::detail::Node*, std::string>;

Place place_of(const Violation& violation) {
  Place place{violation.instance.node(), ""};
  if (category_of(violation.check) == Category::missing_field) {
    json::append_token(place.second, violation.limit.string());
  }
  return place;
}

auto identity_of(const Violation& violation) {
  return std::tuple(violation.instance.node(), violation.check, violation.limit.node());
}

}  // namespace

void ArbiterReview::start(const schema::Program& program, Arbiter* arbiter, bool runs_rules) {
  arbiter_ = arbiter;
  runs_rules_ = runs_rules;
  spelt_ = nullptr;
  forget_value();
  if (!kept_.empty()) kept_.clear();
  if (arbiter == nullptr) {
    reach_.program = nullptr;
    return;
  }
  if (reach_.program != &program) survey_rules(program);
  arbiter->begin();
}

void ArbiterReview::survey_rules(const schema::Program& program) {
  reach_ = {&program};
  for (const schema::Node& node : program.nodes()) {
    if (!node.in_place) continue;
    for (const schema::RuleCheck& check : node.in_place->rules) {
      reach_.has_rules = true;
      reach_.everything |= check.rule.fields().empty();
      reach_.fields.insert(check.rule.fields().begin(), check.rule.fields().end());
    }
  }
}

bool ArbiterReview::accepts(Value value) {
  if (value.node() != spelt_) {
    written_.clear();
    json::Writer(written_).value(value);
  }
  objections_ = arbiter_->review(value, value.node() == spelt_ ? spelling_ : written_);
  return objections_.empty();
}

// A rule is passed over when what it reads is missing or malformed, and so is one in a union's
// branch that fails. If the arbiter could waive that finding, the rule would never be checked.
bool ArbiterReview::obstructs_rules(const Violation& violation,
                                    const json::Locator& locator) const {
  if (violation.check == Check::rule || violation.check == Check::work_limit) return true;
  const Category category = category_of(violation.check);
  if (category == Category::union_mismatch &&
      (reach_.everything || violation.instance.is_container())) {
    return true;
  }
  const bool is_missing = category == Category::missing_field;
  if (!is_missing && !has_wrong_type(violation)) return false;
  if (reach_.everything || (is_missing && reach_.fields.contains(violation.limit.string()))) {
    return true;
  }
  Value inner = violation.instance;
  while (const auto outer = locator.parent(inner)) {
    // A member's key is the node before its value.
    if (outer->is_object() && reach_.fields.contains(Value(inner.node() - 1).string())) return true;
    inner = *outer;
  }
  return false;
}

const Objection* ArbiterReview::custom_for(const Violation& violation) const {
  const auto found = custom_.find(identity_of(violation));
  return found == custom_.end() ? nullptr : found->second;
}

void ArbiterReview::reconcile(Value value, std::vector<Violation>& violations) {
  if (violations.empty() && objections_.empty()) return;
  PlaceFinder finder(value);
  std::multimap<Place, std::size_t> by_place;
  for (const Objection& objection : objections_) {
    const ArbiterFinding& placed =
        arbiter_findings_.emplace_back(locate(kept_.emplace_back(objection), finder));
    by_place.emplace(Place(placed.place.node(), placed.rest), arbiter_findings_.size() - 1);
  }

  const json::Locator locator(value);
  std::vector<bool> stated(arbiter_findings_.size());
  std::erase_if(violations, [&](const Violation& violation) {
    bool stands = guards_rules() && obstructs_rules(violation, locator);
    if (violation.check == Check::rule) return !stands;
    const auto [first, last] = by_place.equal_range(place_of(violation));
    for (auto entry = first; entry != last; ++entry) {
      const Objection* const objection = arbiter_findings_[entry->second].objection;
      const bool same = says_the_same(violation, objection->category);
      if (same && !stated[entry->second]) {
        // A violation carries one custom message, and any other stays a finding of its own.
        stated[entry->second] =
            !objection->is_custom || custom_.emplace(identity_of(violation), objection).second;
      }
      stands |= same || may_hide_container(violation);
    }
    return !stands;
  });

  std::size_t left = 0;
  for (std::size_t index = 0; index < stated.size(); ++index) {
    if (!stated[index]) arbiter_findings_[left++] = arbiter_findings_[index];
  }
  arbiter_findings_.resize(left);
}

}  // namespace holdform::diagnosis
