#include "logs/schema_set.hpp"

#include <fmt/core.h>

#include <utility>

#include "files/input.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

SchemaSet::SchemaSet(std::filesystem::path path, files::SchemaLoader loader)
    : path_(std::move(path)),
      is_folder_(std::filesystem::is_directory(path_)),
      loader_(std::move(loader)) {
  if (!is_folder_) members_.emplace("", Member{loader_.load(path_), path_});
}

SchemaSet::SchemaSet(Members members)
    : is_folder_(!members.contains("")), loader_({}, {}), members_(std::move(members)) {}

SchemaSet::SchemaSet(SchemaOptions options) : is_folder_(true), loader_(std::move(options), {}) {}

std::vector<std::filesystem::path> SchemaSet::files_read() const {
  if (!path_.empty()) return loader_.files_read();
  std::vector<std::filesystem::path> read;
  read.reserve(members_.size());
  for (const auto& entry : members_) read.push_back(entry.second.file);
  return read;
}

std::variant<const SchemaSet::Member*, std::string> SchemaSet::find(std::string_view name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = members_.find(name); known != members_.end()) return &known->second;
  if (name.empty()) return "no \"schema\" name, which a folder of schemas needs";
  if (path_.empty()) {
    return fmt::format("unknown schema: none is named {}", text::first_code_points(name, 80));
  }

  for (const char* const extension : {".json", ".yaml", ".yml", ".jsonc"}) {
    if (const auto file = files::file_inside(path_, std::string(name) + extension)) {
      return &members_.emplace(name, Member{loader_.load(*file), *file}).first->second;
    }
  }
  return fmt::format("unknown schema: no file {}.json inside {}", text::first_code_points(name, 80),
                     path_.string());
}

}  // namespace holdform::logs
