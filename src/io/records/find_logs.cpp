#include <algorithm>
#include <set>

#include "files/input.hpp"
#include "json/cursor.hpp"
#include "records/log_reader.hpp"

namespace holdform::records {

namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  const std::string own = file.extension().string();
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](std::string_view one) { return json::same_name(own, one); });
}

bool is_lock_of_excel(const fs::path& file) {
  return file.filename().string().starts_with("~$");
}

/// Schemas are often kept beside their logs.
bool is_a_schema(const fs::path& file) {
  constexpr std::size_t largest = std::size_t{1} << 20;
  if (!has_extension(file, {".json"}) || fs::file_size(file) > largest) return false;
  json::Document document;
  if (document.read(files::Input(file).read_text(largest))) return false;
  const json::Value root = document.root();
  if (root.find("response")) return false;
  const std::string_view type = root.find("type").value_or(json::Value()).string();
  const auto marks = {"$schema", "$defs", "$ref", "anyOf", "oneOf", "allOf", "input_schema"};
  return type == "object" || type == "array" || type == "function" || type == "json_schema" ||
         std::any_of(marks.begin(), marks.end(), [&](auto key) { return root.find(key); });
}

std::vector<fs::path> logs_in(const fs::path& folder) {
  std::vector<fs::path> logs;
  try {
    for (fs::recursive_directory_iterator walk(folder), end; walk != end; ++walk) {
      const fs::path& path = walk->path();
      if (path.filename().string().starts_with('.') || is_lock_of_excel(path)) {
        walk.disable_recursion_pending();
      } else if (is_named_like_a_log(path) && walk->is_regular_file() && !is_a_schema(path)) {
        logs.push_back(path);
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw FileError(folder, "cannot read all of the folder: " + error.code().message());
  }
  if (logs.empty()) {
    throw FileError(
        folder,
        "the folder holds no log (.jsonl, .ndjson, .json, .csv, .tsv, .log, .parquet or .xlsx)");
  }
  std::sort(logs.begin(), logs.end());
  return logs;
}

}  // namespace

bool is_named_like_a_log(fs::path file) {
  if (has_extension(file, {".gz", ".zst", ".zstd"})) file = file.stem();
  std::string name = file.filename().string();
  name.erase(name.find_last_not_of("0123456789.-_") + 1);
  return has_extension(name,
                       {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".log", ".parquet", ".xlsx"});
}

std::vector<fs::path> find_logs(const std::vector<fs::path>& paths) {
  std::vector<fs::path> logs;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    files::require_readable(path);
    const bool is_folder = path != "-" && fs::is_directory(path);
    for (const fs::path& log : is_folder ? logs_in(path) : std::vector{path}) {
      files::require_readable(log);
      const bool is_file = log != "-" && fs::is_regular_file(log);
      if (seen.insert(is_file ? fs::canonical(log) : log).second) logs.push_back(log);
    }
  }
  return logs;
}

}  // namespace holdform::records
