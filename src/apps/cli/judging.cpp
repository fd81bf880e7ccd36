#include "cli/judging.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include "text/wording.hpp"
#include "yaml/reader.hpp"

namespace holdform::cli {

namespace {

template <typename Meaning>
struct Choice {
  std::string_view word;
  Meaning meaning;
};

constexpr std::array<Choice<Draft>, 5> drafts = {{{"4", Draft::draft4},
                                                  {"6", Draft::draft6},
                                                  {"7", Draft::draft7},
                                                  {"2019-09", Draft::draft2019_09},
                                                  {"2020-12", Draft::draft2020_12}}};

constexpr std::array<Choice<bool Accept::*>, 3> recoveries = {
    {{"enum-case", &Accept::enum_case},
     {"null-as-absent", &Accept::null_as_absent},
     {"extra-fields", &Accept::extra_fields}}};

constexpr std::array<Choice<Doubts>, 2> doubt_policies = {
    {{"reject", Doubts::reject}, {"warn", Doubts::warn}}};

std::string words(const auto& choices) {
  std::string list;
  for (const auto& choice : choices) text::append_listed(list, choice.word);
  return list;
}

auto choose(const auto& choices, std::string_view option, std::string_view word) {
  for (const auto& choice : choices) {
    if (choice.word == word) return choice.meaning;
  }
  throw UsageError(fmt::format("{} takes {}; not \"{}\"", option, words(choices), word));
}

}  // namespace

void SchemaReading::declare(std::vector<Option>& options, const std::string& purpose,
                            bool needs_dialect) {
  options.insert(
      options.end(),
      {dialect_.option(purpose, needs_dialect),
       {"--flatten", "DEPTH", "With --for: objects deeper than this are lifted into their parent",
        &flatten_},
       {"--no-formats", "", "Treat `format` as an annotation", &no_formats_},
       {"--draft", "DRAFT",
        fmt::format("The draft of a schema without $schema: {} (the default)", words(drafts)),
        &draft_},
       {"--ref-dir", "URI=DIR", "Resolve references under a URI prefix from a folder; repeatable",
        &reference_folders_}});
}

std::optional<compile::Target> SchemaReading::target() const {
  std::optional<dialect::Dialect> dialect = dialect_.load();
  compile::Options options;
  if (!flatten_.empty()) {
    if (!dialect) throw UsageError("--flatten needs --for");
    const char* const end = flatten_.data() + flatten_.size();
    if (std::from_chars(flatten_.data(), end, options.flatten).ptr != end || options.flatten == 0) {
      throw UsageError(fmt::format("--flatten takes a depth of 1 or more; not \"{}\"", flatten_));
    }
  }
  if (!dialect) return std::nullopt;
  return compile::Target{std::move(*dialect), options};
}

files::SchemaLoader SchemaReading::schema_loader(std::vector<std::string> rule_variables) const {
  std::vector<ReferenceFolder> folders;
  for (const std::string& text : reference_folders_) {
    const auto [prefix, folder] = split_assignment(text, "--ref-dir URI=DIR");
    folders.push_back({prefix, folder});
  }
  return {{.draft = choose(drafts, "--draft", draft_),
           .assert_formats = !no_formats_,
           .rule_variables = std::move(rule_variables)},
          folders,
          yaml::read_schema};
}

void JudgingOptions::declare(std::vector<Option>& options) {
  options.push_back({"--strict", "", "Parse, then validate, with no recovery", &strict_});
  reading_.declare(options, "Restore what was written against the schema as compiled for", false);
  options.push_back({.name = "--accept",
                     .value_name = "LIST",
                     .help = "Allow recoveries that guess or lose data: " + words(recoveries),
                     .target = &accepted_,
                     .comma_separated = true});
  options.push_back({"--doubts", "POLICY",
                     "For a value that is ungrounded or disputed: reject (the default) or warn",
                     &doubts_});
}

diagnosis::Options JudgingOptions::diagnose_options() const {
  if (strict_ && !accepted_.empty()) {
    throw UsageError("--strict allows no recovery, so it cannot go with --accept");
  }
  diagnosis::Options options{.strict = strict_};
  options.doubts = choose(doubt_policies, "--doubts", doubts_);
  for (const std::string& word : accepted_) {
    options.accept.*choose(recoveries, "--accept", word) = true;
  }
  return options;
}

std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view form) {
  const std::size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == text.size()) {
    throw UsageError(fmt::format("expected {}, not \"{}\"", form, text));
  }
  return {text.substr(0, sign), text.substr(sign + 1)};
}

}  // namespace holdform::cli
