// What is kept of a log's times. It is bounded, and histories of parts merge into exactly that of
// the whole.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "changes/buckets.hpp"
#include "changes/moment.hpp"
#include "changes/timeline.hpp"
#include "changes/traits.hpp"

namespace holdform::changes {

/// When an attempt was made, and under which settings. It borrows the traits.
struct Occasion {
  std::optional<Moment> time;
  std::span<const Trait> traits;
};

class History {
 public:
  /// `question` is a hash of what ties the attempt to others, if anything does. With `is_prompt`,
  /// only its prompt does.
  void add(const Moment& time, std::span<const Trait> traits, bool lost,
           std::optional<std::uint64_t> question, bool is_prompt = false);
  void merge(const History& other);
  /// Nothing if no record has a time. `attempts` is the number in the whole log.
  [[nodiscard]] std::optional<Timeline> finish(std::uint64_t attempts) const;

  void archive(auto& each) {
    each.since(3, by_kind_, certain_, day_first_, month_first_, has_prompts_);
  }

 private:
  /// One way to read dates such as 03/04/2026. Both are counted until a date rules one out.
  struct Reading {
    bool is_ruled_out = false;
    Buckets buckets;

    void add(std::optional<std::int64_t> time, const Bucket& attempt,
             std::span<const Trait> traits);
    void merge(const Reading& other);
    void archive(auto& each) { each(is_ruled_out, buckets); }
  };

  [[nodiscard]] std::uint64_t count(Moment::Kind kind) const { return by_kind_[std::size_t(kind)]; }

  std::array<std::uint64_t, 4> by_kind_{};
  Buckets certain_;
  Reading day_first_;
  Reading month_first_;
  bool has_prompts_ = false;
};

}  // namespace holdform::changes
