#include "batch/row_source.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "json/writer.hpp"

namespace holdform::batch {

Source source_in(json::Value record, const std::string& field) {
  const json::Value text =
      field.starts_with('/') ? record.at(field).value_or(json::Value()) : find_field(record, field);
  if (text.is_null()) throw RecordError(fmt::format("no field \"{}\" for the source", field));
  if (!text.is_string()) throw RecordError(fmt::format("the source, \"{}\", is not text", field));
  try {
    return Source(std::string(text.string()));
  } catch (const std::invalid_argument& error) {
    throw RecordError(error.what());
  }
}

std::filesystem::path source_file_of(json::Value record, const Template& name) {
  const std::string filled = name.fill(record);
  if (filled.empty() || filled.find('\0') != std::string::npos) {
    throw RecordError(fmt::format("the source {} is no name of a file", json::quoted(filled)));
  }
  const std::filesystem::path folder = std::filesystem::path(name.opening()).parent_path();
  if (!folder.empty() && !lies_under(filled, folder)) {
    throw RecordError(fmt::format("the source {} lies outside {}, the folder that --source names",
                                  json::quoted(filled), folder.string()));
  }
  // Behind "./" the name cannot be "-", which would mean standard input.
  std::filesystem::path file = filled == "-" ? "./-" : filled;
  std::error_code absent;
  if (std::filesystem::is_other(file, absent)) {
    throw RecordError(fmt::format("the source {} is a pipe or a device", json::quoted(filled)));
  }
  return file;
}

bool lies_under(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const auto plain = [](const std::filesystem::path& path) {
    return std::filesystem::absolute(path).lexically_normal();
  };
  const std::filesystem::path way = plain(file).lexically_relative(plain(folder));
  return !way.empty() && *way.begin() != "..";
}

}  // namespace holdform::batch
