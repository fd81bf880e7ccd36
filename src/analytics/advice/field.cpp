#include "advice/field.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "schema/program.hpp"

namespace holdform::advice {
namespace {

/// A recursive schema has paths without end.
constexpr std::ptrdiff_t deepest_field = 8;
constexpr std::ptrdiff_t deep_field_tail = 2;

}  // namespace

std::string schema_field(const Schema& schema, std::string_view path, Category category) {
  auto depth = std::count(path.begin(), path.end(), '/');
  const auto kept = depth > deepest_field ? deep_field_tail : depth;
  std::string field = kept < depth ? "/**" : "";
  for (; !path.empty(); --depth) {
    const std::string_view step = path.substr(0, path.find('/', 1));
    path.remove_prefix(step.size());
    if (depth > kept) continue;
    // An extra key is the model's own even if another object of the schema declares it.
    const bool named = !(path.empty() && category == Category::extra_field) &&
                       schema.program().declares(json::unescape_token(step.substr(1)));
    field += named ? step : "/*";
  }
  return field;
}

}  // namespace holdform::advice
