// JSON text that recovery reads exactly as a plain parser does. A line break before "abla" is
// spelt \u000a in it, so that nobody can take it for \nabla.
//
// This is also how a value that a provider or an SDK has already parsed is kept from being read
// again. The promise travels in the text, so it holds in a journal and in every binding.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// Whether recovery may read any escape in this legal JSON in another way. Never wrongly false.
[[nodiscard]] bool has_doubtful_escape(std::string_view json_text);

/// The same legal JSON, with each such escape spelt out.
[[nodiscard]] std::string with_doubts_spelt_out(std::string_view json_text);

/// Whether the control character at `text[index]` would be such an escape. It is a json::SpellOut.
[[nodiscard]] bool would_be_doubted(std::string_view text, std::size_t index);

[[nodiscard]] std::string unambiguous_text(json::Value value, int indent = 0);

}  // namespace holdform::recover
