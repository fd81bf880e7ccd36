// Follows a value through the source from a given word, one word of the source at a time. Where the
// two part, a lenient walk goes back and tries the other ways in which the source may say the same:
// another spelling of a number or date, a cell that wraps, or a small slip in a long quotation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "evidence/cells.hpp"
#include "evidence/index.hpp"
#include "evidence/joints.hpp"
#include "evidence/search.hpp"

namespace holdform::evidence {

/// Words of a value that are a number or a date, and where the source spells that.
struct Respelling {
  Run run;
  quantities::Places places;
};

struct Wanted {
  explicit Wanted(std::string_view text);

  Words words;
  bool is_address;
  /// In text order. Only a lenient walk uses them.
  std::vector<Respelling> respellings;
};

struct Walked {
  Run run;
  bool is_fuzzy;
};

class Walker {
 public:
  explicit Walker(const Index& source) : source_(source), words_(source.words()) {}

  /// Allows only other spacing and punctuation.
  [[nodiscard]] std::optional<Walked> strict(const Wanted& value, std::uint32_t first);
  [[nodiscard]] std::optional<Walked> lenient(const Wanted& value, std::uint32_t first);

  /// Walks take steps from here, and fail once none is left.
  std::int64_t steps = 0;

 private:
  struct State {
    std::uint32_t first;       // The source's word at which the walk began.
    std::uint32_t next;        // The source's word to read.
    std::uint32_t word = 0;    // The value's word that holds `offset`.
    std::uint32_t offset = 0;  // In the value's folded spelling.
    std::uint32_t slips = 0;
    std::uint32_t broke_at = 0;  // If the walk has just left a cell, the word after that cell.
    bool has_wrapped = false;
    Spacing spacing;
  };

  [[nodiscard]] bool joins(const Wanted& value, State& state) const;
  [[nodiscard]] bool advance(const Wanted& value, State& state) const;
  [[nodiscard]] std::optional<Walked> finish(const Wanted& value, const State& state) const;
  void add_respelt(const Wanted& value, State state);
  void add_wrapped(const Wanted& value, State state);
  void add_slips(const Wanted& value, State state);

  const Index& source_;
  const Words& words_;
  std::vector<State> passed_;   // Their other ways on are yet to be tried.
  std::vector<State> pending_;  // Yet to be walked from.
  std::unordered_map<std::uint32_t, std::vector<Continuation>> continuations_;
};

}  // namespace holdform::evidence
