#include "files/schema_loader.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "files/input.hpp"
#include "schema/uri.hpp"

namespace holdform::files {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view file_origin = "file://";

std::string file_uri(const fs::path& path) {
  constexpr std::string_view unreserved =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string uri(file_origin);
  for (const char letter : path.string()) {
    const auto byte = static_cast<unsigned char>(letter);
    if (unreserved.find(letter) != std::string_view::npos) {
      uri += letter;
    } else {
      uri += {'%', hex[byte / 16], hex[byte % 16]};
    }
  }
  return uri;
}

/// "https://host" of "https://host/a/b"; empty for a URI without an authority.
std::string_view origin_of(std::string_view uri) {
  const std::size_t slashes = uri.find("://");
  if (slashes == std::string_view::npos) return {};
  return uri.substr(0, uri.find_first_of("/#", slashes + 3));
}

fs::path path_of(std::string_view uri) {
  uri.remove_prefix(origin_of(uri).size());
  return fs::path("/") / schema::percent_decode(schema::split_fragment(uri).address);
}

std::string declared_id(std::string_view schema_text) {
  const auto document = json::Document::parse(schema_text);
  const json::Value root = document.root();
  return std::string(root.find("$id").value_or(root.find("id").value_or(json::Value())).string());
}

std::optional<fs::path> find_in(const ReferenceFolder& served, std::string_view uri) {
  if (!uri.starts_with(served.uri_prefix)) return std::nullopt;
  uri.remove_prefix(served.uri_prefix.size());
  if (uri.starts_with('/')) uri.remove_prefix(1);
  return file_inside(served.folder, schema::percent_decode(uri));
}

/// A relative reference arrives resolved against the file's URI or, if the schema has one,
/// against its `$id`. Either way it is looked for at the same place relative to the file.
std::optional<fs::path> find_beside(const fs::path& schema_file, std::string_view schema_text,
                                    std::string_view uri) {
  fs::path file = path_of(uri);
  if (origin_of(uri) != file_origin) {
    const std::string id = declared_id(schema_text);
    if (origin_of(id).empty() || origin_of(id) != origin_of(uri)) return std::nullopt;
    file = schema_file.parent_path() / file.lexically_relative(path_of(id).parent_path());
  }
  std::error_code unreachable;
  if (!fs::is_regular_file(file, unreachable)) return std::nullopt;
  return file;
}

}  // namespace

SchemaLoader::SchemaLoader(SchemaOptions options, std::vector<ReferenceFolder> folders)
    : options_(std::move(options)), folders_(std::move(folders)) {
  for (const ReferenceFolder& served : folders_) {
    if (!fs::is_directory(served.folder)) throw FileError(served.folder, "no such folder");
  }
  std::stable_sort(folders_.begin(), folders_.end(), [](const auto& left, const auto& right) {
    return left.uri_prefix.size() > right.uri_prefix.size();
  });
}

Schema SchemaLoader::load(const fs::path& path) {
  return load(path, read(path));
}

Schema SchemaLoader::load(const fs::path& path, std::string_view text) {
  const fs::path place = fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename();
  SchemaOptions options = options_;
  options.name = path.string();
  options.base_uri = file_uri(place);
  options.resolve = [&](const std::string& uri) -> std::optional<std::string> {
    for (const ReferenceFolder& served : folders_) {
      if (const auto file = find_in(served, uri)) return read(*file);
    }
    if (options_.resolve) {
      if (auto found = options_.resolve(uri)) return found;
    }
    if (const auto file = find_beside(place, text, uri)) return read(*file);
    return std::nullopt;
  };
  return Schema::parse(text, options);
}

std::string SchemaLoader::read(const fs::path& path) {
  files_read_.push_back(path);
  return Input(path).read_text(json::max_bytes);
}

}  // namespace holdform::files

namespace holdform {

Schema load_schema(const std::filesystem::path& path, const SchemaOptions& options,
                   const std::vector<ReferenceFolder>& folders) {
  return files::SchemaLoader(options, folders).load(path);
}

}  // namespace holdform
