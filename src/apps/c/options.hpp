// The `options` of a function of holdform.h: a JSON object, in which null stands for the default.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::c {

/// Every method throws std::invalid_argument for what the caller got wrong.
class Options {
 public:
  using Words = std::initializer_list<std::string_view>;

  /// `text` may be null, and may hold only `names`.
  Options(const char* text, Words names);

  [[nodiscard]] bool flag(std::string_view name, bool otherwise = false) const;
  [[nodiscard]] std::size_t count(std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const;
  /// Which of `words` the option is.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view name, Words words) const;
  /// Null if it is absent.
  [[nodiscard]] json::Value of_type(std::string_view name, json::Type type) const;

 private:
  json::Document document_;
};

}  // namespace holdform::c
