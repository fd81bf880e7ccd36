// Immutable JSON values that keep their digits, their key order and their place in the text.
//
//   const auto document = holdform::json::Document::parse(R"({"total": 19.990})");
//   document.root().find("total")->digits();  // "19.990"
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace holdform {

/// Half-open byte range in a text.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend bool operator==(Span, Span) = default;
};

/// A place in a text as people count it: from 1, with columns in code points.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// Takes time in proportion to `offset`.
[[nodiscard]] Position position_in(std::string_view text, std::size_t offset);

}  // namespace holdform

namespace holdform::json {

inline constexpr std::size_t max_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_depth = 512;
/// Values and keys in one document.
inline constexpr std::size_t max_values = 16'000'000;
inline constexpr std::size_t max_exponent_digits = 15;

enum class Type : std::uint8_t { null, boolean, number, string, array, object };

[[nodiscard]] std::string_view name(Type type);

namespace detail {

/// A document is one array of these, in the order written; a member is a key node, then a value.
struct Node {
  static constexpr std::uint32_t type_mask = 7;
  static constexpr std::uint32_t plain =
      8;  // An ASCII string, or a number without point or exponent.
  static constexpr std::uint32_t without_exponent = 16;
  static constexpr unsigned extent_shift = 8;

  const char* text;
  std::uint32_t size;  // Bytes of text, children of a container, or the value of a boolean.
  std::uint32_t bits;
  Span span;

  /// Nodes in this subtree, itself included: the distance to the next sibling.
  [[nodiscard]] std::uint32_t extent() const { return bits >> extent_shift; }
};

inline constexpr Node null_node{nullptr, 0, 1U << Node::extent_shift, {}};

}  // namespace detail

template <typename Element>
class Children;
struct Member;

/// A view of one value, the size of a pointer. It lives as long as its Document.
class Value {
 public:
  /// A JSON null that belongs to no document.
  Value() = default;
  explicit Value(const detail::Node* node) : node_(node) {}

  [[nodiscard]] Type type() const { return Type(node_->bits & detail::Node::type_mask); }
  [[nodiscard]] bool is_null() const { return type() == Type::null; }
  [[nodiscard]] bool is_boolean() const { return type() == Type::boolean; }
  [[nodiscard]] bool is_number() const { return type() == Type::number; }
  [[nodiscard]] bool is_string() const { return type() == Type::string; }
  [[nodiscard]] bool is_array() const { return type() == Type::array; }
  [[nodiscard]] bool is_object() const { return type() == Type::object; }
  [[nodiscard]] bool is_container() const { return type() >= Type::array; }

  // Asked of another type, each accessor gives false, nothing or an empty range.

  [[nodiscard]] bool is_true() const { return is_boolean() && node_->size != 0; }
  /// UTF-8, except that a lone surrogate keeps its three-byte form.
  [[nodiscard]] std::string_view string() const { return text_if(Type::string); }
  /// A number exactly as it was written.
  [[nodiscard]] std::string_view digits() const { return text_if(Type::number); }
  /// The number, if it is whole and fits; 12.0 and 1e2 are whole.
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;
  /// The nearest double.
  [[nodiscard]] std::optional<double> to_double() const;

  /// Items of an array, or members of an object.
  [[nodiscard]] std::size_t size() const { return is_container() ? node_->size : 0; }
  [[nodiscard]] Children<Value> items() const;
  [[nodiscard]] Children<Member> members() const;
  /// Linear in the number of members. Of a key written twice, the last counts.
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  /// Follows a JSON Pointer such as "/lines/0/qty".
  [[nodiscard]] std::optional<Value> at(std::string_view pointer) const;

  /// Where the value stands in the text that it was read from.
  [[nodiscard]] Span span() const { return node_->span; }
  /// The value's identity within its document.
  [[nodiscard]] const detail::Node* node() const { return node_; }

 private:
  [[nodiscard]] std::string_view text_if(Type wanted) const {
    return type() == wanted ? std::string_view(node_->text, node_->size) : std::string_view();
  }

  const detail::Node* node_ = &detail::null_node;
};

struct Member {
  Value key;
  Value value;

