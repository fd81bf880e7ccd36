// People leave the quotes off a version such as 1.10 or a code such as 010. Where the schema can
// only want a string, such a scalar is the string that was written. Where it may want either, and
// the number would be spelt another way, the file is refused.
#include "yaml/reader.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "files/role.hpp"
#include "json/builder.hpp"
#include "schema/sources.hpp"
#include "yaml/scalars.hpp"
#include "yaml/tree.hpp"

namespace holdform::yaml {

namespace {

using files::Role;

/// What aliases may add to a file. Each value counts as its text and `cost_of_a_value` more.
constexpr std::size_t most_repeated = std::size_t{32} << 20;
constexpr std::size_t cost_of_a_value = 32;

enum class Wanted : std::uint8_t {
  anything,
  /// A string, even for `null`.
  name,
  string_or_null,
  /// One of the choices of a schema whose type does not settle it.
  choice,
  flag,
};

using Entry = std::pair<const Node*, const Node*>;

bool is_scalar(const Node& node) {
  return node.kind == Node::Kind::plain || node.kind == Node::Kind::string;
}

/// What the scalars of `enum` and `const` are, by the `type` beside them.
Wanted choices_of(const std::vector<Entry>& entries) {
  const auto type = std::find_if(entries.begin(), entries.end(),
                                 [](const Entry& entry) { return entry.first->text == "type"; });
  if (type == entries.end()) return Wanted::choice;
  std::set<std::string_view> names{type->second->text};
  for (const Node* const name : type->second->children) names.insert(name->text);
  if (!names.contains("string")) return Wanted::anything;
  const bool has_other =
      names.contains("integer") || names.contains("number") || names.contains("boolean");
  return has_other ? Wanted::choice : Wanted::string_or_null;
}

Wanted wanted_under(std::string_view keyword, const Node& value, Wanted choices) {
  if (keyword == "enum" || keyword == "const") return choices;
  if (text::is_one_of(keyword, {"default", "example", "examples"})) {
    return choices == Wanted::choice ? Wanted::anything : choices;
  }
  if (keyword == "type" || (keyword == "required" && !is_scalar(value))) return Wanted::name;
  if (keyword == "nullable") return Wanted::flag;
  const bool takes_text = text::is_one_of(keyword, {"title", "description", "pattern"});
  return takes_text ? Wanted::string_or_null : Wanted::anything;
}

class Converter {
 public:
  Converter(const Tree& tree, std::size_t text_bytes, json::Document& document)
      : tree_(tree), budget_(most_repeated + text_bytes * cost_of_a_value), out_(document) {}

  void write(const Node& node, Role role, Wanted wanted, std::size_t depth) {
    spend(node, depth);
    if (is_scalar(node)) return write_scalar(node, wanted);
    if (node.kind == Node::Kind::sequence) {
      out_.begin_array(node.span.begin);
      for (const Node* const item : node.children) write(*item, role, wanted, depth + 1);
    } else {
      write_members(node, role, depth + 1);
    }
    out_.end(node.span.end);
  }

 private:
  void spend(const Node& node, std::size_t depth) {
    if (depth > json::max_depth) {
      tree_.refuse(node.span, std::string(json::describe(json::Fault::too_deep)));
    }
    spent_ += cost_of_a_value + node.text.size();
    if (spent_ > budget_ || out_.size() + 2 >= json::max_values) {
      tree_.refuse(node.span, "aliases repeat this too often; use \"$ref\" in their place");
    }
  }

  void write_members(const Node& mapping, Role role, std::size_t depth) {
    const std::vector<Entry> entries = entries_of(mapping, depth);
    const Wanted choices = choices_of(entries);
    out_.begin_object(mapping.span.begin);
    for (const auto& [key, value] : entries) {
      out_.key(key->text, key->span);
      write(*value, files::role_under(role, key->text),
            role == Role::keywords ? wanted_under(key->text, *value, choices) : Wanted::anything,
            depth);
    }
  }

  /// Merged entries stand where their `<<` does, and give way to the mapping's own.
  std::vector<Entry> entries_of(const Node& mapping, std::size_t depth) {
    std::set<std::string_view> keys;
    const auto is_merge = [](const Node& key) {
      return key.kind == Node::Kind::plain && key.text == "<<";
    };
    for (std::size_t at = 0; at < mapping.children.size(); at += 2) {
      const Node& key = *mapping.children[at];
      spend(key, depth);
      if (!is_scalar(key)) tree_.refuse(key.span, "a key must be text");
      if (!is_merge(key) && !keys.insert(key.text).second) {
        tree_.refuse(key.span, "the key " + schema::cite(key.text) + " stands twice");
      }
    }
    std::vector<Entry> entries;
    for (std::size_t at = 0; at < mapping.children.size(); at += 2) {
      const Node* const value = mapping.children[at + 1];
      if (!is_merge(*mapping.children[at])) {
        entries.emplace_back(mapping.children[at], value);
        continue;
      }
      for (const Node* const merged :
           value->kind == Node::Kind::sequence ? value->children : std::vector{value}) {
        spend(*merged, depth);
        if (merged->kind != Node::Kind::mapping) {
          tree_.refuse(mapping.children[at]->span, "<< takes a mapping, or a list of them");
        }
        for (const Entry& entry : entries_of(*merged, depth + 1)) {
          spend(*entry.first, depth);
          if (keys.insert(entry.first->text).second) entries.push_back(entry);
        }
      }
    }
    return entries;
  }

  void write_scalar(const Node& node, Wanted wanted) {
    const Scalar scalar =
        node.kind == Node::Kind::plain ? read_plain(node.text) : Scalar{json::Type::string};
    if (scalar.type == json::Type::null && (wanted != Wanted::name || node.text.empty())) {
      return out_.null(node.span);
    }
    if (wanted == Wanted::flag && scalar.type != json::Type::boolean) {
      tree_.refuse(node.span, "\"nullable\" must be true or false, not " + schema::cite(node.text));
    }
    if (scalar.type == json::Type::string || wanted == Wanted::name ||
        wanted == Wanted::string_or_null) {
      return out_.string(node.text, node.span);
    }
    if (scalar.type == json::Type::boolean) return out_.boolean(scalar.json == "true", node.span);
    if (scalar.json.empty()) {
      tree_.refuse(node.span, "JSON has no number for " + schema::cite(node.text));
    }
    if (wanted == Wanted::choice && node.text.starts_with('0') && scalar.json != node.text) {
      tree_.refuse(node.span, "YAML reads " + schema::cite(node.text) + " as the number " +
                                  scalar.json + "; put it in quotes, or give the schema a type");
    }
    out_.number(scalar.json, node.span);
  }

  const Tree& tree_;
  std::size_t budget_;
  std::size_t spent_ = 0;
  json::Builder out_;
};

}  // namespace

json::Document read_schema(const std::string& name, std::string_view text) {
  const Tree tree(name, text);
  json::Document document;
  Converter(tree, text.size(), document).write(tree.root(), Role::keywords, Wanted::anything, 0);
  return document;
}

}  // namespace holdform::yaml
