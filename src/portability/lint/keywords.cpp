// A keyword that no draft knows, or that is for another type, is ignored without a word, so its
// constraint is silently lost.

#include "schema/keywords.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "lint/advice.hpp"
#include "schema/sources.hpp"
#include "text/strings.hpp"

namespace holdform::lint {

namespace {

using schema::cite;

/// What Pydantic, Zod, OpenAPI and others call it, and what JSON Schema has for it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 15> foreign_names{{
    {"gt", "exclusiveMinimum"},
    {"ge", "minimum"},
    {"gte", "minimum"},
    {"lt", "exclusiveMaximum"},
    {"le", "maximum"},
    {"lte", "maximum"},
    {"min", "minimum, minLength or minItems"},
    {"max", "maximum, maxLength or maxItems"},
    {"length", "minLength and maxLength"},
    {"regex", "pattern"},
    {"regexp", "pattern"},
    {"choices", "enum"},
    {"unique", "uniqueItems"},
    {"optional", "the parent's required list"},
    {"nullable", "null as one of the types"},
}};

std::string folded(std::string_view name) {
  std::string letters = text::lowered(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' ' || c == '$'; });
  return letters;
}

/// Whether one letter added, dropped or changed, or two swapped, turns one into the other.
bool one_slip_apart(std::string_view left, std::string_view right) {
  const auto same = std::size_t(
      std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin());
  left.remove_prefix(same);
  right.remove_prefix(same);
  if (left.empty() || right.empty()) return left.size() + right.size() <= 1;
  const bool swapped = left.size() > 1 && right.size() > 1 && left[0] == right[1] &&
                       left[1] == right[0] && left.substr(2) == right.substr(2);
  return swapped || left.substr(1) == right.substr(1) || left.substr(1) == right ||
         left == right.substr(1);
}

/// The standard way to say it, or nothing.
std::string meant_by(std::string_view name) {
  for (const auto& [foreign, standard] : foreign_names) {
    if (name == foreign) return std::string(standard);
  }
  static const std::vector<std::string> known = [] {
    std::vector<std::string> all;
    for (const schema::Keyword& keyword : schema::keywords()) all.push_back(folded(keyword.name));
    return all;
  }();
  const std::string letters = folded(name);
  auto found = std::find(known.begin(), known.end(), letters);
  if (found == known.end()) {
    // Among short words, one slip leads to too many honest names.
    found = std::find_if(known.begin(), known.end(), [&](const std::string& keyword) {
      return keyword.size() >= 4 && letters.size() >= 4 && one_slip_apart(letters, keyword);
    });
  }
  if (found == known.end()) return {};
  return std::string(schema::keywords()[std::size_t(found - known.begin())].name);
}

bool is_understood(std::string_view name, bool open_api) {
  static const dialect::Names extensions{"discriminator", "example", "propertyOrdering", "comment"};
  // A leading underscore is how people switch a keyword off.
  return schema::find_keyword(name) != nullptr || name.starts_with("x-") || name.starts_with('_') ||
         dialect::contains(extensions, name) || (open_api && name == "nullable");
}

/// The one type that a keyword checks; empty if it has none.
std::string_view type_checked_by(std::string_view name) {
  using schema::Key;
  const schema::Keyword* const keyword = schema::find_keyword(name);
  const auto is_among = [&](Key first, Key last) {
    return keyword != nullptr && keyword->key >= first && keyword->key <= last;
  };
  if (is_among(Key::properties, Key::max_properties)) return "object";
  if (is_among(Key::prefix_items, Key::unique_items)) return "array";
  if (is_among(Key::min_length, Key::pattern)) return "string";
  return is_among(Key::minimum, Key::multiple_of) ? "number" : "";
}

void advise_on_place(const Site& site, const dialect::Entry& entry, Findings& findings) {
  const std::string type(type_checked_by(entry.keyword));
  if (type.empty() || site.types.empty() || site.has_type(type) ||
      (type == "number" && site.has_type("integer"))) {
    return;
  }
  findings.add(Level::advice, "misplaced_keyword", entry.key,
               cite(entry.key) + " is for " + type + "s, so here it checks nothing",
               site.has_type("array") ? R"(Move it under "items", or use a keyword for arrays)"
                                      : "Use a keyword for this type, or change the type");
}

}  // namespace

void advise_on_keywords(const Sites& sites, bool open_api, Findings& findings) {
  std::unordered_set<std::string_view> reported;
  for (const Site& site : sites) {
    for (const dialect::Entry& entry : site.entries) {
      advise_on_place(site, entry, findings);
      if (is_understood(entry.keyword, open_api)) continue;
      const std::string meant = meant_by(entry.keyword);
      // Unknown text is a label for some tool.
      if (meant.empty() && entry.value.is_string()) continue;
      // Each lost constraint needs mending; anything else is named once.
      const schema::Keyword* const keyword = schema::find_keyword(meant);
      const bool loses_constraint = !meant.empty() && (keyword == nullptr || keyword->constrains());
      if (!reported.insert(entry.keyword).second && !loses_constraint) continue;
      findings.add(Level::advice, "unknown_keyword", entry.key,
                   cite(entry.key) + " is not a JSON Schema keyword, so it checks nothing",
                   meant.empty() ? R"(Remove it, or move it under "properties" if it is a field)"
                                 : "Use " + meant);
    }
  }
}

}  // namespace holdform::lint
