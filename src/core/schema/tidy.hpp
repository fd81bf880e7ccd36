#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "schema/violation.hpp"

namespace holdform::schema {

/// Drops the violations that say nothing new: repeats, and whatever else was found about a value
/// of the wrong type. Keeps its memory between calls.
class Tidier {
 public:
  /// Looks at the violations from index `first` on, and keeps their order.
  void tidy(std::vector<Violation>& violations, std::size_t first);

 private:
  struct Entry {
    const json::detail::Node* instance;
    Check check;
    std::uint64_t limit_hash;
    std::size_t index;
  };

  void judge_instance(std::span<Entry> entries, const std::vector<Violation>& violations);

  std::vector<Entry> entries_;
  std::vector<std::size_t> kept_;
};

}  // namespace holdform::schema
