#include "io/schema_set.hpp"

#include <fmt/core.h>

#include <utility>

#include "files/input.hpp"
#include "json/utf8.hpp"

namespace holdform::io {

SchemaSet::SchemaSet(std::filesystem::path path, files::SchemaLoader loader)
    : path_(std::move(path)), loader_(std::move(loader)) {
  if (!std::filesystem::is_directory(path_)) only_ = loader_.load(path_);
}

std::variant<const Schema*, std::string> SchemaSet::find(const Record& record) {
  if (only_) return &*only_;
  const json::Value field = record.field("schema").value_or(json::Value());
  const std::string_view name = field.is_number() ? field.digits() : field.string();
  if (name.empty()) return "no \"schema\" name, which a folder of schemas needs";
  if (const auto known = by_name_.find(name); known != by_name_.end()) return &known->second;

  const auto file = files::file_inside(path_, std::string(name) + ".json");
  if (!file) {
    return fmt::format("unknown schema: no file {}.json inside {}",
                       json::first_code_points(name, 80), path_.string());
  }
  return &by_name_.emplace(name, loader_.load(*file)).first->second;
}

}  // namespace holdform::io
