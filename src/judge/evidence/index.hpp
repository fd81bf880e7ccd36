#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/words.hpp"
#include "quantities/index.hpp"

namespace holdform::evidence {

/// What a Source holds. Its words and its quantities are each read when a value first needs them.
/// Threads may share it.
class Index {
 public:
  /// Throws std::invalid_argument if `text` is not UTF-8.
  explicit Index(std::string text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const Words& words() const;
  [[nodiscard]] const quantities::Index& quantities() const;

  [[nodiscard]] std::size_t code_points_before(std::size_t offset) const;
  /// From 1, or 0 if the text has no form feed.
  [[nodiscard]] std::size_t page_at(std::size_t offset) const;

 private:
  std::string text_;
  std::vector<std::uint32_t> code_points_;  // Before each block of the text.
  std::vector<std::uint32_t> form_feeds_;
  mutable std::once_flag words_read_;
  mutable std::optional<Words> words_;
  mutable std::once_flag quantities_read_;
  mutable std::optional<quantities::Index> quantities_;
};

}  // namespace holdform::evidence
