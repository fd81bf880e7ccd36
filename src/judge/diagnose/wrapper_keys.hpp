// Whether the one key of an object only wraps its value. Dropping a key that says something would
// change the answer: under a schema that asks "Is the text safe?", {"unsafe": true} is not `true`.
//
// The schema's title is always a wrapper. Other keys are not if the schema declares them, or if
// they name a failure, an example or what is left out. For the rest, the less that the inner value
// shows of what it is, the more is asked of the key:
//
//   a map                         No key will do, as it could be one of the map's.
//   an object with named fields   Any key will do, unless it could be the value of a field, or
//                                 its name in another letter case.
//   a list or a scalar            The key must be empty of meaning, as "result" is, or be a word of
//                                 the schema's description. Where the schema says nothing of a
//                                 list, or lists the choices, any plain word will do.
#pragma once

#include <string_view>

#include "holdform/json.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

class Restorer;

/// As far as the key alone shows it, which is all that a stream has. `restorer` may be null.
[[nodiscard]] bool may_be_wrapper_key(const schema::Program& program, const Restorer* restorer,
                                      std::string_view key);

/// The rest of the rule, for such a key. `inner` is its value, which passes the schema.
[[nodiscard]] bool only_wraps(const schema::Program& program, std::string_view key,
                              json::Value inner);

}  // namespace holdform::diagnosis
