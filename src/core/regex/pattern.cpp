#include "regex/pattern.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "regex/backtracker.hpp"
#include "regex/dfa.hpp"
#include "regex/nfa.hpp"
#include "regex/syntax.hpp"
#include "text/utf8.hpp"

namespace holdform::regex {
namespace {

std::int64_t allowance_for(std::string_view subject) {
  constexpr std::int64_t steps_per_search = 128;
  constexpr std::int64_t steps_per_byte = 16;
  return steps_per_search + steps_per_byte * static_cast<std::int64_t>(subject.size());
}

/// Made on first use, since most patterns of a large schema never meet a string.
template <typename Value>
class Lazy {
 public:
  template <typename Make>
  const Value& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

/// Records the first character with which no match can go on, if there is one.
void find_bad_character(const Nfa& nfa, std::string_view subject, Mismatch& mismatch) {
  const std::int64_t max_work = Budget().steps + allowance_for(subject);
  Walk walk(nfa);
  std::size_t offset = 0;
  for (std::size_t position = 0; offset < subject.size(); ++position) {
    if (walk.matched() || walk.work() > max_work) return;
    // Past the end of the pattern, the fault is the length and not the character.
    if (mismatch.too_long && !walk.expects_more()) return;
    const std::size_t begin = offset;
    const char32_t code = text::next_code_point(subject, offset);
    const std::string_view character = subject.substr(begin, offset - begin);
    walk.step(code, character);
    if (walk.is_dead()) {
      mismatch.bad_character = true;
      mismatch.position = position;
      mismatch.character = character;
      return;
    }
  }
}

}  // namespace

struct Pattern::Compiled {
  explicit Compiled(std::string_view text)
      : source(text),
        root(parse(text, Flavour::tolerant)),
        lengths(subject_lengths(root)),
        fits_nfa(Nfa::fits(root)) {
    // Not left until first use, because PCRE2 may refuse the pattern.
    if (!fits_nfa || !is_regular(root)) backtracker.emplace(root);
  }

  [[nodiscard]] const Nfa& nfa(Counts counts) const {
    return (counts == Counts::exact ? exact_nfa : loose_nfa).get([&] { return Nfa(root, counts); });
  }

  std::string source;
  Node root;
  Lengths lengths;
  bool fits_nfa;
  std::optional<Backtracker> backtracker;
  Lazy<std::optional<Dfa>> dfa;
  Lazy<Nfa> exact_nfa;
  Lazy<Nfa> loose_nfa;
};

Pattern::Pattern(std::string_view source) : compiled_(std::make_unique<Compiled>(source)) {}
Pattern::Pattern(Pattern&&) noexcept = default;
Pattern& Pattern::operator=(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

std::string_view Pattern::source() const {
  return compiled_->source;
}

Lengths Pattern::lengths() const {
  return compiled_->lengths;
}

Match Pattern::search(std::string_view subject, Budget& budget) const {
  const Compiled& compiled = *compiled_;
  if (!compiled.backtracker) {
    const auto& dfa = compiled.dfa.get([&] { return Dfa::build(compiled.nfa(Counts::exact)); });
    if (dfa) return dfa->matches(subject) ? Match::yes : Match::no;
  }
  Budget available{budget.steps + allowance_for(subject)};
  const Match match = compiled.backtracker ? compiled.backtracker->search(subject, available)
                                           : compiled.nfa(Counts::exact).search(subject, available);
  // Unused allowance is not saved up for a later, slower string.
  budget.steps = std::max<std::int64_t>(0, std::min(budget.steps, available.steps));
  return match;
}

Mismatch Pattern::explain(std::string_view subject) const {
  const Compiled& compiled = *compiled_;
  Mismatch mismatch;
  if (is_anchored(compiled.root)) {
    const std::size_t length = text::count_code_points(subject);
    mismatch.too_short = length < compiled.lengths.min;
    mismatch.too_long = length > compiled.lengths.max.value_or(length);
    // Where the length already accounts for a wrong count, no character is blamed for it too.
    const bool loose = mismatch.too_short || mismatch.too_long || !compiled.fits_nfa;
    find_bad_character(compiled.nfa(loose ? Counts::loose : Counts::exact), subject, mismatch);
  }
  mismatch.other = !mismatch.too_short && !mismatch.too_long && !mismatch.bad_character;
  return mismatch;
}

}  // namespace holdform::regex
