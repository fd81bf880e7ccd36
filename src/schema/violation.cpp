#include "schema/violation.hpp"

#include "json/number.hpp"

namespace holdform::schema {

namespace {

bool is_whole(json::Value number) {
  if ((number.node()->bits & json::detail::Node::plain) != 0) return true;
  const std::string_view digits = number.digits();
  // Most fractions show it at their end: a point, then digits of which the last is not 0.
  std::size_t run = digits.size() - 1;
  while (run > 0 && digits[run] >= '0' && digits[run] <= '9') --run;
  if (digits[run] == '.' && digits.back() != '0') return false;
  return json::Number(digits).is_integer();
}

}  // namespace

Types type_of(json::Value value) {
  switch (value.type()) {
    case json::Type::null: return types::null;
    case json::Type::boolean: return types::boolean;
    case json::Type::number: return is_whole(value) ? types::integer : types::fraction;
    case json::Type::string: return types::string;
    case json::Type::array: return types::array;
    case json::Type::object: break;
  }
  return types::object;
}

}  // namespace holdform::schema