  [[nodiscard]] std::string_view name() const { return {key.node()->text, key.node()->size}; }
};

/// The items of an array or the members of an object, in the order written.
template <typename Element>
class Children {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Element;

    Iterator() = default;
    explicit Iterator(const detail::Node* node) : node_(node) {}

    Element operator*() const {
      if constexpr (keyed) {
        return Element{Value(node_), Value(node_ + 1)};
      } else {
        return Element(node_);
      }
    }
    Iterator& operator++() {
      node_ += keyed ? 1 + node_[1].extent() : node_->extent();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    friend bool operator==(Iterator, Iterator) = default;

   private:
    const detail::Node* node_ = nullptr;
  };

  Children(const detail::Node* parent, bool present)
      : begin_(parent + 1), end_(parent + (present ? parent->extent() : 1)) {}

  [[nodiscard]] Iterator begin() const { return begin_; }
  [[nodiscard]] Iterator end() const { return end_; }

 private:
  static constexpr bool keyed = std::is_same_v<Element, Member>;

  Iterator begin_;
  Iterator end_;
};

inline Children<Value> Value::items() const {
  return {node_, is_array()};
}

inline Children<Member> Value::members() const {
  return {node_, is_object()};
}

/// Equality as JSON Schema defines it: 1.0 equals 1, and the order of keys does not count.
[[nodiscard]] bool operator==(Value left, Value right);

/// JSON text: on one line, or indented by `indent` spaces a level.
[[nodiscard]] std::string to_string(Value value, int indent = 0);

/// Why a text is not JSON.
enum class Fault : std::uint8_t {
  unexpected_end,
  expected_value,
  expected_key,
  expected_colon,
  expected_comma,
  trailing_text,
  bad_number,
  bad_escape,
  control_character,
  bad_utf8,
  // From here on the text may be JSON, but is past a limit.
  too_deep,
  too_large,
  huge_exponent,
};

[[nodiscard]] std::string_view describe(Fault fault);

struct SyntaxError {
  Fault fault;
  std::uint32_t offset;

  [[nodiscard]] bool is_limit() const { return fault >= Fault::too_deep; }
};

/// `what()` gives the line, the column and the fault.
class ParseError : public std::runtime_error {
 public:
  ParseError(SyntaxError error, std::string_view text);

  [[nodiscard]] SyntaxError error() const { return error_; }

 private:
  SyntaxError error_;
};

/// Owns a value and a copy of its text. Moving a Document keeps its Values alive.
class Document {
 public:
  /// Reads RFC 8259 JSON, or throws ParseError.
  [[nodiscard]] static Document parse(std::string_view text);
  /// A copy that outlives the value's own document.
  [[nodiscard]] static Document copy_of(Value value);

  /// Like parse, but returns the fault and reuses this document's memory. Its earlier Values
  /// die, so `text` must not be one of them.
  [[nodiscard]] std::optional<SyntaxError> read(std::string_view text);

  /// Null if nothing was read.
  [[nodiscard]] Value root() const { return size_ == 0 ? Value() : Value(nodes_.data.get()); }

  /// Whether an object that was read holds a key twice. Both members are kept.
  [[nodiscard]] bool has_duplicate_keys() const { return has_duplicate_keys_; }
  /// Whether \f, \n, \r or \t stood before a lower-case letter, as in "\frac", or \b anywhere.
  [[nodiscard]] bool has_escape_before_letter() const { return has_escape_before_letter_; }

 private:
  friend class Builder;
  friend class Parser;

  /// Memory that, unlike a vector's, is not cleared before use.
  template <typename Element>
  struct Block {
    std::unique_ptr<Element[]> data;
    std::size_t allocated = 0;

    [[nodiscard]] std::size_t capacity() const { return data ? allocated : 0; }
  };

  void clear();
  void reserve_nodes(std::size_t count);
  [[nodiscard]] char* allocate_text(std::size_t bytes);

  Block<detail::Node> nodes_;
  std::size_t size_ = 0;
  std::vector<Block<char>> text_blocks_;
  std::size_t text_used_ = 0;  // Of the last block.
  bool has_duplicate_keys_ = false;
  bool has_escape_before_letter_ = false;
};

}  // namespace holdform::json
