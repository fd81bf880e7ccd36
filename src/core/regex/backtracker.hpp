// PCRE2, for what an automaton cannot do: look-arounds, back-references and Unicode's tables.
//
// PCRE2 is given a pattern written afresh from the syntax tree, so none of its own extensions can
// be reached. Its match limit does not bound time, and counts differently under JIT. Instead a
// callout stands between all items and charges the budget. The optimisations that would skip
// callouts are off, so the count is the same with and without JIT.
#pragma once

#include <memory>
#include <mutex>
#include <string_view>

#include "regex/syntax.hpp"

struct pcre2_real_code_8;

namespace holdform::regex {

enum class Jit : std::uint8_t { never, on_first_search };

/// Safe to share between threads.
class Backtracker {
 public:
  /// Throws PatternError for what PCRE2 cannot do, such as a look-behind of varying length.
  explicit Backtracker(const Node& root, Jit jit = Jit::on_first_search);

  [[nodiscard]] Match search(std::string_view subject, Budget& budget) const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_;
  Jit jit_;
  mutable std::once_flag jit_compiled_;
};

}  // namespace holdform::regex
