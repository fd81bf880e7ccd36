#include "exchange/plan.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "parts/cut.hpp"
#include "parts/question.hpp"
#include "provider/further_access.hpp"
#include "provider/relay.hpp"
#include "provider/request_fields.hpp"
#include "provider/route_schema.hpp"
#include "provider/secrets.hpp"
#include "provider/wire_format.hpp"
#include "schema/program.hpp"
#include "text/ascii.hpp"

namespace holdform::exchange {

namespace {

using provider::Mode;
using provider::Route;

std::string_view annotation(const AnswerType& answer_type, std::string_view keyword) {
  return answer_type.schema.source().find(keyword).value_or(json::Value()).string();
}

std::string tool_name(const AnswerType& answer_type) {
  const std::string_view name =
      answer_type.name.empty() ? annotation(answer_type, "title") : answer_type.name;
  return std::ranges::none_of(name, text::is_letter) ? "answer" : provider::as_tool_name(name);
}

std::string tool_description(const AnswerType& answer_type) {
  const std::string_view given = answer_type.description.empty()
                                     ? annotation(answer_type, "description")
                                     : answer_type.description;
  return std::string(given.empty() ? "Records the answer." : given);
}

std::string instructions_for(const Stage& stage, const provider::Provider& provider,
                             bool enforce_limits) {
  const Route& route = stage.route;
  const bool local = provider.local;
  const bool shows_schema = local || provider.shows_schema;
  if (route.mode != Mode::tool) {
    if (route.mode == Mode::native && !shows_schema) return "";
    std::string text =
        "Answer with one JSON value that conforms to this JSON Schema, and nothing else. Give "
        "the data, not the schema.";
    // A local model may be so small that any such sentence makes it misread the text.
    if (!local && !enforce_limits) text += " Never change a fact or omit an item to fit a limit.";
    return text + "\n" + stage.schemas[0].schema;
  }
  if (route.must_call && !shows_schema) return "";
  std::string text = "Answer by calling exactly one tool, once.";
  if (!shows_schema) return text;
  for (const provider::SentSchema& tool : stage.schemas) {
    text += "\nThe input of " + tool.name + " conforms to this JSON Schema:\n" + tool.schema;
  }
  return text;
}

/// Throws compile::Refusal.
Stage make_stage(const Route& route, std::span<const AnswerType> answer_types,
                 const Options& options, bool with_source = false) {
  Stage stage{route};
  // Token masks can follow any depth.
  const bool is_masked = route.mode == Mode::native && route.dialect == provider::shown_dialect;
  try {
    for (const AnswerType& answer_type :
         options.as_written ? answer_types.first(0) : answer_types) {
      stage.compilations.push_back(provider::compile_for(
          answer_type.schema, route,
          {is_masked ? 0 : options.flatten, options.enforce_limits, with_source}));
    }
  } catch (const compile::Refusal&) {
    // Any schema can be shown as it is.
    if (route.dialect != provider::shown_dialect) throw;
    stage.compilations.clear();
  }
  for (std::size_t index = 0; index < answer_types.size(); ++index) {
    stage.schemas.push_back({tool_name(answer_types[index]), tool_description(answer_types[index]),
                             stage.compilations.empty()
                                 ? provider::without_rules(answer_types[index].schema)
                                 : json::to_string(stage.compilations[index].compiled())});
  }
  return stage;
}

/// Such as "native, tool or prompt".
std::string modes_of(const provider::Provider& provider) {
  std::vector<Mode> modes;
  for (const Route& route : provider.routes()) {
    if (modes.empty() || modes.back() != route.mode) modes.push_back(route.mode);
  }
  std::string list;
  for (const Mode& mode : modes) {
    list.append(list.empty() ? "" : &mode == &modes.back() ? " or " : ", ").append(name(mode));
  }
  return list;
}

std::vector<Route> routes_for(const Model& model, const Options& options, bool several_shapes) {
  const provider::Provider& provider = *model.target.provider;
  const std::optional<Mode> mode = several_shapes ? Mode::tool : options.mode;
  const Route& as_written = provider.route_as_written();
  if (options.as_written && mode.value_or(as_written.mode) == as_written.mode) return {as_written};

  const auto is_ruled_out = provider.wire_format.modes.is_ruled_out;
  std::vector<Route> routes;
  for (const Route& route : provider.routes(mode)) {
    if (mode.value_or(route.mode) != route.mode) continue;
    if (is_ruled_out != nullptr && is_ruled_out(route, model.settings.extra_body)) continue;
    routes.push_back(route);
  }
  if (routes.empty()) {
    throw ConfigError(std::string(provider.name) + " has no " + std::string(name(*mode)) +
                      " mode; use " + modes_of(provider));
  }
  if (options.as_written) routes.resize(1);
  return routes;
}

void add_stages(Model& model, std::span<const AnswerType> answer_types, const Options& options) {
  for (const Route& route : routes_for(model, options, answer_types.size() > 1)) {
    const bool has_stage = !model.stages.empty();
    if (options.mode && has_stage && model.stages[0].route.dialect != route.dialect) break;
    try {
      Stage stage = make_stage(route, answer_types, options);
      stage.instructions = instructions_for(stage, *model.target.provider, options.enforce_limits);
      model.stages.push_back(std::move(stage));
    } catch (const compile::Refusal& refusal) {
      if (has_stage || !model.passed_over.empty()) continue;
      model.passed_over =
          "the schema cannot be compiled for " + std::string(route.dialect) + ": " + refusal.what();
    }
  }
  if (model.stages.empty()) throw ConfigError(model.passed_over);
}

/// A stage that cannot hold the nulls gives its place to the next one that can, so that a run's
/// prompts agree on what each place is, with a source or without.
std::vector<Stage> source_stages_of(const Model& model, std::span<const AnswerType> answer_types,
                                    const Options& options) {
  std::vector<Stage> stages;
  std::string obstacle;
  for (std::size_t index = 0; index < model.stages.size(); ++index) {
    try {
      Stage stage = make_stage(model.stages[index].route, answer_types, options, true);
      stage.instructions = instructions_for(stage, *model.target.provider, options.enforce_limits);
      stages.resize(index + 1, stage);
    } catch (const compile::Refusal& refusal) {
      obstacle = refusal.what();
    }
  }
  if (stages.empty()) throw ConfigError("with a source, " + obstacle);
  stages.resize(model.stages.size(), Stage(stages.back()));
  return stages;
}

bool marks_as_grounded(const AnswerType& answer_type) {
  return std::ranges::any_of(answer_type.schema.program().nodes(), [](const schema::Node& node) {
    return node.grounded.value_or(false);
  });
}

json::Document parse_extra_body(const std::string& text) {
  json::Document extra;
  if (text.empty()) return extra;
  if (const auto error = extra.read(text)) {
    throw ConfigError(std::string("the extra body is not JSON: ") +
                      json::ParseError(*error, text).what());
  }
  if (!extra.root().is_object()) throw ConfigError("the extra body must be a JSON object");
  provider::check_extra_body(extra.root());
  return extra;
}

void check_options(std::span<const AnswerType> answer_types, const Options& options) {
  if (answer_types.empty()) throw ConfigError("there is no schema");
  if (options.max_attempts == 0) throw ConfigError("at least one attempt is needed");
  if (options.max_tokens == 0U) throw ConfigError("the token cap must be at least 1");
  if (const double heat = options.temperature.value_or(0); !std::isfinite(heat) || heat < 0) {
    throw ConfigError("the temperature must be a number from 0 up");
  }
  if (options.step) return;
  if (answer_types.size() > 1 && options.mode.value_or(Mode::tool) != Mode::tool) {
    throw ConfigError("several schemas can be offered only in tool mode");
  }
  std::vector<std::string> names;
  for (const AnswerType& answer_type : answer_types) names.push_back(tool_name(answer_type));
  std::sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    throw ConfigError("two schemas have the name " + *twice);
  }
}

}  // namespace

