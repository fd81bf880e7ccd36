#include "files/schema_file.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <system_error>
#include <utility>

#include "files/input.hpp"
#include "files/standard_form.hpp"
#include "files/subschema.hpp"
#include "json/comments.hpp"
#include "json/writer.hpp"
#include "schema/mistaken.hpp"
#include "schema/sources.hpp"
#include "schema/uri.hpp"
#include "text/strings.hpp"

namespace holdform::files {

namespace fs = std::filesystem;

namespace {

/// Of a text that is not JSON. A pipe has no extension, and a mapping of YAML has a colon.
bool is_yaml(const fs::path& file, std::string_view plain) {
  const std::string extension = text::lowered(file.extension().string());
  if (extension == ".yaml" || extension == ".yml") return true;
  return !extension.starts_with(".json") && text::holds(plain, ":") &&
         text::trimmed(plain).find_first_of("{[\"") != 0;
}

/// The last object or array that `pointer` reaches.
json::Value last_reached(json::Value document, std::string_view pointer) {
  while (!document.at(pointer)) pointer = pointer.substr(0, pointer.rfind('/'));
  return *document.at(pointer);
}

}  // namespace

SchemaPlace::SchemaPlace(const fs::path& path) : file(path) {
  const std::string& whole = path.native();
  std::error_code absent;
  std::size_t mark = whole.find('#');
  if (mark == std::string::npos || fs::exists(path, absent)) return;
  for (; mark != std::string::npos; mark = whole.find('#', mark + 1)) {
    const fs::path before = whole.substr(0, mark);
    if (before != "-" && (!fs::exists(before, absent) || fs::is_directory(before, absent)))
      continue;
    file = before;
    pointer = schema::percent_decode(std::string_view(whole).substr(mark + 1));
    if (!pointer.empty() && !pointer.starts_with('/')) pointer.insert(0, "/");
    return;
  }
}

std::string file_uri(const fs::path& path) {
  constexpr std::string_view unreserved =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string uri = "file://";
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

SchemaFile::SchemaFile(const fs::path& path, YamlReader read_yaml, bool from_open_api)
    : is_open_api_(from_open_api) {
  const SchemaPlace place(path);
  Input input(place.file);
  name_ = input.name();
  written_ = input.read_text(json::max_bytes);
  json_ = json::without_comments(written_);

  json::Document document;
  const bool is_json = !document.read(json_);
  if (!is_json && is_yaml(place.file, json_)) {
    if (read_yaml == nullptr) throw FileError(name_, "the C++ library reads no YAML; give JSON");
    document = read_yaml(name_, written_);
  } else if (!is_json && place.pointer.empty()) {
    return;  // Whoever compiles it says what is wrong.
  } else if (!is_json || (document.has_duplicate_keys() && !place.pointer.empty())) {
    std::deque<json::Document> documents;
    document = json::Document::copy_of(schema::Sources(documents).read(name_, json_));
  }

  const json::Value root = document.root();
  id_ = root.find("$id").value_or(root.find("id").value_or(json::Value())).string();
  is_open_api_ |= files::is_open_api(root);
  if (is_json && place.pointer.empty() && !is_open_api_) return;
  if (!place.pointer.empty()) document = chosen(root, place);
  translate(is_open_api_ ? in_standard_form(document.root()) : std::move(document));
}

json::Document SchemaFile::chosen(json::Value document, const SchemaPlace& place) const {
  if (!document.at(place.pointer)) {
    const json::Value last = last_reached(document, place.pointer);
    std::string problem = "there is nothing at " + schema::cite("#" + place.pointer);
    if (last.is_object()) problem += "; the names here are " + schema::names_in(last);
    throw SchemaError(name_, position_in(written_, last.span().begin), "", problem);
  }
  if (auto alone = standalone(document, place.pointer)) return std::move(*alone);
  const std::string reference = file_uri(place.file.filename()).substr(file_uri("").size()) + "#";
  return json::Document::parse("{\"$ref\": " + json::quoted(reference + place.pointer) + "}");
}

void SchemaFile::translate(json::Document schema) {
  json_ = json::to_string(schema.root(), 2) + "\n";
  json::Document parsed;
  if (const auto error = parsed.read(json_)) {
    throw FileError(name_, std::string(json::describe(error->fault)));
  }
  translation_ = {std::move(schema), std::move(parsed)};
}

Span SchemaFile::written_span(Span span) const {
  if (!translation_) return span;
  const json::detail::Node* const root = translation_->to.root().node();
  const std::span nodes(root, root->extent());
  const auto found = std::partition_point(nodes.begin(), nodes.end() - 1, [&](const auto& node) {
    return node.span.begin < span.begin;
  });
  const Span written = translation_->from.root().node()[found - nodes.begin()].span;
  return written.end <= written_.size() ? written : Span();
}

SchemaError SchemaFile::placed(const SchemaError& error) const {
  const auto value = translation_ ? translation_->from.root().at(error.pointer()) : std::nullopt;
  if (!value) return error;
  const std::size_t offset = std::min<std::size_t>(value->span().begin, written_.size());
  return {name_, position_in(written_, offset), error.pointer(), error.problem()};
}

}  // namespace holdform::files
