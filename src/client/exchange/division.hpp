// How a task's prompt is divided among its exchanges, and how the answers about the parts of a
// source become one again. It knows nothing of the order in which things happen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"
#include "parts/cut.hpp"

namespace holdform::exchange {

/// What a message about this prompt opens with, such as "id 7, part 2 of 5 (...): ". It is empty
/// for a whole prompt without an id.
[[nodiscard]] std::string subject_of(const Prompt& prompt);

/// Exchanges are numbered as task.cpp shows.
class Division {
 public:
  Division(Run& run, Prompt prompt, std::uint64_t seed);

  /// 0 if the source is not cut.
  [[nodiscard]] std::size_t parts() const { return parts_.size(); }
  /// The exchanges for each part.
  [[nodiscard]] std::size_t row_width() const;
  [[nodiscard]] std::size_t size() const;

  [[nodiscard]] const Plan& plan() const { return run_.plan(); }
  /// Empty once a task of one exchange has given it to that.
  [[nodiscard]] const Prompt& prompt() const { return prompt_; }
  /// The run of the exchanges, which for parts has a plan of its own.
  [[nodiscard]] Run& run() const { return parts_.empty() ? run_ : *run_.for_parts(); }
  /// Once for each exchange.
  [[nodiscard]] Prompt prompt_for(std::size_t exchange);

  // Just one of these is called, once. What it returns lives as long as this object.

  /// `answers` has the last one of each exchange, or null for an opinion that is left out.
  [[nodiscard]] const Attempt& merge(std::span<const Attempt* const> answers);
  /// The same answer about one part, with its evidence counted in the whole source.
  [[nodiscard]] const Attempt& place_in_whole(const Attempt& answer);

 private:
  void cut_source();
  void sort_earlier_lines();
  [[nodiscard]] std::optional<std::size_t> exchange_of(json::Value line) const;
  Attempt& begin_whole(const Attempt& like);

  Run& run_;
  Prompt prompt_;
  std::vector<parts::Part> parts_;
  std::vector<PartOfSource> places_;
  std::map<std::size_t, std::vector<std::string>> earlier_lines_;
  std::unique_ptr<Attempt> whole_;
};

}  // namespace holdform::exchange
