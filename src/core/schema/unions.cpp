#include "schema/unions.hpp"

#include <algorithm>
#include <tuple>

namespace holdform::schema {

namespace {

// These keep planning linear in the number of branches. Passing one loses a shortcut or a
// sharper message, never a verdict.
constexpr std::size_t most_constants = 64;
constexpr std::size_t most_properties_searched = 256;
constexpr std::size_t most_keys_tried = 8;

using Values = std::span<const json::Value>;

/// A list that holds every value that could pass, or nothing if no short one is known.
Values constants_of(const Node& node) {
  static const json::Value null;
  if (node.types == types::null) return {&null, 1};
  for (const Node* const part : Parts(node)) {
    if (part->enumerations.empty()) continue;
    const Values values = part->enumerations.front().choices.values();
    if (values.size() <= most_constants) return values;
  }
  return {};
}

/// The constants that `node` allows for its own property `name`.
Values own_tags(const Node& node, std::string_view name) {
  for (const Node* const part : Parts(node)) {
    const std::uint32_t found = part->objects ? part->objects->names.find(name) : absent;
    if (found == absent || part->objects->properties[found].node == nullptr) continue;
    const Values tags = constants_of(*part->objects->properties[found].node);
    if (!tags.empty()) return tags;
  }
  return {};
}

/// Like own_tags, but a branch may also be a union of which every branch has tags.
std::vector<json::Value> tags_of(const Node& branch, std::string_view name) {
  if (const Values tags = own_tags(branch, name); !tags.empty()) return {tags.begin(), tags.end()};
  if (!branch.in_place || branch.in_place->unions.empty()) return {};
  const std::vector<const Node*>& inner = branch.in_place->unions.front().branches;
  if (inner.size() > most_constants) return {};
  std::vector<json::Value> all;
  for (const Node* const node : inner) {
    if ((node->types & types::object) == 0) continue;
    const Values tags = own_tags(*node, name);
    if (tags.empty()) return {};
    all.insert(all.end(), tags.begin(), tags.end());
  }
  return all;
}

/// Lists `branch` under each of `values`, once.
void file_under(Values values, const Node* branch, ValueTable& table,
                std::vector<std::vector<const Node*>>& lists) {
  std::vector<std::uint32_t> numbers;
  for (const json::Value value : values) numbers.push_back(table.add(value));
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  lists.resize(table.values().size());
  for (const std::uint32_t number : numbers) lists[number].push_back(branch);
}

void add_tag_keys(const Node& branch, std::vector<json::Value>& keys) {
  for (const Node* const part : Parts(branch)) {
    if (!part->objects) continue;
    const std::span properties(part->objects->properties);
    for (const auto& property :
         properties.first(std::min(properties.size(), most_properties_searched))) {
      if (keys.size() == most_keys_tried) return;
      if (property.node != nullptr && property.node->types != types::null &&
          !constants_of(*property.node).empty() &&
          std::find(keys.begin(), keys.end(), property.name) == keys.end()) {
        keys.push_back(property.name);
      }
    }
  }
}

/// Into how many different sets of branches the tags lead.
std::size_t count_groups(std::vector<std::vector<const Node*>> tagged) {
  std::sort(tagged.begin(), tagged.end());
  return static_cast<std::size_t>(std::unique(tagged.begin(), tagged.end()) - tagged.begin());
}

std::optional<Discriminator> find_discriminator(const std::vector<const Node*>& branches,
                                                std::optional<json::Value> declared_key) {
  std::vector<json::Value> keys;
  if (declared_key) keys.push_back(*declared_key);
  for (const Node* const branch : branches) {
    add_tag_keys(*branch, keys);
    if (branch->in_place && !branch->in_place->unions.empty()) {
      add_tag_keys(*branch->in_place->unions.front().branches.front(), keys);
    }
  }
  std::optional<Discriminator> best;
  std::tuple<bool, std::size_t, std::size_t> best_score;
  for (const json::Value key : keys) {
    Discriminator tried{.key = key};
    std::size_t single = 0;
    for (const Node* const branch : branches) {
      if ((branch->types & types::object) == 0) continue;
      const std::vector<json::Value> tags = tags_of(*branch, key.string());
      if (tags.empty()) tried.untagged.push_back(branch);
      single += tags.size() == 1 ? 1 : 0;
      file_under(tags, branch, tried.tags, tried.tagged);
    }
    const std::size_t groups = count_groups(tried.tagged);
    const std::tuple score(declared_key == key, groups, single);
    if (groups < 2 || score <= best_score) continue;
    best = std::move(tried);
    best_score = score;
  }
  return best;
}

std::string_view last_segment(std::string_view reference) {
  return reference.substr(reference.rfind('/') + 1);
}

/// OpenAPI's way: a tag names a branch by its reference, through `mapping` or directly.
Discriminator map_discriminator(const Union& alternatives, json::Value key, json::Value mapping) {
  Discriminator mapped{.key = key, .binding = false};
  auto branch = alternatives.branches.begin();
  for (const json::Value written : alternatives.origin.value.items()) {
    const std::string_view reference = written.find("$ref").value_or(json::Value()).string();
    if (!reference.empty() && mapped.names.add(last_segment(reference)) == mapped.named.size()) {
      mapped.named.push_back(*branch);
    }
    ++branch;
  }
  for (const json::Member entry : mapping.members()) {
    const std::uint32_t found = mapped.names.find(last_segment(entry.value.string()));
    if (found == absent) continue;
    file_under({&entry.key, 1}, mapped.named[found], mapped.tags, mapped.tagged);
  }
  return mapped;
}

void list_constants(Union& alternatives) {
  const auto& branches = alternatives.branches;
  if (std::any_of(branches.begin(), branches.end(),
                  [](const Node* branch) { return constants_of(*branch).empty(); })) {
    return;
  }
  for (const Node* const branch : branches) {
    file_under(constants_of(*branch), branch, alternatives.constants, alternatives.holders);
  }
}

}  // namespace

Parts::Parts(const Node& node) : nodes_{&node} {
  for (std::size_t next = 0; next < size_; ++next) {
    if (!nodes_[next]->in_place) continue;
    for (const Node* const part : nodes_[next]->in_place->all) {
      if (size_ == nodes_.size()) return;
      nodes_[size_++] = part;
    }
  }
}

void plan(Union& alternatives, const Node& holder) {
  std::size_t non_null = 0;
  std::size_t objects = 0;
  for (const Node* const branch : alternatives.branches) {
    objects += (branch->types & types::object) != 0 ? 1 : 0;
    if ((branch->types & ~types::null) == 0) continue;
    alternatives.non_null = ++non_null == 1 ? branch : nullptr;
  }
  list_constants(alternatives);
  if (objects < 2) return;

  const json::Value declared = holder.source.find("discriminator").value_or(json::Value());
  std::optional<json::Value> key = declared.is_string() ? declared : declared.find("propertyName");
  if (key && !key->is_string()) key.reset();
  alternatives.discriminator = find_discriminator(alternatives.branches, key);
  if (key && !alternatives.discriminator) {
    alternatives.discriminator =
        map_discriminator(alternatives, *key, declared.find("mapping").value_or(json::Value()));
  }
}

}  // namespace holdform::schema
