// Whether what has begun is the answer. Prose has brackets too, and a model may repeat the schema
// before it answers, so a fault counts only once the value has shown that it was meant.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "prefix/tokenizer.hpp"
#include "prefix/value_finder.hpp"
#include "schema/program.hpp"

namespace holdform::prefix {

/// Whether the tokens so far could be a copy of one value, in any key order and with any members
/// left out.
class CopyDetector {
 public:
  explicit CopyDetector(json::Value model) : expected_(model), holds_(model.size() > 0) {}

  void take(const Token& token, std::span<const Step> path);
  [[nodiscard]] bool holds() const { return holds_; }

 private:
  [[nodiscard]] bool follows(const Token& token, std::span<const Step> path);

  json::Value expected_;
  std::vector<json::Value> open_;
  std::size_t matched_ = 0;
  bool has_key_ = false;
  bool holds_;
};

class AnswerDetector {
 public:
  /// For `wrapper`, see diagnosis::WrittenForm.
  AnswerDetector(const schema::Program& program, const Opening& opening, std::string_view wrapper);

  void take(const Token& token, std::span<const Step> path);
  /// The value has ended, and so has its line.
  void note_alone();

  /// Whether this is the response's first value.
  [[nodiscard]] bool is_first_value() const {
    return (is_meant_ || names_field_) && !like_schema_.holds();
  }
  /// Whether, beyond that, it is no draft and no copy of the schema's fields.
  [[nodiscard]] bool is_certainly_the_answer() const {
    return is_first_value() && !opening_.may_be_draft && !like_properties_.holds();
  }
  [[nodiscard]] bool names_field() const { return names_field_; }
  /// Whether recovery would pass it over even if it is valid: a citation, or a scalar in a
  /// sentence.
  [[nodiscard]] bool is_passed_over() const;

 private:
  void take_in_object(const Token& token, std::span<const Step> path);
  void take_in_array(const Token& token, std::span<const Step> path);
  [[nodiscard]] bool stands(Opening::Placement least) const { return opening_.placement >= least; }

  const schema::Program& program_;
  Opening opening_;
  std::string_view wrapper_;
  CopyDetector like_schema_;
  CopyDetector like_properties_;
  bool is_object_ = false;
  bool is_array_ = false;
  /// Whether the schema allows a value of its type.
  bool fits_ = false;
  /// Whether it holds nothing but whole numbers.
  bool is_bare_ = true;
  bool is_alone_ = false;
  bool is_meant_ = false;
  bool names_field_ = false;
};

}  // namespace holdform::prefix
