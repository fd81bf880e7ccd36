#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace holdform::logs {

/// The member in which `json_of_repr` keeps the name of an object's class.
inline constexpr std::string_view class_key = "__class__";

/// Whether `text` opens as `Name(key=` or `key=` does. If so, that key.
[[nodiscard]] std::optional<std::string_view> first_keyword_of_repr(std::string_view text);

/// Rewrites what Python's repr() or str() made of a dict, a list or an SDK's object. Unlike
/// recovery it guesses nothing: text that is cut off or is no such thing gives nothing.
[[nodiscard]] std::optional<std::string> json_of_repr(std::string_view text);

}  // namespace holdform::logs
