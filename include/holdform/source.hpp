// The text that an answer is drawn from, and where each of its values stands in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace holdform {

namespace evidence {
class Index;
}

inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

/// A text with its index. Copies share both, and are safe to use from several threads.
class Source {
 public:
  /// Throws std::invalid_argument if `text` is blank, is not UTF-8 or is past max_source_bytes.
  explicit Source(std::string text);

  [[nodiscard]] std::string_view text() const;

  /// For holdform's own modules.
  [[nodiscard]] const evidence::Index& index() const { return *index_; }

 private:
  std::shared_ptr<const evidence::Index> index_;
};

enum class Match : std::uint8_t {
  exact,       // The same characters.
  normalized,  // Another spelling of the same words, number or date.
  fuzzy,       // Nearly the same words. Digits never differ.
};

[[nodiscard]] std::string_view name(Match match);

/// Where one string or number stands in the source.
struct Evidence {
  /// A JSON Pointer into the value.
  std::string path;
  /// In code points of the source as it was given.
  std::size_t start = 0;
  std::size_t end = 0;
  /// That part of the source. It lives as long as the Source or the Verdict.
  std::string_view text;
  Match match = Match::exact;
  /// From 1, if form feeds divide the source into pages; otherwise 0.
  std::size_t page = 0;
};

}  // namespace holdform
