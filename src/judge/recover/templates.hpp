// A template shows the form of an answer and holds no data. Models often repeat one from the prompt
// before they fill it in:
//
//   {"name": "string", "age": <int>}      type names
//   {"name": "<name>", "age": ...}        placeholders
//
// It need not be JSON, so it is told from its text, which may still be arriving.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace holdform::recover {

class TemplateDetector {
 public:
  TemplateDetector() = default;
  explicit TemplateDetector(std::string_view text) { feed(text); }

  /// Takes more of the text, which begins with a bracket. What follows its end is ignored.
  void feed(std::string_view text);

  /// Whether the text so far may be, or may yet become, a template.
  [[nodiscard]] bool is_possible() const;
  /// How many type names and placeholders it has; none if it has any data, or has not ended.
  [[nodiscard]] std::size_t blanks() const {
    return has_data_ || !open_.empty() ? 0 : type_names_ + placeholders_;
  }
  /// A placeholder such as <unknown> may also be an answer that the model failed to give.
  [[nodiscard]] bool has_placeholders() const { return placeholders_ > 0; }

 private:
  void take(char c);
  void end_entry();

  /// The brackets that are open.
  std::string open_;
  std::string key_;
  /// The value being read, in lower case and without its quotes.
  std::string entry_;
  /// The mark that will close the string or the <placeholder> being read.
  char closer_ = 0;
  bool in_key_ = false;
  bool has_ended_ = false;
  bool has_data_ = false;
  std::size_t type_names_ = 0;
  std::size_t placeholders_ = 0;
};

}  // namespace holdform::recover
