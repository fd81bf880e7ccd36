// Advice on a schema's design, which holds whatever the provider.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dialect/findings.hpp"
#include "dialect/outline.hpp"
#include "holdform/schema.hpp"

namespace holdform::lint {

using dialect::Findings;
using dialect::Level;
using dialect::Site;
using Sites = std::vector<Site>;

/// All the advice that needs no compiled schema.
void advise(const Sites& sites, bool open_api, Findings& findings);
void advise_on_keywords(const Sites& sites, bool open_api, Findings& findings);
/// Warns of each limit that the provider would enforce if the schema were sent as it is.
void advise_on_limits(const Sites& sites, const dialect::Dialect& dialect, Findings& findings);
/// Reports subschemas that no value can satisfy. It misses some, but what it reports is proved.
/// `schema` must come from a text in which every site stands at the same offset.
void advise_on_emptiness(const Schema& schema, const Sites& sites, Findings& findings);

/// The choices of a closed list that a description spells out, or none.
[[nodiscard]] std::vector<std::string_view> listed_choices(std::string_view description);

/// In ASCII only, so that offsets stay.

}  // namespace holdform::lint
