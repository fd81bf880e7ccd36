#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "files/schema_loader.hpp"

namespace holdform::io {

/// The schemas of a log: one file for every record, or a folder in which each record names its
/// own. A schema that cannot be used throws when it is needed.
class SchemaSet {
 public:
  struct Member {
    Schema schema;
    std::filesystem::path file;
  };
  using Members = std::map<std::string, Member, std::less<>>;

  SchemaSet(std::filesystem::path path, files::SchemaLoader loader);

  [[nodiscard]] bool is_folder() const { return is_folder_; }
  /// The schema of that name, which lives as long as this set, or why there is none. The schema
  /// of a single file has the empty name. Threads may call this at once.
  [[nodiscard]] std::variant<const Schema*, std::string> find(std::string_view name);

  /// Those that were asked for.
  [[nodiscard]] const Members& members() const { return members_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const {
    return loader_.files_read();
  }

 private:
  std::filesystem::path path_;
  bool is_folder_;
  std::mutex mutex_;
  files::SchemaLoader loader_;
  Members members_;
};

}  // namespace holdform::io
