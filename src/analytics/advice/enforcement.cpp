#include "advice/enforcement.hpp"

#include <string>

#include "advice/remedy.hpp"
#include "text/wording.hpp"

namespace holdform::advice {
namespace {

/// Every provider's strict mode enforces types, keys and choices. Limits it may not.
bool strict_mode_prevents(Remedy remedy) {
  switch (remedy) {
    case Remedy::enums:
    case Remedy::field_names:
    case Remedy::missing_fields:
    case Remedy::extra_fields:
    case Remedy::nulls:
    case Remedy::types:
    case Remedy::echoes:
    case Remedy::syntax:
    case Remedy::rivals:
    case Remedy::no_answer: return true;
    default: return false;
  }
}

}  // namespace

void fit_to_enforcement(Remedy remedy, const Enforcements& counts, Item& item) {
  if (counts.empty() || !strict_mode_prevents(remedy)) return;
  const auto count = [&](Enforcement enforcement, const char* rest) {
    const auto found = counts.find(enforcement);
    if (found == counts.end()) return std::uint64_t{0};
    item.evidence.push_back({text::counted(found->second, "attempt") + rest});
    return found->second;
  };
  const std::uint64_t strict =
      count(Enforcement::strict,
            remedy == Remedy::no_answer
                ? " had strict mode on already"
                : " had strict mode on already, which a provider or proxy may not have enforced");
  const std::uint64_t loose = count(Enforcement::loose, " had strict mode off: turn it on");
  const std::uint64_t none =
      count(Enforcement::none, " had structured output off: turn it on, if JSON was wanted");

  if ((remedy != Remedy::syntax && remedy != Remedy::no_answer) || item.place == Place::parser)
    return;
  const std::string fault = remedy == Remedy::syntax ? "this syntax has no safe repair"
                                                     : "these calls came back with no JSON at all";
  if (strict >= loose + none) {
    item.action =
        "Strict mode was on, so check that the provider honours it for this model: " + fault;
  } else if (loose > none) {
    item.action = "Turn on strict mode, which was off: " + fault;
  } else {
    item.action = "Turn on structured output, which was off: " + fault;
  }
}

}  // namespace holdform::advice
