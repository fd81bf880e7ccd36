#include "provider/part_reader.hpp"

#include <algorithm>

#include "json/writer.hpp"
#include "provider/providers.hpp"

namespace holdform::provider {

namespace {

using json::Cursor;

bool is_among(std::string_view field, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return json::same_name(field, name); });
}

/// No model reads these, in any API.
bool only_describes(std::string_view field) {
  return is_among(field, {"type", "id", "index", "status", "model", "usage", "stop_reason",
                          "stop_sequence", "stop_details", "annotations", "logprobs", "parsed",
                          "parsed_output", "parsed_arguments", "caller"});
}

Part with_kind(Part file, const MessagePlace& place) {
  if (file.media_type == pdf_type) {
    file.kind = Part::Kind::pdf;
  } else if (file.media_type.starts_with("image/")) {
    file.kind = Part::Kind::image;
  } else if (file.url.empty() || !file.media_type.empty()) {
    place.refuse("a file must be an image or a PDF");
  }
  return file;
}

Part file_of_bytes(std::string_view media_type, std::string_view base64,
                   const MessagePlace& place) {
  if (base64.empty()) place.refuse("a file must be given by its bytes in base64, or by a URL");
  Part file{.data = std::string(base64), .media_type = std::string(media_type)};
  // Google's SDK writes the alphabet that is safe in URLs, which the other APIs refuse.
  std::ranges::replace(file.data, '-', '+');
  std::ranges::replace(file.data, '_', '/');
  return with_kind(std::move(file), place);
}

Part file_at(Part::Kind kind, std::string_view source, const MessagePlace& place) {
  constexpr std::string_view scheme = "data:";
  constexpr std::string_view mark = ";base64,";
  const std::size_t end = source.find(mark);
  if (source.starts_with(scheme) && end != std::string_view::npos) {
    return file_of_bytes(source.substr(scheme.size(), source.find(';') - scheme.size()),
                         source.substr(end + mark.size()), place);
  }
  if (source.find("://") == std::string_view::npos) {
    place.refuse("a file must be a URL, or \"data:TYPE;base64,...\"");
  }
  return {.kind = kind,
          .url = std::string(source),
          .media_type = std::string(kind == Part::Kind::pdf ? pdf_type : "")};
}

Part read_anthropic_file(const Cursor& block, MessagePlace& place) {
  place.note_other_fields(block, {"source", "title", "cache_control"});
  const Cursor source = block["source"];
  const std::string title(block["title"].text());
  if (source["type"].text() == "text") {
    return {.data = (title.empty() ? "" : title + "\n\n").append(source["data"].text())};
  }
  const Part::Kind kind = block["type"].text() == "image" ? Part::Kind::image : Part::Kind::pdf;
  Part file = source["url"]
                  ? file_at(kind, source["url"].text(), place)
                  : file_of_bytes(source["media_type"].text(), source["data"].text(), place);
  file.file_name = title;
  return file;
}

/// OpenAI's and Anthropic's parts name their type.
std::optional<Part> read_typed_part(const Cursor& block, MessagePlace& place) {
  const std::string_view type = block["type"].text();
  const Cursor words = block[type == "refusal" ? "refusal" : "text"];
  if ((type.ends_with("text") || type == "refusal") && words->is_string()) {
    place.note_other_fields(block, {"text", "refusal", "cache_control"});
    return Part{.data = std::string(words.text())};
  }
  if (type == "image_url" || type == "input_image") {
    place.note_other_fields(block, {"image_url", "detail", "cache_control"});
    const Cursor image = block["image_url"];
    place.note_other_fields(image, {"url", "detail"});
    Part part = file_at(Part::Kind::image, image["url"].otherwise(image).text(), place);
    part.detail = image["detail"].otherwise(block["detail"]).text();
    return part;
  }
  if (type == "file" || type == "input_file") {
    const Cursor file = block["file"].otherwise(block);
    for (const Cursor& object : {block, file}) {
      place.note_other_fields(object,
                              {"file", "file_data", "file_url", "filename", "cache_control"});
    }
    Part part =
        file_at(Part::Kind::pdf, file["file_data"].otherwise(file["file_url"]).text(), place);
    part.file_name = file["filename"].text();
    return part;
  }
  if (type == "image" || type == "document") return read_anthropic_file(block, place);
  return std::nullopt;
}

/// Those of Gemini and Converse have one field, which is named after it.
std::optional<Part> read_untyped_part(const Cursor& block, MessagePlace& place) {
  std::optional<Part> part;
  if (block["text"]->is_string()) {
    part = {.data = std::string(block["text"].text())};
  } else if (block["json"].exists()) {
    part = json_part(block["json"].value());
  } else if (const Cursor blob = block["inlineData"]) {
    part = file_of_bytes(blob["mimeType"].text(), blob["data"].text(), place);
  } else if (const Cursor link = block["fileData"]) {
    if (!link["mimeType"]) place.refuse("fileData needs a mimeType");
    part = file_at(Part::Kind::image, link["fileUri"].text(), place);
    part->media_type = link["mimeType"].text();
    part = with_kind(*std::move(part), place);
  } else if (const Cursor file = block["image"].otherwise(block["document"])) {
    const std::string_view family = block["image"] ? "image/" : "application/";
    part = file_of_bytes(std::string(family).append(file["format"].text()),
                         file["source"]["bytes"].text(), place);
    part->file_name = file["name"].text();
  }
  if (!part) return part;
  place.note_other_fields(block, {"text", "json", "inlineData", "fileData", "image", "document",
                                  "thoughtSignature", "cache_control"});
  return part;
}

}  // namespace

void MessagePlace::refuse(const std::string& problem) const {
  throw ConfigError("message " + std::to_string(number) + ": " + problem);
}

void MessagePlace::note_other_fields(const Cursor& object,
                                     std::initializer_list<std::string_view> read) {
  for (const json::Member field : object->members()) {
    const Cursor value = object.with(field.value);
    const bool is_set = value->is_container() ? value->size() > 0 : bool(value);
    if (is_set && !is_among(field.name(), read) && !only_describes(field.name())) {
      unread_fields.emplace_back(field.name());
    }
  }
}

std::string MessagePlace::cache_mark_of(const Cursor& object) const {
  const Cursor mark = object["cache_control"];
  if (!mark) return "";
  if (!mark->is_object()) refuse(R"(cache_control must be an object, as {"type": "ephemeral"} is)");
  return json::to_string(mark.value());
}

std::optional<Part> read_part(const Cursor& block, MessagePlace& place) {
  if (block->is_string()) return Part{.data = std::string(block.text())};
  std::optional<Part> part =
      block["type"] ? read_typed_part(block, place) : read_untyped_part(block, place);
  if (part) part->cache_control = place.cache_mark_of(block);
  return part;
}

Part json_part(json::Value value) {
  return {.data = json::to_string(value), .media_type = std::string(json_type)};
}

}  // namespace holdform::provider
