// What the failed answers to one prompt said, whichever model or run gave them. A later answer is
// held to the lists of those that were cut off, and the result names what has changed since.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "diagnose/options.hpp"
#include "exchange/changes.hpp"
#include "exchange/plan.hpp"

namespace holdform::exchange {

class EarlierAnswers {
 public:
  /// `options` are those that the response was judged with.
  void add(const Plan& plan, unsigned attempt, std::size_t answer_type, std::string_view response,
           diagnosis::Options options);

  [[nodiscard]] bool last_was_loop() const { return last_was_loop_; }
  [[nodiscard]] diagnosis::CutLists cut_lists(std::size_t answer_type) const;

  /// Each path comes once, with the first answer that differed there. The changes point into this
  /// object and into `value`.
  [[nodiscard]] std::vector<Change> changes_in(json::Value value, std::size_t answer_type) const;

 private:
  struct Said {
    unsigned attempt;
    std::size_t answer_type;
    /// In the schema's own shape, and closed up unless it is `whole`.
    json::Document value;
    bool whole;
  };

  std::deque<Said> answers_;
  /// By answer type.
  std::map<std::size_t, diagnosis::CutLists> cut_lists_;
  bool last_was_loop_ = false;
};

}  // namespace holdform::exchange
