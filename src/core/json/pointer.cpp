#include "json/pointer.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace holdform::json {

void append_token(std::string& pointer, std::string_view token) {
  pointer += '/';
  for (const char c : token) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c;
    }
  }
}

std::string unescape_token(std::string_view token) {
  std::string name;
  for (std::size_t at = 0; at < token.size(); ++at) {
    const std::string_view pair = token.substr(at, 2);
    const bool escape = pair == "~0" || pair == "~1";
    name += pair == "~1" ? '/' : token[at];
    if (escape) ++at;
  }
  return name;
}

std::optional<Value> value_at(Value root, std::uint32_t offset) {
  const std::span nodes(root.node(), root.node()->extent());
  const auto node = std::partition_point(nodes.begin(), nodes.end(), [&](const auto& candidate) {
    return candidate.span.begin < offset;
  });
  if (node == nodes.end() || node->span.begin != offset) return std::nullopt;
  return Value(&*node);
}

Locator::Locator(Value root) : root_(root.node()), links_(root_->extent()) {
  const auto index = [&](Value value) { return std::uint32_t(value.node() - root_); };
  for (std::uint32_t parent = 0; parent < links_.size(); ++parent) {
    const Value container(root_ + parent);
    std::uint32_t position = 0;
    for (const Value item : container.items()) links_[index(item)] = {parent, position++};
    for (const Member member : container.members()) {
      links_[index(member.key)] = links_[index(member.value)] = {parent, index(member.key)};
    }
  }
}

bool Locator::contains(Value value) const {
  const std::less<> before;
  return !before(value.node(), root_) && before(value.node(), root_ + links_.size());
}

std::string Locator::pointer(Value value, bool fold_indices) const {
  std::vector<Link> trail;
  for (auto at = std::size_t(value.node() - root_); at != 0; at = links_[at].parent) {
    trail.push_back(links_[at]);
  }
  std::string pointer;
  for (auto link = trail.rbegin(); link != trail.rend(); ++link) {
    if (Value(root_ + link->parent).is_object()) {
      append_token(pointer, Value(root_ + link->step).string());
    } else {
      append_token(pointer, fold_indices ? "*" : std::to_string(link->step));
    }
  }
  return pointer;
}

std::optional<Value> Locator::parent(Value value) const {
  if (value.node() == root_) return std::nullopt;
  return Value(root_ + links_[std::size_t(value.node() - root_)].parent);
}

}  // namespace holdform::json
