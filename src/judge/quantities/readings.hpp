// What a stretch of text can mean, as a key, and the table that finds the stretches by it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::quantities {

/// Two readings mean the same if and only if they are equal.
struct Reading {
  enum class Kind : std::uint8_t {
    number,
    negative_number,
    date,
    certain_date,  // A date that can be read in one way only.
    open_date,     // Day and month as they were written, where either may be which.
    untimed_date,  // A date with no time of day.
    month,
    day_of_year,
    time,
    moment,
    duration,
  };

  Kind kind = Kind::number;
  /// Each kind has its own use for these.
  std::int32_t detail = 0;
  std::uint64_t first = 0;
  std::uint64_t second = 0;

  friend bool operator==(const Reading&, const Reading&) = default;
};

class Readings {
 public:
  void add(const Reading& reading, Span place);
  /// To be called once, after the last `add` and before the first `find`.
  void close();
  /// In the order of their beginnings.
  [[nodiscard]] std::span<const Span> find(const Reading& reading) const;

 private:
  struct Added {
    std::uint32_t reading;
    Span place;
  };

  /// The slot that has this reading, or the empty one that it would get.
  [[nodiscard]] std::size_t slot_of(const Reading& reading) const;

  std::vector<Reading> distinct_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(256);  // Positions there, from 1.
  std::vector<Added> added_;
  std::vector<Span> places_;
  std::vector<Span> ranges_;  // For each distinct reading, its part of places_.
};

}  // namespace holdform::quantities
