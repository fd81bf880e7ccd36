// recover::Scanner for a response that is still arriving. It passes over prose, fences, tags and
// reasoning, up to each place where a value may begin.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "recover/fences_and_tags.hpp"
#include "recover/tolerant_syntax.hpp"

namespace holdform::prefix {

/// A place where a value may begin, and what the text before it says.
struct Opening {
  enum class Placement : std::uint8_t {
    embedded,  // In running prose, or in a block of code.
    offered,   // At the start of a line, or after a label or a sentence.
    expected,  // First in the response, after its reasoning, or in a fence.
    declared,  // First in a fence that says it holds JSON.
  };

  std::size_t at = 0;
  Placement placement = Placement::embedded;
  /// Whether the text before it could be reasoning whose opening tag is missing.
  bool may_be_draft = false;
  /// Whether a model's markup for tool calls comes before it.
  bool in_call = false;
  /// Whether only reasoning and the opening of a fence for it come before it.
  bool stands_first = false;
};

class ValueFinder {
 public:
  /// `text` is the response so far. Once there is an opening, call `resume` before asking again.
  [[nodiscard]] std::optional<Opening> next(std::string_view text);
  /// What began at the opening was prose, up to `at`.
  void resume(std::size_t at);

 private:
  enum class Progress : std::uint8_t { none, passed, unfinished };

  [[nodiscard]] Progress pass_markup(std::string_view text);
  [[nodiscard]] Progress pass_fence(std::string_view text);
  [[nodiscard]] Progress pass_tag(std::string_view text);
  [[nodiscard]] Progress pass_reasoning(std::string_view text);
  [[nodiscard]] Progress pass_comment(std::string_view text);
  [[nodiscard]] Opening opening_at(std::string_view text) const;
  [[nodiscard]] Opening::Placement placement_at(std::string_view text) const;
  void note_prose();

  std::size_t at_ = 0;
  /// See recover::Surroundings.
  bool in_slot_ = true;
  bool after_prose_ = false;
  bool after_reasoning_ = false;
  bool in_call_ = false;
  /// Whether a comment, or a tag such as <example>, may have said what comes next.
  bool after_remark_ = false;
  /// Of the fence that is open.
  std::optional<recover::FenceContent> fence_;
  /// Its `end` is how far the closing tag was looked for.
  std::optional<recover::Tag> reasoning_;
  std::optional<recover::OpenComment> comment_;
};

}  // namespace holdform::prefix
