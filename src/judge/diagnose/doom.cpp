#include "diagnose/doom.hpp"

namespace holdform::diagnosis {

void write_doom(json::Writer& out, const Doom& doom) {
  out.begin_object().key("category").string(name(doom.category));
  out.key("offset").integer(doom.offset).key("path").string(doom.path);
  if (doom.field != doom.path) out.key("field").string(doom.field);
  if (!doom.keyword.empty()) out.key("keyword").string(doom.keyword);
  out.key("message").string(doom.message).end_object();
}

std::optional<Doom> read_doom(json::Value written) {
  const auto member = [&](std::string_view key) {
    return written.find(key).value_or(json::Value());
  };
  const auto text = [&](std::string_view key) { return std::string(member(key).string()); };
  const std::string_view category = member("category").string();
  if (category.empty()) return std::nullopt;
  for (auto index = std::size_t(Category::parse_error); index < category_count; ++index) {
    if (name(Category(index)) != category) continue;
    return Doom{Category(index), std::size_t(member("offset").to_integer().value_or(0)),
                text("path"),    text(written.find("field") ? "field" : "path"),
                text("keyword"), text("message")};
  }
  return std::nullopt;
}

}  // namespace holdform::diagnosis
