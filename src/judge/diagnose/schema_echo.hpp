#pragma once

#include "holdform/json.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

/// Whether `value` is the schema sent back, bare or with the answer written into it. A value that
/// `validates` must show more, since its fields may be named like keywords by chance.
[[nodiscard]] bool is_echo(const schema::Program& program, json::Value value, bool validates);

}  // namespace holdform::diagnosis
