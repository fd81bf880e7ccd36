#include "study/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "accuracy/cells.hpp"
#include "batch/row_source.hpp"
#include "files/schema_file.hpp"
#include "provider/route_schema.hpp"
#include "yaml/reader.hpp"

namespace holdform::study {

namespace {

constexpr std::size_t most_arms = 200;
constexpr std::string_view steps_prefix = "steps.";
constexpr std::string_view name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

std::string stem_of(const Text& file) {
  return std::filesystem::path(file.text).stem().string();
}

/// Takes "a" off "a.b".
std::string_view take_name(std::string_view& path) {
  const std::string_view name = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(path.size(), name.size() + 1));
  return name;
}

exchange::Feedback feedback_named(std::string_view word) {
  if (word == "none") return exchange::Feedback::none;
  return word == "parser" ? exchange::Feedback::parser : exchange::Feedback::unwrapped;
}

}  // namespace

Design::Design(PlanFile file, const provider::Access& access,
               const provider::Environment& environment)
    : file_(std::move(file)),
      loader_({.rule_variables = {std::string(steps_variable)}}, {}, yaml::read_schema) {
  digest_.add(fmt::format("{} {} {}", file_.max_attempts, file_.max_tokens.value_or(0),
                          file_.temperature.value_or(-1)));
  digest_.add(file_.extra_body);
  load_schemas();
  load_questions();
  if (is_scored()) check_right_answers();
  cross_arms(access, environment);
}

std::vector<std::filesystem::path> Design::files_read() const {
  std::vector<std::filesystem::path> files = loader_.files_read();
  files.insert(files.end(), {file_.path, file_.locate(file_.questions)});
  return files;
}

std::optional<Source> Design::source_of(const Question& question) const {
  if (file_.source.text.empty()) return std::nullopt;
  return batch::source_in(question.record.root(), file_.source.text);
}

json::Value Design::right_answer(const Question& question, const Schema& schema,
                                 json::Document& buffer) const {
  if (!is_scored()) return {};
  const std::string& field = file_.expected.text;
  const json::Value record = question.record.root();
  try {
    const json::Value cell = field.starts_with('/') ? record.at(field).value_or(json::Value())
                                                    : batch::find_field(record, field);
    return accuracy::answer_in_cell(cell, schema, buffer);
  } catch (const std::runtime_error& error) {
    throw file_.fault(file_.expected.line, fmt::format("{}: line {}: {}", file_.questions.text,
                                                       question.line, error.what()));
  }
}

void Design::check_right_answers() const {
  json::Document buffer;
  bool has_any = false;
  for (const auto& [variant, file] : file_.steps.back().schema) {
    for (const Question& question : questions_) {
      if (!right_answer(question, schema_at(file), buffer).is_null()) has_any = true;
    }
  }
  if (has_any) return;
  throw file_.fault(file_.expected.line,
                    fmt::format("no question has a right answer in \"{}\"", file_.expected.text));
}

const Schema& Design::schema_at(const Text& file) const {
  return schemas_.at(stem_of(file)).schema;
}

void Design::load_schemas() {
  for (std::size_t step = 0; step < step_count(); ++step) {
    for (const auto& [variant, file] : file_.steps[step].schema) {
      const std::filesystem::path path = file_.locate(file).lexically_normal();
      try {
        const auto known = schemas_.find(stem_of(file));
        if (known == schemas_.end()) {
          schemas_.emplace(stem_of(file), NamedSchema{path, loader_.load(file_.locate(file))});
        } else if (known->second.file != path) {
          throw FileError(path, "another schema's file has this name; the journal needs one each");
        }
      } catch (const std::runtime_error& error) {
        throw file_.fault(file.line, error.what());
      }
      check_rules(schema_at(file).source(), step, file.line);
    }
  }
  for (const std::filesystem::path& path : loader_.files_read()) {
    const std::string text = files::SchemaFile(path, yaml::read_schema).json();
    json::Document document;
    digest_.add(document.read(text) ? text : provider::without_comparisons(document.root()));
  }
}

/// `path` is what follows "steps.".
void Design::check_reference(std::string_view path, std::size_t step, std::size_t line) const {
  const std::string_view name = take_name(path);
  const auto end = file_.steps.begin() + std::ptrdiff_t(step);
  const auto earlier = std::find_if(file_.steps.begin(), end,
                                    [&](const auto& each) { return each.name.text == name; });
  if (earlier == end) {
    throw file_.fault(line, fmt::format("steps.{} names no earlier step", name));
  }
  for (const auto& [variant, file] : earlier->schema) {
    json::Value schema = schema_at(file).source();
    for (std::string_view rest = path; !rest.empty();) {
      const auto properties = schema.find("properties");
      const auto applies = [&](std::string_view key) { return schema.find(key).has_value(); };
      constexpr std::array others = {"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"};
      if (!properties || std::any_of(others.begin(), others.end(), applies)) break;
      const std::string_view field = take_name(rest);
      schema = batch::find_field(*properties, field);
      if (!schema.is_null()) continue;
      throw file_.fault(
          line, fmt::format("steps.{}.{}: {} has no field \"{}\"", name, path, file.text, field));
    }
  }
}

