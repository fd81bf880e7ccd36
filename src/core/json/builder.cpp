#include "json/builder.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace holdform::json {

using detail::Node;

namespace {

constexpr std::uint32_t bits_of(Type type, bool plain = false) {
  return 1U << Node::extent_shift | std::uint32_t(type) | (plain ? Node::plain : 0);
}

bool is_all_ascii(std::string_view text) {
  unsigned char all = 0;
  for (const char byte : text) all |= static_cast<unsigned char>(byte);
  return all < 0x80;
}

/// Moves the value at `from` down to `to` without the flagged members, and returns its new end.
std::size_t compact(Node* nodes, std::size_t from, std::size_t to, const std::vector<bool>& keys) {
  Node node = nodes[from];
  const std::size_t end = from + node.extent();
  std::size_t next = to + 1;
  for (std::size_t child = from + 1; child < end;) {
    if (keys[child]) {
      child += 1 + nodes[child + 1].extent();
      --node.size;
    } else {
      const std::size_t extent = nodes[child].extent();
      next = compact(nodes, child, next, keys);
      child += extent;
    }
  }
  node.bits -= std::uint32_t(node.extent() - (next - to)) << Node::extent_shift;
  nodes[to] = node;
  return next;
}

}  // namespace

Builder::Builder(Document& document) : document_(document) {
  document.clear();
}

Node* Builder::append(std::size_t count) {
  if (document_.size_ + count > document_.nodes_.capacity()) {
    document_.reserve_nodes(std::max<std::size_t>(document_.size_ + count, 16));
  }
  Node* const first = document_.nodes_.data.get() + document_.size_;
  document_.size_ += count;
  ++children_;
  return first;
}

const char* Builder::store(std::string_view text) {
  char* const stored = document_.allocate_text(text.size());
  std::copy(text.begin(), text.end(), stored);
  return stored;
}

void Builder::null(Span span) {
  *append(1) = {nullptr, 0, bits_of(Type::null), span};
}

void Builder::boolean(bool value, Span span) {
  *append(1) = {nullptr, value ? 1U : 0U, bits_of(Type::boolean), span};
}

void Builder::number(std::string_view digits, Span span) {
  std::uint32_t flags = Node::plain | Node::without_exponent;
  for (const char c : digits) {
    if (c == '.') flags = Node::without_exponent;
    if (c == 'e' || c == 'E') flags = 0;
  }
  *append(1) = {store(digits), std::uint32_t(digits.size()), bits_of(Type::number) | flags, span};
}

void Builder::string(std::string_view text, Span span) {
  *append(1) = {store(text), std::uint32_t(text.size()), bits_of(Type::string, is_all_ascii(text)),
                span};
}

// While a container is open, its node keeps the state of the one around it.
void Builder::open(Type type, std::uint32_t offset) {
  Node* const node = append(1);
  *node = {nullptr, children_, std::uint32_t(type), {offset, open_}};
  open_ = std::uint32_t(size() - 1);
  children_ = 0;
}

void Builder::end(std::uint32_t offset) {
  Node& node = document_.nodes_.data[open_];
  const std::uint32_t count = Type(node.bits) == Type::object ? children_ / 2 : children_;
  node.bits |= std::uint32_t(size() - open_) << Node::extent_shift;
  children_ = std::exchange(node.size, count);
  open_ = std::exchange(node.span.end, offset);
}

void Builder::borrow(Value value) {
  const std::size_t extent = value.node()->extent();
  std::memcpy(append(extent), value.node(), extent * sizeof(Node));
}

void Builder::borrow(Value value, Span span) {
  const std::size_t first = size();
  borrow(value);
  for (Node& node : std::span(document_.nodes_.data.get() + first, size() - first)) {
    node.span = span;
  }
}

void Builder::copy(Value value) {
  const std::size_t first = size();
  borrow(value);
  for (Node& node : std::span(document_.nodes_.data.get() + first, size() - first)) {
    if (node.text != nullptr) node.text = store({node.text, node.size});
  }
}

void Builder::rewind(Mark mark) {
  document_.size_ = mark.size;
  open_ = mark.open;
  children_ = mark.children;
}

void Builder::erase_members(std::size_t index, const std::vector<bool>& keys) {
  document_.size_ = index + compact(document_.nodes_.data.get() + index, 0, 0, keys);
}

}  // namespace holdform::json
