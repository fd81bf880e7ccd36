#include "cli/schema_source.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "cli/command.hpp"
#include "text/ascii.hpp"

namespace holdform::cli {

namespace {

Importer& process_importer() {
  static Importer importer;
  return importer;
}

bool is_dotted_name(std::string_view text) {
  const auto belongs = [](unsigned char byte) {
    return text::is_alnum(char(byte)) || byte == '_' || byte == '.' || byte >= 0x80;
  };
  return !text.empty() && !text.ends_with(".json") &&
         std::all_of(text.begin(), text.end(), belongs);
}

}  // namespace

void set_importer(Importer importer) {
  process_importer() = std::move(importer);
}

bool names_a_class(const std::string& argument) {
  const std::size_t colon = argument.rfind(':');
  if (colon == std::string::npos) return false;
  const std::string module = argument.substr(0, colon);
  std::error_code no_such_name;
  return (is_dotted_name(module) || module.ends_with(".py")) &&
         is_dotted_name(argument.substr(colon + 1)) &&
         !std::filesystem::exists(argument, no_such_name);
}

ImportedClass import_class(const std::string& reference) {
  if (process_importer()) return process_importer()(reference);
  throw UsageError(reference +
                   ": no such file. To name a Python class, run the holdform command that the "
                   "Python package installs; this one was built without Python");
}

std::string schema_name(const std::string& argument) {
  if (names_a_class(argument)) return argument.substr(argument.find_last_of(":.") + 1);
  return argument == "-" ? "" : std::filesystem::path(argument).stem().string();
}

logs::SchemaSet::Member open_schema(const std::string& argument, files::SchemaLoader& loader) {
  if (!names_a_class(argument)) return {loader.load(argument), argument};
  ImportedClass imported = import_class(argument);
  return {loader.load(argument, imported.text), std::move(imported.file),
          std::move(imported.make_arbiter)};
}

logs::SchemaSet open_schemas(const std::string& argument, files::SchemaLoader loader) {
  if (!names_a_class(argument)) return {argument, std::move(loader)};
  logs::SchemaSet::Members only;
  only.emplace("", open_schema(argument, loader));
  return logs::SchemaSet(std::move(only));
}

}  // namespace holdform::cli
