#include "io/record.hpp"

#include <fmt/core.h>
#include <strings.h>

#include "json/utf8.hpp"

namespace holdform::io {

namespace {

std::optional<json::Value> find_in_any_case(json::Value object, std::string_view key) {
  if (const auto exact = object.find(key)) return exact;
  for (const json::Member member : object.members()) {
    const std::string_view name = member.name();
    if (name.size() == key.size() && ::strncasecmp(name.data(), key.data(), key.size()) == 0) {
      return member.value;
    }
  }
  return std::nullopt;
}

std::string first_keys(json::Value object) {
  std::string keys;
  for (const json::Member member : object.members()) {
    if (keys.size() > 80) return keys + ", ...";
    if (!keys.empty()) keys += ", ";
    keys += json::first_code_points(member.name(), 40);
  }
  return keys.empty() ? "none" : keys;
}

std::string describe(json::SyntaxError error, std::string_view line) {
  if (error.fault == json::Fault::trailing_text && line[error.offset - 1] == '\r') {
    return "lines end in a bare carriage return; save the log with LF or CRLF";
  }
  return fmt::format("not a line of JSON: {} at column {}", json::describe(error.fault),
                     position_in(line, error.offset).column);
}

}  // namespace

std::optional<std::string> Record::read(const Line& line) {
  if (line.too_long) return fmt::format("the line is over {} MiB", json::max_bytes >> 20);
  if (line.text == "[" || line.text.starts_with("[{")) {
    return "this is a JSON array, not one object a line (jq -c '.[]' converts it)";
  }
  if (const auto error = document_.read(line.text)) return describe(*error, line.text);
  if (!document_.root().is_object()) {
    return fmt::format("expected an object, found {}", json::name(document_.root().type()));
  }
  const auto reason = field("finish_reason");
  finish_ = reason ? parse_finish_reason(reason->string()) : Finish::unknown;
  return read_response(line.text);
}

std::optional<std::string> Record::read_response(std::string_view line) {
  const auto response = field("response");
  if (!response) {
    return fmt::format("no \"{}\" (fields found: {})", source_of("response"),
                       first_keys(document_.root()));
  }
  if (response->is_container()) {
    response_ = line.substr(response->span().begin, response->span().end - response->span().begin);
    return std::nullopt;
  }
  // Providers send null for an answer that was filtered or never began. Without a finish reason,
  // null may as well be a call that failed, which is not the model's fault.
  if (response->is_string() || (response->is_null() && finish_ != Finish::unknown)) {
    response_ = response->string();
    return std::nullopt;
  }
  return fmt::format("expected text or an object in \"{}\", found {}", source_of("response"),
                     json::name(response->type()));
}

std::optional<json::Value> Record::field(std::string_view name) const {
  const std::string_view source = source_of(name);
  const json::Value root = document_.root();
  return source.starts_with('/') ? root.at(source) : find_in_any_case(root, source);
}

std::string_view Record::source_of(std::string_view name) const {
  const auto mapped = fields_->find(name);
  return mapped == fields_->end() ? name : mapped->second;
}

}  // namespace holdform::io
