#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::json {

/// Fills a Document, value by value. Its root may be read once every container is closed.
/// Throws std::length_error past `max_values`.
class Builder {
 public:
  /// Empties `document` and reuses its memory.
  explicit Builder(Document& document);

  void null(Span span = {});
  void boolean(bool value, Span span = {});
  /// `digits` must be a JSON number.
  void number(std::string_view digits, Span span = {});
  void string(std::string_view text, Span span = {});
  void key(std::string_view name, Span span = {}) { string(name, span); }
  void begin_array(std::uint32_t offset = 0) { open(Type::array, offset); }
  void begin_object(std::uint32_t offset = 0) { open(Type::object, offset); }
  void end(std::uint32_t offset = 0);

  /// Adds a value (or a key) of another document, which may then die.
  void copy(Value value);
  /// Adds a value (or a key) without its text, so its document must outlive this one.
  void borrow(Value value);
  /// Like borrow, with every part of the value placed at `span`.
  void borrow(Value value, Span span);

  /// Values and keys so far.
  [[nodiscard]] std::size_t size() const { return document_.size_; }
  /// The value that was added when size() was `index`. It dies with the next addition.
  [[nodiscard]] Value at(std::size_t index) const {
    return Value(document_.nodes_.data.get() + index);
  }

  struct Mark {
    std::size_t size;
    std::uint32_t open;
    std::uint32_t children;
  };
  [[nodiscard]] Mark mark() const { return {size(), open_, children_}; }
  /// Forgets all that was added since `mark`, whose container must still be open.
  void rewind(Mark mark);
  /// Takes members out of the last value, which begins at `index`. `keys` has a flag for each of
  /// its values and keys, which is set for the key of each member to go.
  void erase_members(std::size_t index, const std::vector<bool>& keys);

 private:
  detail::Node* append(std::size_t count);
  const char* store(std::string_view text);
  void open(Type type, std::uint32_t offset);

  Document& document_;
  std::uint32_t open_ = 0;      // Index of the innermost open container.
  std::uint32_t children_ = 0;  // Its keys and values so far.
};

}  // namespace holdform::json
