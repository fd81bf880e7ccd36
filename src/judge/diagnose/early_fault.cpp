#include "diagnose/early_fault.hpp"
#include "diagnose/categories.hpp"

namespace holdform::diagnosis {

void write_early_fault(json::Writer& out, const EarlyFault& early_fault) {
  out.begin_object().key("category").string(name(early_fault.category));
  out.key("offset").integer(early_fault.offset).key("path").string(early_fault.path);
  if (early_fault.field != early_fault.path) out.key("field").string(early_fault.field);
  if (!early_fault.keyword.empty()) out.key("keyword").string(early_fault.keyword);
  out.key("message").string(early_fault.message).end_object();
}

std::optional<EarlyFault> read_early_fault(json::Value written) {
  const auto member = [&](std::string_view key) {
    return written.find(key).value_or(json::Value());
  };
  const auto text = [&](std::string_view key) { return std::string(member(key).string()); };
  const std::string_view category = member("category").string();
  if (category.empty()) return std::nullopt;
  for (std::size_t index = 0; index < category_count; ++index) {
    if (name(Category(index)) != category || layer_of(Category(index)) < Layer::syntax) continue;
    return EarlyFault{Category(index), std::size_t(member("offset").to_integer().value_or(0)),
                      text("path"),    text(written.find("field") ? "field" : "path"),
                      text("keyword"), text("message")};
  }
  return std::nullopt;
}

}  // namespace holdform::diagnosis
