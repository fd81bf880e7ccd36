#pragma once

#include <cstdint>
#include <functional>

#include "holdform/json.hpp"

namespace holdform::json {

/// Equal for values that compare equal. Linear in the size of the value.
[[nodiscard]] std::uint64_t hash(Value value);

[[nodiscard]] bool has_repeated_key(Value object);

/// Visits each member whose key stood earlier in `object`, with the first such member. Those of
/// one name come together, in the order written.
void for_each_repeat(Value object,
                     const std::function<void(const Member& first, const Member& again)>& visit);

/// A copy of `value` in which a key that was written twice has its first place and its last
/// value, as in JavaScript and Python. It borrows the text of `value`.
void keep_last_of_repeated_keys(Value value, Document& out);

}  // namespace holdform::json
