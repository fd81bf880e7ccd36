#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

#include "json/pointer.hpp"

namespace holdform::diagnosis {

/// Follows many pointers under one root, reading each container once.
class PlaceFinder {
 public:
  /// How far a pointer leads, and what is left of it.
  struct Reached {
    json::Member member;
    std::string_view rest;
  };

  explicit PlaceFinder(json::Value root) : root_(root) {}

  Reached follow(std::string_view pointer) {
    json::Member reached{root_, root_};
    while (!pointer.empty()) {
      const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
      const auto& children = children_of(reached.value);
      const auto child = children.find(json::unescape_token(pointer.substr(1, end - 1)));
      if (child == children.end()) break;
      reached = child->second;
      pointer.remove_prefix(end);
    }
    return {reached, pointer};
  }

 private:
  using Table = std::unordered_map<std::string, json::Member>;

  const Table& children_of(json::Value parent) {
    const auto [entry, is_new] = tables_.try_emplace(parent.node());
    Table& table = entry->second;
    if (!is_new) return table;
    for (const json::Member member : parent.members()) table.emplace(member.name(), member);
    for (const json::Value item : parent.items()) {
      table.emplace(std::to_string(table.size()), json::Member{item, item});
    }
    return table;
  }

  json::Value root_;
  std::unordered_map<const json::detail::Node*, Table> tables_;
};

}  // namespace holdform::diagnosis
