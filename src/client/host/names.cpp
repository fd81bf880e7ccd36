#include "host/names.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include "json/writer.hpp"
#include "text/wording.hpp"

namespace holdform::host {

Draft draft_named(std::string_view word) {
  constexpr std::array<std::string_view, 5> names{"4", "6", "7", "2019-09", "2020-12"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == word) return Draft(index);
  }
  throw std::invalid_argument("the drafts are 4, 6, 7, 2019-09 and 2020-12; not " +
                              json::quoted(word));
}

const dialect::Dialect& dialect_named(std::string_view word) {
  if (const dialect::Dialect* const known = dialect::find_built_in(word)) return *known;
  std::string names;
  for (const dialect::Dialect& known : dialect::built_in_dialects()) {
    text::append_listed(names, known.name);
  }
  throw std::invalid_argument("the dialects are " + names + "; not " + json::quoted(word));
}

bool Accept::*recovery_named(std::string_view word) {
  if (word == "enum-case") return &Accept::enum_case;
  if (word == "null-as-absent") return &Accept::null_as_absent;
  if (word == "extra-fields") return &Accept::extra_fields;
  throw std::invalid_argument("accept takes enum-case, null-as-absent, extra-fields; not " +
                              json::quoted(word));
}

std::optional<json::Value> opinion_in(json::Value verdict) {
  // One that is `not_found` has no value, and dissents with its nulls.
  const auto outcome = verdict.find("outcome").value_or(json::Value()).string();
  return verdict.find(outcome == name(Outcome::not_found) ? "rejected" : "value");
}

}  // namespace holdform::host
