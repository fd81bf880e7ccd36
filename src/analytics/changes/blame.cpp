#include "changes/blame.hpp"

#include "changes/sums.hpp"

namespace holdform::changes {

void Blame::Faults::merge(const Faults& other) {
  attempts += other.attempts;
  for (const auto& [remedy, count] : other.by_remedy) by_remedy[remedy] += count;
}

// Flattened, as it runs for every record and is little but comparisons of short strings.
[[gnu::flatten]] void Blame::add(std::span<const Trait> traits, advice::Remedies needed) {
  for (const Trait& trait : traits) {
    Faults* const faults =
        trait.role < Role::build ? nullptr : table_.find(trait.field, trait.value);
    if (faults == nullptr) continue;
    ++faults->attempts;
    if (needed.none()) continue;
    for (std::size_t remedy = 0; remedy < needed.size(); ++remedy) {
      if (needed[remedy]) ++faults->by_remedy[advice::Remedy(remedy)];
    }
  }
}

std::optional<Culprit> Blame::culprit(advice::Remedy remedy, Count all) const {
  std::optional<Culprit> best;
  double most = clear_gain;
  table_.for_each([&](const std::string& field, const std::string& value, const Faults& faults) {
    const auto found = faults.by_remedy.find(remedy);
    if (found == faults.by_remedy.end()) return;
    const Count own{faults.attempts, found->second};
    const Count rest = all - own;
    if (own.lost <= rest.lost || own.rate() < 2 * rest.rate()) return;
    const double evidence = gain(trials_of(own), trials_of(rest));
    if (evidence <= most) return;
    most = evidence;
    best = {field, value, own};
  });
  return best;
}

}  // namespace holdform::changes
