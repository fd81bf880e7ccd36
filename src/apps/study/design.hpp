// A plan, checked and compiled: whatever can be wrong with it is thrown here, before any call.
#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/digest.hpp"
#include "batch/template.hpp"
#include "exchange/plan.hpp"
#include "files/schema_loader.hpp"
#include "holdform/source.hpp"
#include "study/plan_file.hpp"
#include "study/questions.hpp"

namespace holdform::study {

/// What templates and rules call the values of the earlier steps.
inline constexpr std::string_view steps_variable = "steps";

/// What arms differ in, as the journal and the report name it.
inline constexpr std::array<std::string_view, 6> factor_names = {
    "model", "schema_variant", "prompt_variant", "asked_mode", "recovery", "feedback_policy"};
inline constexpr std::size_t prompt_factor = 2;

struct Step {
  std::string name;
  batch::Template prompt;
  const exchange::Plan* plan;
};

struct Arm {
  /// "A1", "A2" and so on.
  std::string name;
  /// One for each of `factor_names`.
  std::vector<std::string> levels;
  std::vector<Step> steps;
};

/// Every fault throws FileError, which names the line of the plan.
class Design {
 public:
  Design(PlanFile file, const provider::Access& access, const provider::Environment& environment);

  [[nodiscard]] const std::vector<Arm>& arms() const { return arms_; }
  [[nodiscard]] const std::vector<Question>& questions() const { return questions_; }
  /// What was passed over in their file, as messages.
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }
  /// Made anew each time, so that only the running steps hold an index.
  [[nodiscard]] std::optional<Source> source_of(const Question& question) const;
  [[nodiscard]] bool is_scored() const { return !file_.expected.text.empty(); }
  /// Null if there is none. It is no part of the digest, so a finished study can be scored.
  [[nodiscard]] json::Value right_answer(const Question& question, const Schema& schema,
                                         json::Document& buffer) const;
  [[nodiscard]] std::size_t step_count() const { return file_.steps.size(); }
  [[nodiscard]] unsigned max_attempts() const { return file_.max_attempts; }
  /// Of all that decides what is asked and how it is judged.
  [[nodiscard]] std::string digest() const { return digest_.hex(); }
  [[nodiscard]] std::vector<std::filesystem::path> files_read() const;

 private:
  struct NamedSchema {
    std::filesystem::path file;
    Schema schema;
  };

  void load_schemas();
  [[nodiscard]] const Schema& schema_at(const Text& file) const;
  void check_reference(std::string_view path, std::size_t step, std::size_t line) const;
  void check_rules(json::Value schema, std::size_t step, std::size_t line) const;
  void load_questions();
  void check_right_answers() const;
  void cross_arms(const provider::Access& access, const provider::Environment& environment);
  void add_arm(const std::vector<Text>& levels, const provider::Access& access,
               const provider::Environment& environment);

  PlanFile file_;
  files::SchemaLoader loader_;
  std::map<std::string, NamedSchema> schemas_;
  std::vector<Question> questions_;
  std::vector<std::string> left_out_;
  std::deque<exchange::Plan> plans_;
  std::vector<Arm> arms_;
  batch::Digest digest_;
};

}  // namespace holdform::study
