#include "cli/invocation.hpp"

#include <algorithm>
#include <filesystem>

#include "text/strings.hpp"

namespace holdform::cli {

namespace {

bool is_about_output(std::string_view option) {
  return text::is_one_of(option, {"--html", "--suggest", "--verdicts", "--json", "--csv", "--all",
                                  "--threads"}) ||
         option.ends_with("-above") || option.ends_with("-below");
}

bool can_be_read_again(const std::string& path) {
  // "/dev/stdin" may stand for a file, but only in this process.
  return path != "-" && !path.starts_with("/dev/") && !std::filesystem::is_fifo(path);
}

/// `--suggest` replaces no other schema, and the one in use may itself be an advised one.
std::string unused_name(const std::string& ending) {
  std::string name = "advised" + ending;
  for (int number = 2; std::filesystem::exists(name); ++number) {
    name = "advised-" + std::to_string(number) + ending;
  }
  return name;
}

}  // namespace

std::optional<statistics::Invocation> invocation_of(const std::vector<Given>& given,
                                                    const logs::SchemaSet& schemas,
                                                    const statistics::Report& report) {
  const auto has = [&](std::string_view option) {
    return std::ranges::find(given, option, &Given::name) != given.end();
  };
  if (has("--redact") && has("--where")) return std::nullopt;

  statistics::Invocation invocation;
  std::vector<std::string>& words = invocation.arguments;
  for (const auto& [name, value] : given) {
    if (is_about_output(name)) continue;
    if (!value) {
      words.push_back(name);
      continue;
    }
    if (text::is_one_of(name, {"LOG", "--schema", "--expected"}) && !can_be_read_again(*value)) {
      return std::nullopt;
    }
    const bool looks_like_option = value->starts_with('-');
    if (name == "LOG") {
      words.push_back((looks_like_option ? "./" : "") + *value);
    } else if (looks_like_option) {
      words.push_back(name + "=" + *value);
    } else {
      words.insert(words.end(), {name, *value});
    }
    if (name == "--schema") invocation.schema = *value;
  }
  if (schemas.is_from_requests()) {
    if (!report.logged_schemas.empty()) invocation.advised = unused_name("");
    return invocation;
  }
  if (schemas.is_folder()) invocation.schema = schemas.members().begin()->second.file.string();
  invocation.advised = unused_name(schemas.is_folder() ? "" : ".json");
  return invocation;
}

}  // namespace holdform::cli
