#include "dialect/check.hpp"

#include "dialect/checks.hpp"
#include "schema/keywords.hpp"

namespace holdform::dialect {

namespace {

/// What stands under a rejected keyword goes when the keyword does. These are the exceptions:
/// their schemas stay, under another keyword.
bool outlives_its_keyword(const Site& site) {
  return site.is_definition() || site.under == "oneOf" || site.under == "allOf" ||
         site.under == "prefixItems";
}

}  // namespace

bool constrains(std::string_view keyword) {
  const schema::Keyword* const known = schema::find_keyword(keyword);
  return known != nullptr ? known->constrains() : keyword == schema::rules_keyword;
}

void check(const std::vector<Site>& sites, const Dialect& dialect, Findings& findings) {
  const Checking checking{sites, dialect, dialect.rules, findings};
  check_whole(checking);
  std::vector<bool> moot(sites.size());
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const Site& site = sites[index];
    moot[index] =
        site.parent != no_site &&
        (moot[site.parent] || (!checking.accepts(site.under) && !outlives_its_keyword(site)));
    if (moot[index]) continue;
    check_structure(site, checking);
    check_keywords(site, checking);
  }
}

std::vector<Problem> check(json::Value schema, const Dialect& dialect) {
  Findings findings;
  check(outline(schema, dialect.rules.open_api), dialect, findings);
  return std::move(findings).problems(schema);
}

}  // namespace holdform::dialect
