#include <algorithm>
#include <array>
#include <charconv>

#include "json/pointer.hpp"
#include "schema/resources.hpp"
#include "schema/uri.hpp"

namespace holdform::schema {

namespace {

constexpr std::size_t most_members_scanned = 16;
/// A resolver that answers every address must not keep the compiler going for ever.
constexpr std::size_t most_documents = 100'000;

}  // namespace

Subschema Resources::follow(const Resource& from, json::Value reference) {
  const Reference parts = split_fragment(reference.string());
  const std::string fragment = percent_decode(parts.fragment);
  const Resource* resource = &from;
  if (!parts.address.empty()) {
    const std::string uri = resolve_uri(from.uri, parts.address);
    resource = find(uri, from, reference);
    // An identifier often names a site at which the files were never published.
    if (resource == nullptr)
      resource = find(resolve_uri(from.location, parts.address), from, reference);
    if (resource == nullptr) {
      sources_.refuse(reference,
                      "cannot find the schema " + cite(uri) + ". Nothing is downloaded: " +
                          (options_.resolve ? "give a folder that holds it with --ref-dir URI=DIR"
                                            : "copy it into \"$defs\""));
    }
  }
  std::array readings{resource, parts.address.empty() ? from.enclosing : nullptr};
  // The draft's own reading comes first, and only draft 4 knows `id`.
  if (from.keyword_rules.draft != Draft::draft4) std::swap(readings[0], readings[1]);
  for (const Resource* const reading : readings) {
    if (reading == nullptr) continue;
    if (const auto found = find_fragment(*reading, fragment, reference)) return *found;
  }

  std::string problem = "the reference " + cite(reference) + " leads nowhere: ";
  problem +=
      fragment.starts_with('/') ? "there is no such place in " : "there is no such anchor in ";
  sources_.refuse(reference,
                  problem + (resource->uri.empty() ? "the schema" : cite(resource->uri)));
}

const Resource* Resources::find(const std::string& uri, const Resource& from,
                                json::Value reference) {
  const auto [first, last] = by_uri_.equal_range(uri);
  if (first == last) {
    if (fetched_.size() >= most_documents) sources_.refuse(reference, "too many schema documents");
    const std::optional<json::Value> root = fetch(uri);
    if (!root) return nullptr;
    return add(*root, uri, {.draft = from.keyword_rules.draft}).resource;
  }
  const Resource* const found = first->second;
  for (auto other = std::next(first); other != last; ++other) {
    if (other->second->root != found->root) {
      sources_.refuse(reference, "different schemas have the identifier " + cite(uri));
    }
  }
  return found;
}

std::optional<Subschema> Resources::find_fragment(const Resource& resource,
                                                  std::string_view fragment,
                                                  json::Value reference) {
  if (!fragment.empty() && fragment.front() != '/') {
    const auto [first, last] = resource.anchors.equal_range(fragment);
    if (first == last) return std::nullopt;
    for (auto other = std::next(first); other != last; ++other) {
      if (other->second != first->second) {
        sources_.refuse(reference, "different schemas have the anchor " + cite(fragment));
      }
    }
    return Subschema{first->second, &resource};
  }
  Subschema place{resource.root, &resource};
  while (!fragment.empty()) {
    const std::size_t end = std::min(fragment.find('/', 1), fragment.size());
    const auto next = child(place.value, json::unescape_token(fragment.substr(1, end - 1)));
    if (!next) return std::nullopt;
    place = inside(*place.resource, *next);
    fragment.remove_prefix(end);
  }
  return place;
}

std::optional<json::Value> Resources::child(json::Value parent, const std::string& token) {
  if (!parent.is_array() && parent.size() <= most_members_scanned) return parent.find(token);
  Children& children = children_[parent.node()];
  if (children.values.empty()) {
    for (const json::Value item : parent.items()) children.values.push_back(item);
    for (const json::Member member : parent.members()) {
      children.names.add(member.name());
      children.values.push_back(member.value);
    }
  }
  std::uint32_t index = children.names.find(token);
  if (parent.is_array()) {
    std::from_chars(token.data(), token.data() + token.size(), index);
    if (std::to_string(index) != token) return std::nullopt;
  }
  return index < children.values.size() ? std::optional(children.values[index]) : std::nullopt;
}

}  // namespace holdform::schema
