// Which branches of a union pass, and when none does, which one was meant.

#include "schema/evaluator.hpp"
#include "schema/unions.hpp"

namespace holdform::schema {

namespace {

/// How well the keys of an object fit a branch.
struct Fit {
  std::size_t known = 0;    // Keys that the branch names.
  std::size_t missing = 0;  // Required keys that are absent.
};

Fit fit_of(const Parts& parts, json::Value object) {
  Fit fit;
  for (const Node* const part : parts) fit.missing += part->objects ? part->objects->required : 0;
  for (const json::Member member : object.members()) {
    bool known = false;
    for (const Node* const part : parts) {
      const std::uint32_t found = part->objects ? part->objects->names.find(member.name()) : absent;
      if (found == absent) continue;
      const ObjectChecks::Property& property = part->objects->properties[found];
      known |= property.node == nullptr || !property.node->is_false();
      fit.missing -= property.required ? 1 : 0;
    }
    fit.known += known ? 1 : 0;
  }
  return fit;
}

/// More known keys win. Among equals, only a branch that lacks nothing beats one that does.
std::size_t score_of(Fit fit) {
  return fit.known == 0 ? 0 : 2 * fit.known + (fit.missing == 0 ? 1 : 0);
}

}  // namespace

bool Evaluator::check_union(const Node& node, const Union& alternatives, Subject subject) {
  const Candidates candidates = candidates_of(alternatives, subject);
  if (!spend(candidates.size() / 4, subject.value)) return false;
  std::size_t fitting = 0;
  const Node* only = nullptr;
  for (std::size_t index = 0; index < candidates.size() && fitting < 2; ++index) {
    if ((candidates[index].types & subject.type) == 0) continue;
    ++fitting;
    only = &candidates[index];
  }
  if (fitting == 1) return apply(*only, subject);

  const bool needs_all = alternatives.exclusive || subject.marks != absent;
  std::size_t passed = 0;
  for (std::size_t index = 0; index < candidates.size() && (needs_all || passed == 0); ++index) {
    passed += probe(candidates[index], subject) ? 1 : 0;
  }
  if (passed > 1 && alternatives.exclusive) {
    return fail(Check::many_branches, node, subject, alternatives.origin, passed);
  }
  if (passed > 0 || probing()) return passed > 0;

  const Node* const meant = meant_branch(alternatives, subject);
  if (meant == nullptr) return fail_union(node, alternatives, subject);
  apply(*meant, subject);
  return false;
}

Evaluator::Candidates Evaluator::candidates_of(const Union& alternatives, Subject subject) {
  const std::optional<Discriminator>& discriminator = alternatives.discriminator;
  if (discriminator && discriminator->binding && subject.type == types::object) {
    if (const auto tag = find_member(subject.value, discriminator->key.string())) {
      return {tagged_branches(*discriminator, tag->value), discriminator->untagged};
    }
  }
  if (!alternatives.holders.empty() && spend(weight(subject.value), subject.value)) {
    const std::uint32_t constant = alternatives.constants.find(subject.value);
    if (constant != absent) return {alternatives.holders[constant], {}};
    if (probing()) return {};
  }
  return {alternatives.branches, {}};
}

std::span<const Node* const> Evaluator::tagged_branches(const Discriminator& discriminator,
                                                        json::Value tag) {
  if (!spend(weight(tag), tag)) return {};
  const std::uint32_t found = discriminator.tags.find(tag);
  if (found != absent) return discriminator.tagged[found];
  const std::uint32_t named = discriminator.names.find(tag.string());
  if (named == absent) return {};
  return {&discriminator.named[named], 1};
}

const Node* Evaluator::meant_branch(const Union& alternatives, Subject subject) {
  if (alternatives.non_null != nullptr) return alternatives.non_null;
  if (subject.type != types::object) return nullptr;
  if (const std::optional<Discriminator>& discriminator = alternatives.discriminator) {
    if (const auto tag = find_member(subject.value, discriminator->key.string())) {
      const std::span<const Node* const> tagged = tagged_branches(*discriminator, tag->value);
      if (tagged.size() == 1) return tagged.front();
      if (!tagged.empty()) return branch_by_keys({tagged, {}}, subject.value);
    }
  }
  return branch_by_keys(candidates_of(alternatives, subject), subject.value);
}

const Node* Evaluator::branch_by_keys(const Candidates& candidates, json::Value object) {
  const Node* best = nullptr;
  std::size_t best_score = 0;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if ((candidates[index].types & types::object) == 0) continue;
    const Parts parts(candidates[index]);
    if (!spend(std::uint64_t{parts.size()} * (1 + object.size()), object)) return nullptr;
    const std::size_t score = score_of(fit_of(parts, object));
    if (score < best_score) continue;
    best = score > best_score ? &candidates[index] : nullptr;
    best_score = score;
  }
  return best;
}

bool Evaluator::fail_union(const Node& node, const Union& alternatives, Subject subject) {
  // No branch vouches for any child, and calling each of them extra would only be noise.
  mark_all(subject);
  const std::optional<Discriminator>& discriminator = alternatives.discriminator;
  bool blames_tag =
      discriminator && !discriminator->tagged.empty() && subject.type == types::object;
  if (blames_tag) {
    const auto tag = find_member(subject.value, discriminator->key.string());
    blames_tag = !tag || tagged_branches(*discriminator, tag->value).empty();
  }
  fail(Check::no_branch, node, subject, alternatives.origin);
  if (probing()) return false;
  if (blames_tag) {
    out_->back().choices = discriminator->tags.values();
    out_->back().related = discriminator->key;
  } else {
    out_->back().choices = alternatives.constants.values();
  }
  return false;
}

}  // namespace holdform::schema
