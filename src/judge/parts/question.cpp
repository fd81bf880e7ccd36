// A part holds only some of a value, so it cannot meet a limit on a value that spans parts. Such
// are the root, all that lies outside any list, and an item that holds a list of its own. A model
// that was told of those limits would pad or trim its answer to fit them.
#include "parts/question.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "json/writer.hpp"
#include "parts/shape.hpp"
#include "rules/rule.hpp"
#include "schema/keywords.hpp"
#include "schema/program.hpp"

namespace holdform::parts {
namespace {

bool is_list(const schema::Node& node) {
  if (node.arrays && !node.arrays->prefix.empty()) {
    return node.arrays->rest.node != nullptr && !node.arrays->rest.node->is_false();
  }
  return node.arrays ||
         (node.declared != schema::types::all && (node.declared & schema::types::array) != 0);
}

/// The subschemas of its fields, and of the items of a tuple.
std::vector<const schema::Node*> fields_of(const schema::Node& node) {
  std::vector<const schema::Node*> fields;
  if (node.arrays) fields = node.arrays->prefix;
  if (node.objects) {
    for (const auto& property : node.objects->properties) fields.push_back(property.node);
    for (const auto& patterned : node.objects->patterned) fields.push_back(patterned.node);
    fields.push_back(node.objects->additional.node);
  }
  std::erase(fields, nullptr);
  return fields;
}

/// The subschemas for the values at `shape` and below it, without entering a list.
std::vector<const schema::Node*> outside_lists(const Shape& shape, std::size_t node_count) {
  std::vector<bool> seen(node_count);
  std::vector<const schema::Node*> found;
  const auto add = [&](const Shape& place) {
    for (const schema::Node* node : place.nodes()) {
      if (!seen[node->index]) found.push_back(node);
      seen[node->index] = true;
    }
  };
  add(shape);
  for (std::size_t next = 0; next < found.size();) {
    for (const schema::Node* field : fields_of(*found[next++])) add(Shape({field}));
  }
  return found;
}

class Relaxer {
 public:
  explicit Relaxer(const schema::Program& program) : program_(program) {
    for (const schema::Node& node : program.nodes()) {
      if (node.shared) targets_.push_back(node.source);
    }
    std::vector<bool> is_outside(program.nodes().size());
    for (const schema::Node* node : outside_lists(Shape({&program.root()}), is_outside.size())) {
      is_outside[node->index] = true;
    }
    for (const schema::Node& node : program.nodes()) {
      const bool has_parts = (node.types & (schema::types::array | schema::types::object)) != 0;
      if (has_parts && (is_outside[node.index] || holds_list(Shape({&node})))) {
        relax(node, is_outside[node.index]);
      }
    }
  }

  [[nodiscard]] bool has_edits() const { return !edits_.empty(); }

  void write(json::Writer& out, json::Value value) const {
    if (value.is_array()) {
      out.begin_array();
      for (const json::Value item : value.items()) {
        if (!edits_.contains(item.node())) write(out, item);
      }
      out.end_array();
    } else if (value.is_object()) {
      out.begin_object();
      for (const json::Member member : value.members()) {
        const auto edit = edits_.find(member.value.node());
        if (edit != edits_.end() && edit->second.empty()) continue;
        write(out.key(edit != edits_.end() ? edit->second : member.name()), member.value);
      }
      out.end_object();
    } else {
      out.value(value);
    }
  }

 private:
  void relax(const schema::Node& node, bool is_outside) {
    const auto drop_keyword = [&](std::string_view keyword) {
      if (const auto value = node.source.find(keyword)) drop(*value);
    };
    for (const auto* keyword : {"minProperties", "dependentRequired", "not"}) drop_keyword(keyword);
    if (is_outside) drop_keyword("maxProperties");
    if (is_list(node)) {
      for (const auto* keyword : {"minItems", "contains", "minContains", "maxContains"})
        drop_keyword(keyword);
      // A part that is past it puts the whole past it, but a model that knows would omit items.
      if (is_outside) drop_keyword("maxItems");
    }
    if (!node.in_place) return;
    relax_branches(node);
    for (const schema::RuleCheck& check : node.in_place->rules) {
      if (is_outside || reads_list(check.rule, node)) drop(check.origin.value);
    }
  }

