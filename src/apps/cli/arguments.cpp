// The one file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "cli/command.hpp"

namespace holdform::cli {

namespace {

constexpr const char* overview_examples =
    "Examples:\n"
    "  holdform check --schema invoice.json answer.txt\n"
    "  holdform analyze calls.jsonl --schema invoice.json\n\n"
    "Exit status: 0 success, 1 a negative answer, 2 bad usage or unusable input,\n"
    "3 a failure of the provider or the network.";

void declare(CLI::App& parser, const Option& option) {
  if (const auto* flag = std::get_if<bool*>(&option.target)) {
    parser.add_flag(option.name, **flag, option.help);
    return;
  }
  CLI::Option* added = nullptr;
  if (const auto* single = std::get_if<std::string*>(&option.target)) {
    added = parser.add_option(option.name, **single, option.help);
  } else if (const auto* given = std::get_if<std::optional<std::string>*>(&option.target)) {
    added = parser.add_option_function<std::string>(
        option.name, [target = *given](const std::string& value) { *target = value; }, option.help);
  } else {
    added = parser.add_option(option.name, *std::get<std::vector<std::string>*>(option.target),
                              option.help);
    // Otherwise "--by model calls.jsonl" would take the log for a second field.
    if (added->nonpositional()) added->allow_extra_args(false);
  }
  added->type_name(option.value_name)->required(option.required);
  if (option.comma_separated) added->delimiter(',');
}

std::vector<Given> given_to(const CLI::App& parser) {
  std::vector<Given> given;
  for (const CLI::Option* const option : parser.get_options()) {
    const bool is_flag = option->get_expected_max() == 0;
    if (is_flag && option->count() > 0 && option->as<bool>()) given.push_back({option->get_name()});
    if (is_flag) continue;
    for (const std::string& value : option->results()) given.push_back({option->get_name(), value});
  }
  return given;
}

/// Starts every description in one column, and wraps it at 80.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(indent); }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description() + (option->get_required() ? " (required)" : "");
    for (std::size_t line = 0; text.size() - line > width;) {
      const std::size_t space = text.rfind(' ', line + width);
      if (space == std::string::npos || space < line) break;
      text[space] = '\n';
      line = space + 1;
    }
    return text;
  }

 private:
  static constexpr std::size_t indent = 24;
  static constexpr std::size_t width = 80 - indent;
};

}  // namespace

std::variant<Command*, std::string> parse_arguments(
    int argc, const char* const* argv, std::span<const std::unique_ptr<Command>> commands) {
  CLI::App app("Judges structured output from language models.", "holdform");
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag("--version", "holdform " HOLDFORM_VERSION);
  app.footer(overview_examples)->require_subcommand(0, 1);

  Command* chosen = nullptr;
  std::string help_command = "holdform --help";
  for (const auto& command : commands) {
    const Usage usage = command->usage();
    CLI::App& parser = *app.add_subcommand(usage.name, usage.summary);
    parser.footer("Examples:\n" + usage.examples);
    parser.preparse_callback([&, &self = *command, name = usage.name](std::size_t) {
      chosen = &self;
      help_command = "holdform " + name + " --help";
    });
    for (const Option& option : usage.options) declare(parser, option);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + "\n";
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + " (see " + help_command + ")");
  }
  if (chosen == nullptr) throw UsageError("no command given (see " + help_command + ")");
  chosen->given = given_to(*app.get_subcommands().front());
  return chosen;
}

}  // namespace holdform::cli
