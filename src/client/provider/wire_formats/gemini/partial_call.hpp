// Vertex AI can stream a call's arguments as single values, each with its JSON path:
//
//   {"jsonPath": "$.stops[0].city", "stringValue": "Bos", "willContinue": true}
//
// They come in the order in which the model wrote them. So the text of the arguments is written as
// they arrive, and each path says which brackets to close and to open first.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "provider/object_builder.hpp"

namespace holdform::provider {

class PartialCall {
 public:
  /// Takes the name and id of the first piece, which must then be added too.
  explicit PartialCall(const Cursor& call);

  /// False if a path cannot be read, or shows that a value was lost.
  [[nodiscard]] bool add(const Cursor& call);
  /// The "functionCall". Arguments that have not ended are a string with the text so far.
  [[nodiscard]] std::string to_json() const;

  /// A member's name, or an item's index.
  using Step = std::variant<std::string, std::size_t>;

 private:
  [[nodiscard]] bool add_value(const Cursor& value);
  [[nodiscard]] bool move_to(std::vector<Step> path);
  void close_string();
  /// Leaves `depth` brackets open.
  void close_brackets(std::size_t depth);

  ObjectBuilder members_;
  std::string arguments_;
  /// Of the last value.
  std::vector<Step> path_;
  bool is_in_string_ = false;
  bool has_ended_ = false;
};

}  // namespace holdform::provider