  /// A condition or a union stays if it is what tells the model of some fields.
  void relax_branches(const schema::Node& node) {
    const schema::InPlace& in_place = *node.in_place;
    if (!adds_fields(in_place.then, node) && !adds_fields(in_place.otherwise, node)) {
      for (const auto* keyword : {"if", "then", "else"}) {
        if (const auto value = node.source.find(keyword)) drop(*value);
      }
    }
    for (const auto* keyword : {"dependentSchemas", "dependencies"}) {
      for (const json::Member entry : node.source.find(keyword).value_or(json::Value()).members()) {
        const auto is_needed = [&](const schema::InPlace::Dependent& dependent) {
          return dependent.trigger == entry.name() && adds_fields(dependent.node, node);
        };
        if (std::ranges::none_of(in_place.dependents, is_needed)) drop(entry.value);
      }
    }
    for (const schema::Union& choice : in_place.unions) {
      const auto only_restricts = [&](const schema::Node* branch) {
        return branch->types == schema::types::all && !adds_fields(branch, node) &&
               (!branch->arrays || branch->arrays->rest.node == nullptr);
      };
      if (std::ranges::all_of(choice.branches, only_restricts)) {
        drop(choice.origin.value);
      } else if (choice.exclusive && !choice.discriminator && in_place.unions.size() == 1) {
        rename(choice.origin.value, "anyOf");  // A part may hold too little to tell them apart.
      }
    }
  }

  [[nodiscard]] static bool adds_fields(const schema::Node* branch, const schema::Node& holder) {
    if (branch == nullptr) return false;
    const auto is_new = [&](const schema::ObjectChecks::Property& property) {
      return property.node != nullptr &&
             !(holder.objects && holder.objects->names.contains(property.name.string()));
    };
    return std::ranges::any_of(Shape({branch}).nodes(), [&](const schema::Node* node) {
      return node->objects && std::ranges::any_of(node->objects->properties, is_new);
    });
  }

  [[nodiscard]] bool holds_list(const Shape& shape) const {
    return std::ranges::any_of(outside_lists(shape, program_.nodes().size()),
                               [](const schema::Node* node) { return is_list(*node); });
  }

  [[nodiscard]] bool reads_list(const rules::Rule& rule, const schema::Node& node) const {
    const Shape shape({&node});
    return rule.fields().empty() || std::ranges::any_of(rule.fields(), [&](const auto& field) {
             return holds_list(shape.member(field));
           });
  }

  void drop(json::Value value) { rename(value, ""); }

  /// What a reference leads into must stay where it is.
  void rename(json::Value value, std::string_view keyword) {
    const auto is_inside = [&](json::Value target) {
      return std::less_equal()(value.node(), target.node()) &&
             std::less()(target.node(), value.node() + value.node()->extent());
    };
    if (std::ranges::none_of(targets_, is_inside)) edits_.emplace(value.node(), keyword);
  }

  const schema::Program& program_;
  std::vector<json::Value> targets_;
  /// The new name of a member, by its value. An empty one removes the member or the item.
  std::unordered_map<const json::detail::Node*, std::string_view> edits_;
};

}  // namespace

Schema part_schema(const Schema& whole) {
  const Relaxer relaxer(whole.program());
  if (!relaxer.has_edits()) return whole;
  return whole.program().rewritten([&](json::Value document) {
    std::string text;
    json::Writer out(text);
    relaxer.write(out, document);
    return text;
  });
}

diagnosis::Options part_options(diagnosis::Options whole) {
  whole.arbiter = nullptr;
  whole.is_part = true;
  return whole;
}

std::string part_instructions(std::size_t index, std::size_t count) {
  return "The source is too long to show at once. This is part " + std::to_string(index + 1) +
         " of " + std::to_string(count) +
         ", and the other parts are read separately. Report only what this part shows. Write null "
         "for a field that it does not settle, a choice or a true or false included, and an empty "
         "list where it has no items. List every item in the order of the text, and a row that "
         "stands twice, twice. Leave out a row or short item that is cut off at the start or the "
         "end, since another part has it whole. Of a long item that is cut off, such as a section, "
         "give what you see, and null for the rest.";
}

}  // namespace holdform::parts
