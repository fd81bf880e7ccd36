#include "files/schema_loader.hpp"

#include <algorithm>
#include <map>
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
std::optional<fs::path> find_beside(const fs::path& schema_file, std::string_view id,
                                    std::string_view uri) {
  fs::path file = path_of(uri);
  if (origin_of(uri) != file_origin) {
    if (origin_of(id).empty() || origin_of(id) != origin_of(uri)) return std::nullopt;
    file = schema_file.parent_path() / file.lexically_relative(path_of(id).parent_path());
  }
  std::error_code unreachable;
  if (!fs::is_regular_file(file, unreachable)) return std::nullopt;
  return file;
}

}  // namespace

SchemaLoader::SchemaLoader(SchemaOptions options, std::vector<ReferenceFolder> folders,
                           YamlReader read_yaml)
    : options_(std::move(options)), folders_(std::move(folders)), read_yaml_(read_yaml) {
  for (const ReferenceFolder& served : folders_) {
    if (!fs::is_directory(served.folder)) throw FileError(served.folder, "no such folder");
  }
  std::stable_sort(folders_.begin(), folders_.end(), [](const auto& left, const auto& right) {
    return left.uri_prefix.size() > right.uri_prefix.size();
  });
}

Schema SchemaLoader::load(const fs::path& path) {
  const SchemaFile file = read(path);
  return compile(path, file.json(), &file);
}

Schema SchemaLoader::load(const fs::path& path, std::string_view text) {
  return compile(path, text, nullptr);
}

Schema SchemaLoader::compile(const fs::path& path, std::string_view text, const SchemaFile* file) {
  const SchemaPlace chosen(path);
  const fs::path place =
      fs::weakly_canonical(fs::absolute(chosen.file).parent_path()) / chosen.file.filename();
  SchemaOptions options = options_;
  options.name = chosen.file.string();
  // A part of a file has another address than the file, to which it may refer.
  options.base_uri = file_uri(place) + (chosen.pointer.empty() ? "" : "%23");

  bool is_open_api = file != nullptr && file->is_open_api();
  std::map<std::string, SchemaFile> referred;
  const auto take = [&](const std::string& uri, const fs::path& found) {
    const SchemaFile& taken = referred.emplace(uri, read(found, is_open_api)).first->second;
    is_open_api = taken.is_open_api();
    return taken.json();
  };
  options.resolve = [&](const std::string& uri) -> std::optional<std::string> {
    for (const ReferenceFolder& served : folders_) {
      if (const auto found = find_in(served, uri)) return take(uri, *found);
    }
    if (options_.resolve) {
      if (auto found = options_.resolve(uri)) return found;
    }
    const std::string id = file != nullptr ? file->id() : declared_id(text);
    if (const auto found = find_beside(place, id, uri)) return take(uri, *found);
    return std::nullopt;
  };
  try {
    return Schema::parse(text, options);
  } catch (const SchemaError& error) {
    const auto is_about = [&](const std::string& document) {
      return std::string_view(error.what()).starts_with(document + ":");
    };
    for (const auto& [uri, other] : referred) {
      if (is_about(uri)) throw other.placed(error);
    }
    if (file != nullptr && is_about(options.name)) throw file->placed(error);
    throw;
  }
}

SchemaFile SchemaLoader::read(const fs::path& path, bool from_open_api) {
  files_read_.push_back(SchemaPlace(path).file);
  return {path, read_yaml_, from_open_api};
}

}  // namespace holdform::files

namespace holdform {

Schema load_schema(const std::filesystem::path& path, const SchemaOptions& options,
                   const std::vector<ReferenceFolder>& folders) {
  return files::SchemaLoader(options, folders).load(path);
}

}  // namespace holdform