Plan::Plan(std::vector<AnswerType> answer_types, Options options,
           const provider::Environment& environment)
    : answer_types_(std::move(answer_types)),
      options_(std::move(options)),
      extra_body_(parse_extra_body(options_.extra_body)) {
  check_options(answer_types_, options_);
  has_grounded_marks_ = std::ranges::any_of(answer_types_, marks_as_grounded);
  if (options_.step) {
    plan_step();
    return;
  }
  if (!options_.judging.strict && !options_.judging.is_part) {
    for (const AnswerType& type : answer_types_) type.schema.require_constraints();
  }
  if (options_.as_written) options_.max_attempts = 1;

  std::vector<std::string> names = options_.fallbacks;
  names.insert(names.begin(), options_.model);
  // Opinions of one model share what is learnt about it, such as a pause.
  for (const std::string& name : options_.second_opinions) {
    opinion_models_.push_back(std::size_t(std::ranges::find(names, name) - names.begin()));
    if (opinion_models_.back() == names.size()) names.push_back(name);
  }
  const provider::ProviderTable* const table = options_.access.providers.get();
  const provider::Provider& first = provider::provider_of(options_.model, table);
  for (const std::string& name : names) {
    const provider::Provider& own = provider::provider_of(name, table);
    const provider::Access access = provider::access_for(
        name, std::span(names).first(models_.size()), options_.access, environment);
    Model& model = models_.emplace_back();
    model.target = provider::resolve(name, access, environment);
    const provider::WireFormat& format = model.target.provider->wire_format;
    // Two APIs of one service share an address and a key, but not the fields of a request.
    const bool takes_extra_body =
        &own == &first && &format == &models_.front().target.provider->wire_format;
    model.settings = {options_.max_tokens, options_.temperature, options_.stream,
                      takes_extra_body ? extra_body_.root() : json::Value()};
    model.settings.enforce_limits = options_.enforce_limits && own.is_in_process();
    // In process, it is mostly the context that caps an answer.
    model.cap_is_fixed = options_.max_tokens || own.is_in_process() ||
                         provider::sets_token_cap(model.settings.extra_body);
    model.given_cap = options_.max_tokens ? options_.max_tokens
                                          : provider::token_cap_in(model.settings.extra_body);
    const std::string_view context = format.request.context_pointer;
    model.sizes_context = !context.empty() && !model.settings.extra_body.at(context);
    add_stages(model, answer_types_, options_);
    secrets_.note(model.target);
  }
  secrets_.note(provider::credentials_in(extra_body_.root()));
  if (options_.chunk > 0 && !options_.judging.is_part) plan_parts(environment);

  if (!options_.think_first) return;
  thinking_instructions_ =
      "Work the answer out in plain prose, and write no JSON yet. You will then be asked for it in "
      "this form:";
  for (const provider::SentSchema& sent : make_stage({}, answer_types_, {}).schemas) {
    thinking_instructions_ += "\n" + sent.schema;
  }
}

