#include "dialect/outline.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <unordered_set>

#include "json/pointer.hpp"
#include "schema/keywords.hpp"
#include "schema/uri.hpp"
#include "text/strings.hpp"

namespace holdform::dialect {

namespace {

using schema::KeywordType;

std::string_view from_snake_case(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> spellings{{
      {"any_of", "anyOf"},
      {"min_items", "minItems"},
      {"max_items", "maxItems"},
      {"min_length", "minLength"},
      {"max_length", "maxLength"},
      {"min_properties", "minProperties"},
      {"max_properties", "maxProperties"},
      {"additional_properties", "additionalProperties"},
      {"property_ordering", "propertyOrdering"},
  }};
  for (const auto& [snake, standard] : spellings) {
    if (name == snake) return standard;
  }
  return name;
}

class Outliner {
 public:
  Outliner(json::Value root, bool open_api) : root_(root), open_api_(open_api) {}

  std::vector<Site> build() {
    add({.value = root_});
    // A reference may lead outside the sites met so far, and so add more.
    for (std::size_t index = 0; index < sites_.size(); ++index) {
      const auto target = resolve(sites_[index]["$ref"].string());
      if (!target) continue;
      const std::size_t found = add({.value = *target});
      sites_[index].target = found;
    }
    return std::move(sites_);
  }

 private:
  std::size_t add(Site site) {
    const auto [place, is_new] = indices_.emplace(site.value.node(), sites_.size());
    const std::size_t index = place->second;
    if (site.parent != no_site) sites_[site.parent].children.push_back(index);
    if (!is_new) return index;
    for (const json::Member member : site.value.members()) {
      const std::string_view keyword = open_api_ ? from_snake_case(member.name()) : member.name();
      site.entries.push_back({keyword, member.key, member.value});
    }
    read_types(site);
    if (site.has("$anchor")) anchors_.emplace(site["$anchor"].string(), site.value);
    const std::vector<Entry> entries = site.entries;
    sites_.push_back(std::move(site));
    for (const Entry& entry : entries) add_children(index, entry);
    mark_required(sites_[index]);
    return index;
  }

  void read_types(Site& site) const {
    const json::Value type = site["type"];
    if (type.is_string()) site.types.emplace_back(type.string());
    for (const json::Value item : type.items()) site.types.emplace_back(item.string());
    if (!open_api_) return;
    for (std::string& name : site.types) name = text::lowered(name);
  }

  void add_children(std::size_t parent, const Entry& entry) {
    const schema::Keyword* const keyword = schema::find_keyword(entry.keyword);
    const KeywordType keyword_type = keyword != nullptr ? keyword->keyword_type : KeywordType::any;
    if (keyword_type == KeywordType::schema_map || keyword_type == KeywordType::dependency_map) {
      for (const json::Member member : entry.value.members()) {
        if (keyword_type == KeywordType::dependency_map && member.value.is_array()) continue;
        add({member.value, parent, entry.keyword, member.key});
      }
    } else if (keyword_type == KeywordType::schemas ||
               (keyword_type == KeywordType::schema_or_tuple && entry.value.is_array())) {
      for (const json::Value item : entry.value.items()) add({item, parent, entry.keyword});
    } else if (keyword_type == KeywordType::schema ||
               keyword_type == KeywordType::schema_or_tuple) {
      add({entry.value, parent, entry.keyword});
    }
  }

  void mark_required(const Site& site) {
    std::unordered_set<std::string_view> names;
    for (const json::Value name : site["required"].items()) names.insert(name.string());
    for (const std::size_t index : site.children) {
      Site& child = sites_[index];
      child.required = child.under == "properties" && names.contains(child.name());
    }
  }

  std::optional<json::Value> resolve(std::string_view reference) {
    if (!reference.starts_with('#')) return std::nullopt;
    const std::string fragment = schema::percent_decode(reference.substr(1));
    if (const auto anchor = anchors_.find(fragment); anchor != anchors_.end()) {
      return anchor->second;
    }
    json::Value value = root_;
    for (std::string_view rest = fragment; !rest.empty();) {
      if (rest[0] != '/') return std::nullopt;
      const std::size_t end = std::min(rest.find('/', 1), rest.size());
      const Steps& steps = steps_from(value);
      const auto next = steps.find(json::unescape_token(rest.substr(1, end - 1)));
      if (next == steps.end()) return std::nullopt;
      value = next->second;
      rest.remove_prefix(end);
    }
    return value;
  }

  // Value::at searches, which is quadratic for many references into many definitions.
  using Steps = std::unordered_map<std::string, json::Value>;
  const Steps& steps_from(json::Value container) {
    Steps& steps = steps_[container.node()];
    if (!steps.empty()) return steps;
    for (const json::Member member : container.members()) {
      steps.emplace(member.name(), member.value);
    }
    for (const json::Value item : container.items()) {
      steps.emplace(std::to_string(steps.size()), item);
    }
    return steps;
  }

  json::Value root_;
  bool open_api_;
  std::vector<Site> sites_;
  std::unordered_map<const void*, std::size_t> indices_;
  std::unordered_map<const void*, Steps> steps_;
  std::unordered_map<std::string_view, json::Value> anchors_;
};

}  // namespace

const Entry* Site::find(std::string_view keyword) const {
  for (const Entry& entry : entries) {
    if (entry.keyword == keyword) return &entry;
  }
  return nullptr;
}

json::Value Site::operator[](std::string_view keyword) const {
  const Entry* const entry = find(keyword);
  return entry != nullptr ? entry->value : json::Value();
}

std::optional<std::size_t> Site::count(std::string_view keyword) const {
  const json::Value written = (*this)[keyword];
  if (written.is_number()) {
    const std::int64_t number = written.to_integer().value_or(INT64_MAX);
    if (number < 0) return std::nullopt;
    return std::size_t(std::min<std::uint64_t>(std::uint64_t(number), SIZE_MAX));
  }
  const std::string_view digits = written.string();
  const char* const end = digits.data() + digits.size();
  std::size_t number = 0;
  const auto read = std::from_chars(digits.data(), end, number);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

bool Site::has_type(std::string_view type) const {
  return std::find(types.begin(), types.end(), type) != types.end();
}

std::vector<Site> outline(json::Value root, bool open_api) {
  return Outliner(root, open_api).build();
}

}  // namespace holdform::dialect
