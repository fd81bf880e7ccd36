#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::json {

/// Equal for values that compare equal. Linear in the size of the value.
[[nodiscard]] std::uint64_t hash(Value value);

/// Each member whose key stood earlier in `object`, paired with the first such member, in the
/// order written.
struct Repeat {
  Member first;
  Member again;
};
[[nodiscard]] std::vector<Repeat> repeated_keys(Value object);

/// A copy of `value` in which a key that was written twice has its first place and its last
/// value, as in JavaScript and Python. It borrows the text of `value`.
void keep_last_of_repeated_keys(Value value, Document& out);

}  // namespace holdform::json
