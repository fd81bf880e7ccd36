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

}  // namespace

std::optional<statistics::Invocation> invocation_of(const std::vector<Given>& given,
                                                    bool has_schema_folder) {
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
    if (name != "--schema") continue;
    if (!has_schema_folder) invocation.schema = *value;
    // The name must not be that of the schema itself, which may be an advised one.
    const std::string_view ending = has_schema_folder ? "" : ".json";
    std::string stem = "advised";
    for (int number = 2; std::filesystem::exists(stem + std::string(ending)); ++number) {
      stem = "advised-" + std::to_string(number);
    }
    invocation.advised = stem.append(ending);
  }
  return invocation;
}

}  // namespace holdform::cli
