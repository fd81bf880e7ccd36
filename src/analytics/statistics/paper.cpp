#include "statistics/paper.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "json/pointer.hpp"
#include "schema/program.hpp"
#include "schema/unions.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::statistics {
namespace {

constexpr std::string_view code_fence = "```";
constexpr std::size_t shortest_preamble = 20;

std::string_view visible_part(std::string_view text) {
  constexpr std::string_view spaces = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string_view without_fences(std::string_view fenced) {
  constexpr std::string_view tag = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::string_view text = visible_part(fenced).substr(code_fence.size());
  text.remove_prefix(std::min(text.find_first_not_of(tag), text.size()));
  if (text.ends_with(code_fence)) text.remove_suffix(code_fence.size());
  return visible_part(text);
}

bool has_preamble(std::string_view text) {
  const std::string_view visible = visible_part(text);
  const std::size_t brace = text.find('{');
  return !visible.starts_with('{') && !visible.starts_with('[') &&
         text.find('}', brace) != std::string_view::npos &&
         text::count_code_points(text.substr(0, brace)) >= shortest_preamble;
}

bool has_schema_keys(json::Value root) {
  static constexpr auto keys = std::to_array<std::string_view>(
      {"description", "properties", "required", "title", "type", "additionalProperties", "$defs",
       "$schema", "$ref", "definitions", "items", "anyOf", "allOf", "oneOf"});
  return std::count_if(keys.begin(), keys.end(),
                       [&](std::string_view key) { return root.find(key).has_value(); }) >= 2;
}

PaperCategory category_of_wrong_type(const Finding& finding) {
  const json::Value subschema = finding.subschema().value_or(json::Value());
  if (subschema.find("enum") || subschema.find("const")) return PaperCategory::enum_violation;
  const auto is_numeric = [](json::Value type) {
    return type.string() == "number" || type.string() == "integer";
  };
  const json::Value wanted = finding.limit().value_or(json::Value());
  return is_numeric(wanted) || std::any_of(wanted.items().begin(), wanted.items().end(), is_numeric)
             ? PaperCategory::range_bound
             : PaperCategory::missing_field;
}

PaperCategory category_of_rule(const Finding& finding) {
  const auto rule = finding.limit();
  const std::string message =
      text::lowered(rule ? std::string(rule->find("message").value_or(json::Value()).string())
                         : finding.message());
  const bool about_pattern = text::holds_one_of(message, {"pattern", "regex"});
  return about_pattern ? PaperCategory::regex_pattern : PaperCategory::cross_field_ref;
}

PaperCategory category_of_error(const Finding& finding) {
  switch (finding.category()) {
    case Category::length_bound:
    case Category::item_count: return PaperCategory::length_bound;
    case Category::regex_pattern: return PaperCategory::regex_pattern;
    case Category::range_bound: return PaperCategory::range_bound;
    case Category::enum_violation: return PaperCategory::enum_violation;
    case Category::missing_field: return PaperCategory::missing_field;
    case Category::type_mismatch: return category_of_wrong_type(finding);
    default: return PaperCategory::other_validation_error;
  }
}

/// Where a child stands among its siblings in the schema, and the subschema for it.
struct Listing {
  std::size_t place = SIZE_MAX;
  const schema::Node* node = nullptr;
};

Listing own_listing(const schema::Node& node, const std::string& token) {
  for (const schema::Node* const part : schema::Parts(node)) {
    const std::uint32_t found = part->objects ? part->objects->names.find(token) : schema::absent;
    if (found != schema::absent) return {found, part->objects->properties[found].node};
    std::size_t index = 0;
    if (part->arrays &&
        std::from_chars(token.data(), token.data() + token.size(), index).ec == std::errc()) {
      const schema::ArrayChecks& checks = *part->arrays;
      return {index, index < checks.prefix.size() ? checks.prefix[index] : checks.rest.node};
    }
  }
  return {};
}

Listing listing_of(const schema::Node& node, const std::string& token) {
  Listing listing = own_listing(node, token);
  if (!node.in_place) return listing;
  for (const schema::Union& alternatives : node.in_place->unions) {
    for (const schema::Node* const branch : alternatives.branches) {
      if (listing.place == SIZE_MAX) listing = own_listing(*branch, token);
    }
  }
  return listing;
}

/// Sorts as the schema lists its fields.
std::vector<std::size_t> schema_order(const Schema& schema, std::string_view path) {
  std::vector<std::size_t> order;
  const schema::Node* node = &schema.program().root();
  while (!path.empty() && node != nullptr) {
    const std::size_t end = std::min(path.find('/', 1), path.size());
    const Listing listing = listing_of(*node, json::unescape_token(path.substr(1, end - 1)));
    order.push_back(listing.place);
    node = listing.node;
    path.remove_prefix(end);
  }
  return order;
}

PaperCategory commonest_error(const Schema& schema, std::span<const Finding> findings) {
  const auto is_rule = [](const Finding& finding) {
    return finding.category() == Category::rule_violation;
  };
  if (std::all_of(findings.begin(), findings.end(), is_rule)) {
    return category_of_rule(findings.front());
  }
  std::array<std::size_t, paper_category_count> counts{};
  for (const Finding& finding : findings) {
    if (!is_rule(finding)) ++counts[std::size_t(category_of_error(finding))];
  }
  const std::size_t most = *std::max_element(counts.begin(), counts.end());
  const Finding* leader = nullptr;
  std::vector<std::size_t> leading_order;
  for (const Finding& finding : findings) {
    if (is_rule(finding) || counts[std::size_t(category_of_error(finding))] < most) continue;
    std::vector<std::size_t> order = schema_order(schema, finding.path());
    if (leader != nullptr && order >= leading_order) continue;
    leader = &finding;
    leading_order = std::move(order);
  }
  return category_of_error(*leader);
}

}  // namespace

std::string_view name(PaperCategory category) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"markdown_wrap", "prose_preamble", "schema_mirroring", "parse_error", "length_bound",
       "regex_pattern", "range_bound", "enum_violation", "missing_field", "cross_field_ref",
       "other_validation_error"});
  static_assert(names.size() == paper_category_count);
  return names[std::size_t(category)];
}

PaperLabel PaperClassifier::classify(const Schema& schema, std::string_view response,
                                     const diagnosis::Options& options, Verdict& verdict) {
  diagnosis::Options plain = options;
  plain.strict = true;
  plain.rules_when_strict = true;
  diagnose(schema, response, plain, verdict);
  if (verdict.value()) return {.valid = true};

  PaperLabel label{.primary = category_of(schema, response, verdict)};
  if (label.primary == PaperCategory::markdown_wrap) {
    const std::string_view inner = without_fences(response);
    diagnose(schema, inner, plain, unfenced_);
    if (!unfenced_.value()) label.under_fence = category_of(schema, inner, unfenced_);
  }
  return label;
}

PaperCategory PaperClassifier::category_of(const Schema& schema, std::string_view text,
                                           const Verdict& verdict) {
  if (visible_part(text).starts_with(code_fence)) return PaperCategory::markdown_wrap;
  if (has_preamble(text)) return PaperCategory::prose_preamble;
  if (const auto error = parsed_.read(text)) {
    return error->is_limit() ? PaperCategory::other_validation_error : PaperCategory::parse_error;
  }
  if (has_schema_keys(parsed_.root())) return PaperCategory::schema_mirroring;
  return commonest_error(schema, verdict.findings());
}

}  // namespace holdform::statistics
