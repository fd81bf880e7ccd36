#include "study/plan_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "files/input.hpp"

namespace holdform::study {

namespace {

constexpr std::size_t max_plan_bytes = std::size_t{1} << 20;

using Words = std::vector<std::string_view>;

std::size_t line_of(const toml::node& node) {
  return std::max<std::size_t>(1, node.source().begin.line);
}

bool is_among(std::string_view word, const Words& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

class PlanReader {
 public:
  explicit PlanReader(PlanFile& plan) : plan_(plan) {}

  void read(const toml::table& root) {
    const toml::node& version = required(root, "version");
    if (version.value_exact<std::int64_t>() != 1) refuse(version, "this release reads version = 1");
    table(root, "the plan",
          {"version", "questions", "source", "expected", "system", "max_attempts", "max_tokens",
           "temperature", "enforce_limits", "extra_body", "arms", "steps"});
    plan_.questions = text(required(root, "questions"), "questions");
    if (const toml::node* source = root.get("source")) plan_.source = text(*source, "source");
    if (const toml::node* node = root.get("expected")) plan_.expected = text(*node, "expected");
    read_settings(root);
    const toml::table no_arms;
    read_arms(root.contains("arms") ? *root.get("arms") : no_arms);
    if (const toml::node* system = root.get("system")) {
      plan_.system = variants(*system, "system", plan_.prompts, "prompts");
    }
    const toml::node& steps = required(root, "steps");
    if (!steps.is_array_of_tables()) refuse(steps, "write each step under [[steps]]");
    for (const toml::node& step : *steps.as_array()) read_step(step);
  }

 private:
  [[noreturn]] void refuse(const toml::node& node, const std::string& problem) const {
    throw plan_.fault(line_of(node), problem);
  }

  [[nodiscard]] const toml::node& required(const toml::table& owner, std::string_view key) const {
    const toml::node* const node = owner.get(key);
    if (node == nullptr) refuse(owner, fmt::format("missing key \"{}\"", key));
    return *node;
  }

  const toml::table& table(const toml::node& node, std::string_view what, const Words& keys) const {
    if (!node.is_table()) refuse(node, fmt::format("{} must be a table", what));
    for (const auto& entry : *node.as_table()) {
      if (is_among(entry.first.str(), keys)) continue;
      refuse(entry.second, fmt::format("unknown key \"{}\"; {} takes {}", entry.first.str(), what,
                                       fmt::join(keys, ", ")));
    }
    return *node.as_table();
  }

  [[nodiscard]] Text text(const toml::node& node, std::string_view key) const {
    std::string value = node.value_exact<std::string>().value_or("");
    if (!node.is_string() || (value.empty() && key != "system")) {
      refuse(node, fmt::format("{} takes text in quotes, which is not empty", key));
    }
    return {std::move(value), line_of(node)};
  }

  [[nodiscard]] std::uint64_t count(const toml::node& node, std::string_view key,
                                    std::int64_t most) const {
    const std::int64_t value = node.value_exact<std::int64_t>().value_or(0);
    if (value < 1 || value > most) refuse(node, fmt::format("{} takes 1 to {}", key, most));
    return std::uint64_t(value);
  }

  void read_settings(const toml::table& root) {
    if (const toml::node* node = root.get("max_attempts")) {
      plan_.max_attempts = unsigned(count(*node, "max_attempts", 1'000));
    }
    if (const toml::node* node = root.get("max_tokens")) {
      plan_.max_tokens = count(*node, "max_tokens", 100'000'000);
    }
    if (const toml::node* node = root.get("enforce_limits")) {
      if (!node->is_boolean()) refuse(*node, "enforce_limits takes true or false");
      plan_.enforce_limits = node->value_or(false);
    }
    if (const toml::node* node = root.get("temperature")) {
      const double value = node->value_or(-1.0);
      const bool in_range = value >= 0 && value <= 100;
      if (!in_range) refuse(*node, "temperature takes 0 to 100");
      plan_.temperature = value;
    }
    if (const toml::node* node = root.get("extra_body")) {
      plan_.extra_body = node->value_exact<std::string>().value_or("");
      json::Document body;
      if (body.read(plan_.extra_body) || !body.root().is_object()) {
        refuse(*node, "extra_body takes a JSON object, in single quotes");
      }
    }
  }

  [[nodiscard]] Text level(const toml::node& node, std::string_view key) const {
    if (key != "recovery") return text(node, key);
    if (!node.is_boolean()) refuse(node, "recovery takes true and false, without quotes");
    return {node.value_or(false) ? "on" : "off", line_of(node)};
  }

  /// One value counts as a list of one.
  [[nodiscard]] std::vector<Text> levels(const toml::table& arms, std::string_view key,
                                         const std::string& usual, const Words& allowed) const {
    const toml::node* const list = arms.get(key);
    if (list == nullptr) return {{usual}};
    std::vector<Text> found;
    const auto add = [&](const toml::node& node) {
      Text next = level(node, key);
      if (!allowed.empty() && !is_among(next.text, allowed)) {
        refuse(node,
               fmt::format("{} takes {}; not \"{}\"", key, fmt::join(allowed, ", "), next.text));
      }
      for (const Text& earlier : found) {
        if (earlier.text != next.text) continue;
        refuse(node, fmt::format("duplicate \"{}\" in {}", next.text, key));
      }
      found.push_back(std::move(next));
    };
    if (const toml::array* items = list->as_array()) {
      std::for_each(items->begin(), items->end(), add);
    } else {
      add(*list);
    }
    if (found.empty()) refuse(*list, fmt::format("{} is empty", key));
    return found;
  }

  void read_arms(const toml::node& node) {
    const toml::table& arms =
        table(node, "[arms]", {"models", "schemas", "prompts", "modes", "recovery", "feedback"});
    plan_.arms_line = line_of(arms);
    if (arms.contains("models")) plan_.models = levels(arms, "models", "", {});
    plan_.schemas = levels(arms, "schemas", "default", {});
    plan_.prompts = levels(arms, "prompts", "default", {});
    plan_.modes = levels(arms, "modes", "auto", {"auto", "native", "tool", "json", "prompt"});
    plan_.recovery = levels(arms, "recovery", "on", {});
    plan_.feedback = levels(arms, "feedback", "full", {"none", "parser", "full"});
  }

  [[nodiscard]] Variants variants(const toml::node& node, std::string_view key,
                                  const std::vector<Text>& names, std::string_view list) const {
    Variants found;
    for (const Text& name : names) {
      const toml::node* const chosen = node.is_table() ? node.as_table()->get(name.text) : &node;
      if (chosen == nullptr) {
        refuse(node, name.line == 0
                         ? fmt::format("{} has variants; list them as {} in [arms]", key, list)
                         : fmt::format("{} has no variant \"{}\", which line {} names", key,
                                       name.text, name.line));
      }
      found[name.text] = text(*chosen, key);
    }
    return found;
  }

  void read_step(const toml::node& node) {
    const toml::table& step = table(node, "a step", {"name", "prompt", "schema"});
    const toml::node& name_node = required(step, "name");
    Text name = text(name_node, "name");
    if (name.text.front() <= '9' ||
        name.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
      refuse(name_node, "a step's name takes a to z and _, and then digits too");
    }
    for (const WrittenStep& earlier : plan_.steps) {
      if (earlier.name.text != name.text) continue;
      refuse(name_node,
             fmt::format("duplicate step \"{}\"; see line {}", name.text, earlier.name.line));
    }
    plan_.steps.push_back({std::move(name),
                           variants(required(step, "prompt"), "prompt", plan_.prompts, "prompts"),
                           variants(required(step, "schema"), "schema", plan_.schemas, "schemas")});
  }

  PlanFile& plan_;
};

}  // namespace

PlanFile read_plan_file(const std::filesystem::path& path) {
  const std::string text = files::Input(path).read_text(max_plan_bytes);
  if (text.size() > max_plan_bytes) throw FileError(path, "a plan is at most 1 MiB");
  PlanFile plan{.path = path};
  try {
    PlanReader(plan).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw plan.fault(error.source().begin.line, std::string(error.description()));
  }
  return plan;
}

}  // namespace holdform::study
