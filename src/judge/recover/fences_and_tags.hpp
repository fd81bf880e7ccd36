// Fences, tags and reasoning blocks: the marks that models put around a value. recover::Scanner
// and prefix::ValueFinder recognise them here, and remove them by stepping over them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::recover {

/// In bytes. It also bounds the attributes of a fence.
inline constexpr std::size_t longest_tag = 200;

struct Fence {
  /// Past the marks.
  std::size_t marks_end;
  /// Past the language and what else stands on the line of an opening fence.
  std::size_t end;
  /// Whether a language follows the marks directly, as it never does on a closing fence.
  bool names_language;
};

/// Three or more backticks or tildes.
[[nodiscard]] std::optional<Fence> fence_at(std::string_view text, std::size_t at);

/// Whether the fence at `at` opens a block. Otherwise it closes the one that is open.
[[nodiscard]] bool opens_block(const Fence& fence, std::string_view text, std::size_t at,
                               bool in_block);

/// Whether more text could change what `fence_at` finds at `at`, where a mark stands.
[[nodiscard]] bool may_become_fence(std::string_view text, std::size_t at);

enum class FenceContent : std::uint8_t { plain, json, code };

/// What the line of an opening fence says that its block holds.
[[nodiscard]] FenceContent content_of_fence(std::string_view opening);

struct Tag {
  enum class Kind : std::uint8_t { opening, closing, inline_html, opens_reasoning, ends_reasoning };

  Kind kind;
  std::size_t end;
  /// Of a reasoning block: how the tag that ends it begins, in lower case.
  std::string_view closer;

  /// Whether a value is expected after it.
  [[nodiscard]] bool opens_slot() const {
    return kind != Kind::closing && kind != Kind::inline_html;
  }
};

/// An XML-like tag, a special token such as <|im_end|>, or a mark such as [THINK] or [TOOL_CALLS].
[[nodiscard]] std::optional<Tag> tag_at(std::string_view text, std::size_t at);

/// Whether a tag belongs to some model's markup for tool calls.
[[nodiscard]] bool marks_tool_call(std::string_view tag);

/// Whether more text could change what `tag_at` finds at `at`.
[[nodiscard]] bool may_become_tag(std::string_view text, std::size_t at);

/// The next place where markup, a value or a line may start.
[[nodiscard]] std::size_t end_of_plain_prose(std::string_view text, std::size_t at);

/// Past the tag that ends the reasoning that `opening` began, or npos.
[[nodiscard]] std::size_t end_of_reasoning(std::string_view text, const Tag& opening);

}  // namespace holdform::recover
