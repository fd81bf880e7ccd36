// URI references (RFC 3986), as far as schemas need them.
#pragma once

#include <string>
#include <string_view>

namespace holdform::schema {

struct Reference {
  std::string_view address;
  std::string_view fragment;  // Without its "#".
};

[[nodiscard]] Reference split_fragment(std::string_view reference);
/// Neither argument has a fragment. `base` may be relative, or empty.
[[nodiscard]] std::string resolve_uri(std::string_view base, std::string_view address);
/// A "%" that begins no escape stays as it is.
[[nodiscard]] std::string percent_decode(std::string_view text);

}  // namespace holdform::schema
