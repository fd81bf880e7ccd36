#include "diagnose/cut_lists.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "json/pointer.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {
namespace {

/// The subschemas that may apply to one value. They tell a field from the key of a map.
class SchemasInReach {
 public:
  explicit SchemasInReach(const schema::Program& program) : program_(&program) {
    add(&program.root());
  }

  [[nodiscard]] SchemasInReach for_items() const {
    SchemasInReach inner = none();
    for (const schema::Node* node : nodes_) {
      if (!node->arrays) continue;
      for (const schema::Node* item : node->arrays->prefix) inner.add(item);
      inner.add(node->arrays->rest.node);
    }
    return inner;
  }

  [[nodiscard]] SchemasInReach for_member(std::string_view name) const {
    SchemasInReach inner = none();
    for (const schema::Node* node : nodes_) {
      if (!node->objects) continue;
      const schema::ObjectChecks& checks = *node->objects;
      if (const auto listed = checks.names.find(name); listed != schema::absent) {
        inner.add(checks.properties[listed].node);
        continue;
      }
      for (const auto& patterned : checks.patterned) inner.add(patterned.node);
      inner.add(checks.additional.node);
    }
    return inner;
  }

  /// Outside a map, a name counts wherever the schema declares it, since it may be misplaced.
  [[nodiscard]] bool is_field(std::string_view name) const {
    return (names_fields_ || !wants_object_) && program_->declares(name);
  }

  [[nodiscard]] bool is_list_or_map(json::Value value) const {
    const auto members = value.members();
    return value.is_container() &&
           std::none_of(members.begin(), members.end(),
                        [&](json::Member each) { return is_field(each.name()); });
  }

 private:
  SchemasInReach() = default;

  [[nodiscard]] SchemasInReach none() const {
    SchemasInReach empty;
    empty.program_ = program_;
    return empty;
  }

  void add(const schema::Node* first) {
    std::vector<const schema::Node*> waiting{first};
    while (!waiting.empty()) {
      const schema::Node* const node = waiting.back();
      waiting.pop_back();
      if (node == nullptr || !nodes_.insert(node).second) continue;
      wants_object_ |=
          node->declared != schema::types::all && (node->declared & schema::types::object) != 0;
      names_fields_ |= node->objects && !node->objects->properties.empty();
      if (!node->in_place) continue;
      waiting.push_back(node->in_place->dynamic_default);
      schema::for_each_edge(*node->in_place,
                            [&](const schema::Node* next) { waiting.push_back(next); });
    }
  }

  const schema::Program* program_ = nullptr;
  std::set<const schema::Node*> nodes_;
  bool wants_object_ = false;
  bool names_fields_ = false;
};

void add_up_lists(json::Value value, std::string& pointer, const SchemasInReach& schemas,
                  CutLists& totals) {
  if (value.size() == 0) return;
  if (schemas.is_list_or_map(value)) totals[pointer] += value.size();
  const std::size_t length = pointer.size();
  const auto enter = [&](std::string_view token, json::Value child, const SchemasInReach& inner) {
    json::append_token(pointer, token);
    add_up_lists(child, pointer, inner, totals);
    pointer.resize(length);
  };
  const SchemasInReach for_items = schemas.for_items();
  for (const json::Value item : value.items()) enter("*", item, for_items);
  for (const json::Member member : value.members()) {
    if (member.value.size() == 0) continue;
    enter(schemas.is_field(member.name()) ? member.name() : "*", member.value,
          schemas.for_member(member.name()));
  }
}

std::optional<std::size_t> count_at(json::Value value, std::string_view pointer,
                                    const SchemasInReach& schemas) {
  if (value.is_null()) return 0;
  if (pointer.empty())
    return schemas.is_list_or_map(value) ? std::optional(value.size()) : std::nullopt;
  const std::string_view step = pointer.substr(0, pointer.find('/', 1));
  const std::string_view rest = pointer.substr(step.size());
  if (step != "/*") {
    const std::string name = json::unescape_token(step.substr(1));
    if (const auto child = value.at(step))
      return count_at(*child, rest,
                      value.is_array() ? schemas.for_items() : schemas.for_member(name));
    // A field that the schema does not know is rightly left out, and a list has no fields.
    return !value.is_array() && schemas.is_field(name) ? std::optional<std::size_t>(0)
                                                       : std::nullopt;
  }
  std::optional<std::size_t> total;
  const auto add = [&](json::Value child, const SchemasInReach& inner) {
    if (const auto count = count_at(child, rest, inner)) total = total.value_or(0) + *count;
  };
  const SchemasInReach for_items = schemas.for_items();
  for (const json::Value item : value.items()) add(item, for_items);
  for (const json::Member member : value.members()) {
    if (!schemas.is_field(member.name())) add(member.value, schemas.for_member(member.name()));
  }
  return total;
}

}  // namespace

void note_cut_lists(json::Value partial, const schema::Program& program, CutLists& lists) {
  CutLists found;
  std::string pointer;
  SchemasInReach schemas(program);
  add_up_lists(partial, pointer, schemas, found);

  for (json::Value open = partial; open.size() > 0;) {
    if (schemas.is_list_or_map(open)) found.try_emplace(pointer, open.size());
    json::Member last;
    for (const json::Value item : open.items()) last.value = item;
    for (const json::Member member : open.members()) last = member;
    json::append_token(pointer, open.is_array() ? std::to_string(open.size() - 1) : last.name());
    schemas = open.is_array() ? schemas.for_items() : schemas.for_member(last.name());
    open = last.value;
  }
  for (const auto& [place, count] : found) lists[place] = std::max(lists[place], count);
}

std::optional<std::size_t> count_items(json::Value value, std::string_view pointer,
                                       const schema::Program& program) {
  return count_at(value, pointer, SchemasInReach(program));
}

}  // namespace holdform::diagnosis