void Design::check_rules(json::Value schema, std::size_t step, std::size_t line) const {
  for (const json::Value item : schema.items()) check_rules(item, step, line);
  for (const json::Member member : schema.members()) check_rules(member.value, step, line);
  for (const json::Value entry : schema.find("x-rules").value_or(json::Value()).items()) {
    std::string_view rule = entry.find("rule").value_or(entry).string();
    while (!rule.empty()) {
      std::string_view word = rule.substr(0, rule.find_first_not_of(name_letters));
      rule.remove_prefix(std::max<std::size_t>(1, word.size()));
      if (rule.starts_with('(')) word = word.substr(0, word.rfind('.'));  // A method is no field.
      if (word.size() > steps_prefix.size() && word.starts_with(steps_prefix)) {
        check_reference(word.substr(steps_prefix.size()), step, line);
      }
    }
  }
}

void Design::load_questions() {
  std::vector<std::string> fields;
  std::vector<std::size_t> lines;
  for (std::size_t step = 0; step < step_count(); ++step) {
    for (const auto& [variant, prompt] : file_.steps[step].prompt) {
      const batch::Template parsed(prompt.text);
      for (const std::string& field : parsed.fields()) {
        if (field.starts_with(steps_prefix)) {
          check_reference(std::string_view(field).substr(steps_prefix.size()), step, prompt.line);
        } else if (field != steps_variable) {
          fields.push_back(field);
          lines.push_back(prompt.line);
        }
      }
    }
  }
  std::vector<std::string> columns = fields;
  if (const std::string& source = file_.source.text; !source.empty()) {
    columns.push_back(source.substr(source.starts_with('/') ? 1 : 0));
  }
  if (columns.empty()) {
    throw file_.fault(file_.questions.line, "no prompt uses a {field} of the questions");
  }
  try {
    questions_ = read_questions(file_.locate(file_.questions), columns, file_.encoding, left_out_);
  } catch (const FileError& error) {
    throw file_.fault(file_.questions.line, error.what());
  }
  for (const Question& question : questions_) {
    const auto fault = [&](std::size_t line, const batch::RecordError& error) {
      return file_.fault(
          line, fmt::format("{}: line {}: {}", file_.questions.text, question.line, error.what()));
    };
    digest_.add(question.id);
    try {
      if (const auto source = source_of(question)) digest_.add("source").add(source->text());
    } catch (const batch::RecordError& error) {
      throw fault(file_.source.line, error);
    }
    for (std::size_t index = 0; index < fields.size(); ++index) {
      try {
        digest_.add(batch::Template("{" + fields[index] + "}").fill(question.record.root()));
      } catch (const batch::RecordError& error) {
        throw fault(lines[index], error);
      }
    }
  }
}

void Design::cross_arms(const provider::Access& access, const provider::Environment& environment) {
  if (file_.models.empty()) {
    throw file_.fault(file_.arms_line, "missing key \"models\" in [arms]; or pass --model");
  }
  std::vector<std::vector<Text>> crossed(1);
  for (const std::vector<Text>* factor : {&file_.models, &file_.schemas, &file_.prompts,
                                          &file_.modes, &file_.recovery, &file_.feedback}) {
    if (crossed.size() * factor->size() > most_arms) {
      throw file_.fault(file_.arms_line, fmt::format("a study has at most {} arms", most_arms));
    }
    std::vector<std::vector<Text>> longer;
    for (const std::vector<Text>& start : crossed) {
      for (const Text& level : *factor) longer.emplace_back(start).push_back(level);
    }
    crossed = std::move(longer);
  }
  for (const std::vector<Text>& levels : crossed) add_arm(levels, access, environment);
}

void Design::add_arm(const std::vector<Text>& levels, const provider::Access& access,
                     const provider::Environment& environment) {
  const auto [model, schema, prompt, mode, recovery, feedback] =
      std::tie(levels[0], levels[1], levels[2], levels[3], levels[4], levels[5]);
  const bool strict = recovery.text == "off";
  const exchange::Options options{
      .model = model.text,
      .access = access,
      .extra_body = file_.extra_body,
      .mode = provider::parse_mode(mode.text),
      .enforce_limits = file_.enforce_limits,
      .max_attempts = file_.max_attempts,
      .feedback = feedback_named(feedback.text),
      .system = file_.system.empty() ? "" : file_.system.at(prompt.text).text,
      .max_tokens = file_.max_tokens,
      .temperature = file_.temperature,
      .judging = {.strict = strict, .rules_when_strict = strict}};
  Arm& arm = arms_.emplace_back(Arm{.name = fmt::format("A{}", arms_.size() + 1)});
  for (const Text& level : levels) digest_.add(arm.levels.emplace_back(level.text));
  digest_.add(options.system);
  if (options.enforce_limits) digest_.add("enforce_limits");
  for (const WrittenStep& step : file_.steps) {
    const Text& file = step.schema.at(schema.text);
    const std::string& text = step.prompt.at(prompt.text).text;
    try {
      plans_.emplace_back(std::vector<exchange::AnswerType>{{schema_at(file), stem_of(file)}},
                          options, environment);
    } catch (const exchange::ConfigError& error) {
      throw file_.fault(model.line, error.what());
    }
    arm.steps.push_back({step.name.text, batch::Template(text), &plans_.back()});
    digest_.add(step.name.text).add(text).add(stem_of(file));
  }
}

}  // namespace holdform::study
