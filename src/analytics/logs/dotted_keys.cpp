#include "logs/dotted_keys.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "json/writer.hpp"
#include "text/ascii.hpp"

namespace holdform::logs {

namespace {

constexpr int deepest_key = 32;

struct Leaf {
  /// What is left of the key; empty once the tree has come down to the value.
  std::string_view path;
  Cursor value;

  [[nodiscard]] std::string_view step() const { return path.substr(0, path.find('.')); }
};

bool is_below(std::string_view key, std::string_view path) {
  return key.size() > path.size() + 1 && key[path.size()] == '.' && key.starts_with(path);
}

void add_leaves(const Cursor& value, const std::string& path, int depth, json::Writer& out) {
  if (value->size() == 0 || depth == deepest_key) {
    out.key(path).value(value.value());
    return;
  }
  for (const json::Member member : value->members()) {
    add_leaves(value.with(member.value), path + "." + std::string(member.name()), depth + 1, out);
  }
  std::size_t index = 0;
  for (const Cursor& item : value.items()) {
    add_leaves(item, path + "." + std::to_string(index++), depth + 1, out);
  }
}

void write_tree(std::span<Leaf> leaves, int depth, json::Writer& out) {
  // The length comes first, so that item 10 follows item 9.
  std::ranges::stable_sort(
      leaves, {}, [](const Leaf& leaf) { return std::pair(leaf.step().size(), leaf.step()); });
  if (const Leaf& first = leaves.front(); first.path.empty() || depth == deepest_key) {
    first.value->is_container() ? out.raw(first.value.written()) : out.value(first.value.value());
    return;
  }
  const bool is_list = std::ranges::all_of(
      leaves, [](const Leaf& leaf) { return std::ranges::all_of(leaf.step(), text::is_digit); });
  is_list ? out.begin_array() : out.begin_object();
  while (!leaves.empty()) {
    const std::string_view step = leaves.front().step();
    std::size_t count = 0;
    for (; count < leaves.size() && leaves[count].step() == step; ++count) {
      leaves[count].path.remove_prefix(std::min(step.size() + 1, leaves[count].path.size()));
    }
    if (!is_list) out.key(step);
    write_tree(leaves.first(count), depth + 1, out);
    leaves = leaves.subspan(count);
  }
  is_list ? out.end_array() : out.end_object();
}

}  // namespace

Cursor at_dotted(const Cursor& owner, std::string_view path, Unpacker& unpacker) {
  std::vector<Leaf> leaves;
  Cursor exact;
  for (const json::Member member : owner->members()) {
    const std::string_view key = member.name();
    if (key.empty() || path.empty() || text::to_lower(key[0]) != text::to_lower(path[0])) continue;
    const Cursor value = owner.with(member.value);
    if (json::same_name(key, path)) {
      if (value) return value;
      exact = value;
    } else if (is_below(key, path)) {
      if (!value->is_null()) leaves.push_back({key.substr(path.size() + 1), value});
    } else {
      for (auto dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
        if (!json::same_name(key, path.substr(0, dot))) continue;
        const Cursor inner = at_dotted(unpacker.open(value), path.substr(dot + 1), unpacker);
        if (inner) return inner;
      }
    }
  }
  if (leaves.empty()) return exact;
  std::string text;
  json::Writer out(text);
  write_tree(leaves, 0, out);
  return unpacker.parse(text);
}

Cursor with_keys_nested(const Cursor& value, Unpacker& unpacker) {
  const auto members = value.item(0)->members();
  const auto is_dotted = [](json::Member each) {
    return each.name().find('.') != std::string::npos;
  };
  if (std::none_of(members.begin(), members.end(), is_dotted)) return value;
  std::string text;
  json::Writer out(text);
  add_leaves(value, "tree", 0, out.begin_object());
  out.end_object();
  return at_dotted(unpacker.parse(text), "tree", unpacker);
}

}  // namespace holdform::logs
