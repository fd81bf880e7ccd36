// What a log's times show, as plain data. Times are seconds since 1970, in UTC. Names and values
// of fields came from the log: whoever shows them must escape them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace holdform::changes {

struct Count {
  std::uint64_t attempts = 0;
  /// Those without a value.
  std::uint64_t lost = 0;

  [[nodiscard]] double rate() const { return attempts == 0 ? 0 : double(lost) / double(attempts); }
  Count& operator+=(Count more) { return *this = {attempts + more.attempts, lost + more.lost}; }
  friend Count operator+(Count left, Count right) { return left += right; }
  friend Count operator-(Count whole, Count part) {
    return {whole.attempts - part.attempts, whole.lost - part.lost};
  }
  void archive(auto& each) { each(attempts, lost); }
};

/// What happened to the calls that have one value in a field.
enum class How : std::uint8_t { appeared, grew, worsened, vanished, shrank, improved };

struct Explanation {
  /// As `--by` takes it: a name, or a JSON Pointer.
  std::string field;
  /// JSON text.
  std::string value;
  How how = How::appeared;
  /// The value whose place it took, as JSON text; empty if there is none.
  std::string replaced;
  /// The attempts with `value`, on each side of the change.
  Count before;
  Count after;
  /// Other fields that changed with it, so that the log cannot tell them apart.
  std::vector<std::string> alike;
};

struct Change {
  std::int64_t at = 0;
  /// When a gradual change was complete.
  std::optional<std::int64_t> until;
  /// The steady stretches on each side, as far as the next change.
  Count before;
  Count after;
  std::optional<Explanation> explained_by;

  [[nodiscard]] bool is_rise() const { return after.rate() > before.rate(); }
};

struct Point {
  std::int64_t start = 0;
  Count count;
};

struct Timeline {
  /// The seconds that each point covers.
  std::int64_t step = 1;
  /// In order, and at most 72. A stretch without attempts has none.
  std::vector<Point> points;
  /// In order. Empty if chance explains the log.
  std::vector<Change> changes;
  /// Sentences that say which records were left out, and why. They quote nothing.
  std::vector<std::string> notes;
};

/// "2026-03-09T14:05:00Z"
[[nodiscard]] std::string iso_text(std::int64_t time);
/// "2026-03-09 14:05 UTC"
[[nodiscard]] std::string minute_text(std::int64_t time);

}  // namespace holdform::changes
