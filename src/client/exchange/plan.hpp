// All that the prompts of one run have in common, checked and compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/compilation.hpp"
#include "diagnose/options.hpp"
#include "provider/known_secrets.hpp"
#include "provider/request.hpp"

namespace holdform::exchange {

using provider::ConfigError;

/// What the model is told about an answer that failed.
enum class Feedback : std::uint8_t {
  none,    // Nothing: the same request is sent again.
  parser,  // What parsing and then validating would say.
  full,    // Every violation, hidden ones too.
  /// As `full`, and under strict judging also the violations that recovery would have laid bare.
  unwrapped,
};

/// One step of an agent: the model may call any of its tools, several at once, or answer in text.
struct AgentStep {
  /// What the model must call.
  enum class Choice : std::uint8_t { optional, any_tool, first_tool };

  /// So many of the answer types are tools. Text is judged only if one more follows them.
  std::size_t tools = 0;
  Choice choice = Choice::optional;

  [[nodiscard]] bool must_call() const { return choice != Choice::optional; }
};

struct Options {
  /// "PROVIDER/NAME".
  std::string model;
  /// Each takes over when the one before it is exhausted or down.
  std::vector<std::string> fallbacks;
  /// Each is asked the same, at the same time, and a value that none of them shares is disputed.
  std::vector<std::string> second_opinions;
  /// For `model`, and for the other models of the same provider. So is `extra_body`.
  provider::Access access;
  /// A JSON object, or empty.
  std::string extra_body;

  /// With one, the request is the host's own, and `model` is only a label: see provider/relay.hpp.
  /// Of the other options, only those about attempts, the token cap and judging count.
  std::optional<AgentStep> step;

  /// Without one, the strongest that the provider accepts.
  std::optional<provider::Mode> mode;
  /// Send the schema uncompiled, ask once, and never step down.
  bool as_written = false;
  /// See compile::Options.
  std::size_t flatten = 0;
  bool enforce_limits = false;

  /// Both budgets are for one prompt and one model.
  unsigned max_attempts = 3;
  unsigned max_transport_retries = 5;
  Feedback feedback = Feedback::full;
  /// Ask for free reasoning first, and for the value in a second call.
  bool think_first = false;
  /// A longer source is asked about in parts of about this many code points; 0 never cuts it.
  std::size_t chunk = 0;

  std::string system;
  std::optional<std::uint64_t> max_tokens;
  std::optional<double> temperature;
  bool stream = false;

  /// `strict`, `accept`, `rules_when_strict`, `doubts` and `arbiter` count; the rest is set for
  /// each answer.
  diagnosis::Options judging;
};

/// A kind of value that the model may give.
struct AnswerType {
  Schema schema;
  /// The journal's `schema`, and the name of the tool. If empty, the schema's title.
  std::string name;
  std::string description;
};

/// One way of asking one model, with every shape compiled for it.
struct Stage {
  provider::Route route;
  /// One for each shape, as is `compilations` unless nothing was compiled.
  std::vector<provider::SentSchema> schemas;
  std::vector<compile::Compilation> compilations;
  /// What the system prompt gains.
  std::string instructions;
};

struct Model {
  provider::Target target;
  provider::Settings settings;
  /// Whether the user set the token cap, be it in the extra body.
  bool cap_is_fixed = false;
  std::optional<std::uint64_t> given_cap;
  /// Whether a request says how large the context is, and the user has left that to us.
  bool sizes_context = false;
  /// Strongest first, and never empty.
  std::vector<Stage> stages;
  /// Why a stronger mode is not among the stages; empty if none is missing.
  std::string passed_over;
};

/// The models that one exchange asks in turn, by their places in the plan.
struct ModelRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Immutable, and safe to share between threads. It must outlive its runs and exchanges.
class Plan {
 public:
  /// Of several shapes, each is a tool and the model picks one. Throws ConfigError.
  Plan(std::vector<AnswerType> answer_types, Options options,
       const provider::Environment& environment);

  [[nodiscard]] std::span<const AnswerType> answer_types() const { return answer_types_; }
  [[nodiscard]] const Options& options() const { return options_; }
  /// The model, then its fallbacks, then the second opinions that are none of those.
  [[nodiscard]] std::span<const Model> models() const { return models_; }
  /// For a second opinion, from 1, its one model. For 0, the model and its fallbacks.
  [[nodiscard]] ModelRange models_for(std::size_t opinion) const;

  /// These two are only for a plan with a `step`. Its model's one stage is that of the text.
  [[nodiscard]] AgentStep agent_step() const { return options_.step.value_or(AgentStep()); }
  [[nodiscard]] const Stage& stage_of_calls() const { return stage_of_calls_; }

  /// The same models, asked only what one part of a source can show. Null without `chunk`.
  [[nodiscard]] const Plan* for_parts() const { return for_parts_.get(); }

  /// What the system prompt gains in the first call of `think_first`.
  [[nodiscard]] const std::string& thinking_instructions() const { return thinking_instructions_; }

  /// For each model, what takes the place of each of its stages when a prompt has a source. They
  /// are compiled on first use. Throws ConfigError.
  [[nodiscard]] std::span<const std::vector<Stage>> stages_with_source() const;
  /// Whether a schema has `"x-grounded": true`.
  [[nodiscard]] bool has_grounded_marks() const { return has_grounded_marks_; }

  /// Removes every key from a message. Notices and errors have been through it.
  [[nodiscard]] std::string redact(std::string text) const;
  /// The same for answers and prompts, which keep a placeholder key such as "EMPTY" or "anything".
  [[nodiscard]] std::string redact_data(std::string text) const;
  /// The same for a source, in which every other character must keep its offset.
  [[nodiscard]] std::string redact_source(std::string_view text) const;
  /// Whether `redact_data` would change `text`.
  [[nodiscard]] bool holds_key(std::string_view text) const;
  /// How many bytes at the end of `text` may be the start of a key that `redact_data` removes.
  [[nodiscard]] std::size_t start_of_key_at_end(std::string_view text) const;

 private:
  struct SourceStages {
    std::mutex mutex;
    std::vector<std::vector<Stage>> by_model;
  };

  void plan_step();
  void plan_parts(const provider::Environment& environment);

  std::vector<AnswerType> answer_types_;
  Options options_;
  json::Document extra_body_;
  std::vector<Model> models_;
  Stage stage_of_calls_;
  std::unique_ptr<SourceStages> source_stages_ = std::make_unique<SourceStages>();
  bool has_grounded_marks_ = false;
  std::vector<std::size_t> opinion_models_;
  std::unique_ptr<const Plan> for_parts_;
  std::string thinking_instructions_;
  provider::KnownSecrets secrets_;
};

}  // namespace holdform::exchange
