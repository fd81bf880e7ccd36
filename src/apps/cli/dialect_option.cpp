#include "cli/dialect_option.hpp"

#include <filesystem>

#include "files/input.hpp"
#include "text/wording.hpp"

namespace holdform::cli {

Option DialectOption::option(const std::string& purpose, bool required) {
  return {"--for", "DIALECT", purpose + ": " + dialect_names() + ", or a table of your own",
          &given_, required};
}

std::optional<dialect::Dialect> DialectOption::load() const {
  if (given_.empty()) return std::nullopt;
  if (const dialect::Dialect* known = dialect::find_built_in(given_)) return *known;
  if (!std::filesystem::exists(given_)) {
    throw UsageError("--for: \"" + given_ + "\" is neither a file nor one of " + dialect_names());
  }
  files::Input input(given_);
  return dialect::parse_dialect(input.read_text(json::max_bytes), input.name());
}

std::string dialect_names() {
  std::string names;
  for (const dialect::Dialect& known : dialect::built_in_dialects()) {
    text::append_listed(names, known.name);
  }
  return names;
}

}  // namespace holdform::cli
