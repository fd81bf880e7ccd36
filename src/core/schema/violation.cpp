#include "schema/violation.hpp"

#include "json/number.hpp"

namespace holdform::schema {

namespace {

bool is_whole(json::Value number) {
  using json::detail::Node;
  const std::uint32_t bits = number.node()->bits;
  if ((bits & Node::plain) != 0) return true;
  const std::string_view digits = number.digits();
  if ((bits & Node::without_exponent) != 0 && digits.back() != '0') return false;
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
