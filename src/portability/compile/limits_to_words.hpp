// A decoder that enforces "maximum": 100 turns 150 into 15, which is valid and wrong. So a limit is
// not sent as a keyword. The description says it, and the answer is judged against the original.
//
// The printer does that for a schema that it writes anew. This pass does it for one that the
// dialect takes as it is, and so changes the shape of no value and needs no restoring:
//
//   {"type": "integer", "maximum": 100}   becomes   {"type": "integer", "description": "At most
//   100."}
//
// Its result must allow all that the original does. A limit under `not` or `if` cannot simply go,
// so the whole condition becomes words, and a `oneOf` whose branches may now overlap becomes an
// `anyOf`.
#pragma once

#include <vector>

#include "compile/compilation.hpp"
#include "schema/program.hpp"

namespace holdform::compile {

/// A copy of `schema`, which is the source of `program` or was printed from it. Each subschema of
/// the source that changes is added to `changes`.
[[nodiscard]] json::Document limits_to_words(json::Value schema, const schema::Program& program,
                                             const dialect::Dialect& dialect,
                                             std::vector<Change>& changes);

}  // namespace holdform::compile
