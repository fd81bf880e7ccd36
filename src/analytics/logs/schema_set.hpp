#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "files/schema_loader.hpp"

namespace holdform::logs {

/// The schemas of a log: one file for every record, or a folder in which each record names its
/// own. A schema that cannot be used throws when it is needed.
class SchemaSet {
 public:
  struct Member {
    Schema schema;
    std::filesystem::path file;
    /// Set if the schema stands for a class that has the last word.
    std::function<std::unique_ptr<diagnosis::Arbiter>()> make_arbiter;

    /// Null if the schema itself decides.
    [[nodiscard]] std::unique_ptr<diagnosis::Arbiter> arbiter() const {
      return make_arbiter ? make_arbiter() : nullptr;
    }
  };
  using Members = std::map<std::string, Member, std::less<>>;

  SchemaSet(std::filesystem::path path, files::SchemaLoader loader);
  /// One with the empty name serves every record. Otherwise they count as a folder.
  explicit SchemaSet(Members members);
  /// Holds none: each call's logged request has its schema, to be compiled with `options`.
  explicit SchemaSet(SchemaOptions options);

  [[nodiscard]] bool is_from_requests() const { return path_.empty() && members_.empty(); }
  [[nodiscard]] const SchemaOptions& options() const { return loader_.options(); }
  [[nodiscard]] bool is_folder() const { return is_folder_; }
  /// The schema of that name, which lives as long as this set, or why there is none. The schema
  /// of a single file has the empty name. Threads may call this at once.
  [[nodiscard]] std::variant<const Member*, std::string> find(std::string_view name);

  /// Those that were asked for.
  [[nodiscard]] const Members& members() const { return members_; }
  [[nodiscard]] std::vector<std::filesystem::path> files_read() const;

 private:
  std::filesystem::path path_;
  bool is_folder_;
  std::mutex mutex_;
  files::SchemaLoader loader_;
  Members members_;
};

}  // namespace holdform::logs