std::span<const std::vector<Stage>> Plan::stages_with_source() const {
  const std::scoped_lock lock(source_stages_->mutex);
  std::vector<std::vector<Stage>>& by_model = source_stages_->by_model;
  while (by_model.size() < models_.size()) {
    by_model.push_back(source_stages_of(models_[by_model.size()], answer_types_, options_));
  }
  return by_model;
}

ModelRange Plan::models_for(std::size_t opinion) const {
  if (opinion == 0) return {0, options_.fallbacks.size() + 1};
  return {opinion_models_.at(opinion - 1), opinion_models_.at(opinion - 1) + 1};
}

void Plan::plan_step() {
  if (!options_.fallbacks.empty() || !options_.second_opinions.empty() || options_.chunk > 0 ||
      options_.think_first || options_.stream) {
    throw ConfigError("an agent's step takes one model, and whole replies");
  }
  stage_of_calls_.route = {.mode = Mode::tool, .must_call = agent_step().must_call()};
  for (const AnswerType& tool : answer_types().first(agent_step().tools)) {
    stage_of_calls_.schemas.push_back({tool.name});
  }
  models_.push_back({.target = provider::relay_target(options_.model),
                     .settings = {options_.max_tokens},
                     .cap_is_fixed = options_.max_tokens.has_value(),
                     .given_cap = options_.max_tokens,
                     .stages = {Stage{{Mode::native}}}});
}

void Plan::plan_parts(const provider::Environment& environment) {
  if (answer_types_.size() > 1) {
    throw ConfigError("the parts of a source cannot be merged if each may pick another schema");
  }
  try {
    parts::check_part_size(options_.chunk);
  } catch (const std::invalid_argument& error) {
    throw ConfigError(error.what());
  }
  AnswerType type = answer_types_.front();
  type.schema = parts::part_schema(type.schema);
  Options options = options_;
  options.judging = parts::part_options(std::move(options.judging));
  for_parts_ =
      std::make_unique<const Plan>(std::vector{std::move(type)}, std::move(options), environment);
}

std::string Plan::redact(std::string text) const {
  return provider::redact(std::move(text), secrets_.lists()->all);
}

std::string Plan::redact_data(std::string text) const {
  return provider::redact(std::move(text), secrets_.lists()->real_keys);
}

std::string Plan::redact_source(std::string_view text) const {
  return provider::masked(text, secrets_.lists()->real_keys);
}

bool Plan::holds_key(std::string_view text) const {
  return provider::holds_a_secret(text, secrets_.lists()->real_keys);
}

std::size_t Plan::start_of_key_at_end(std::string_view text) const {
  std::size_t longest = 0;
  const auto secrets = secrets_.lists();
  for (const std::string_view secret : secrets->real_keys) {
    for (std::size_t size = std::min(text.size(), secret.size() - 1); size > longest; --size) {
      if (secret.starts_with(text.substr(text.size() - size))) longest = size;
    }
  }
  return longest;
}

}  // namespace holdform::exchange
