#include "regex/dfa.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "text/utf8.hpp"

namespace holdform::regex {
namespace {

constexpr std::int64_t max_work = 200'000;
constexpr std::uint32_t dead_row = 0;
constexpr std::uint32_t matched_row = 1;
constexpr std::uint32_t final_rows = 2;

/// Numbers the sets of states in the order in which they are found.
class Rows {
 public:
  std::uint32_t of(const Walk& walk) {
    if (walk.matched()) return matched_row;
    if (walk.is_dead()) return dead_row;
    sorted_ = walk.states();
    std::sort(sorted_.begin(), sorted_.end());
    const auto [entry, added] = numbers_.try_emplace(sorted_, count());
    if (added) found_.push_back(&entry->first);
    return entry->second;
  }
  [[nodiscard]] std::uint32_t count() const {
    return final_rows + static_cast<std::uint32_t>(found_.size());
  }
  [[nodiscard]] const Walk::States& states(std::uint32_t row) const {
    return *found_[row - final_rows];
  }

 private:
  std::map<Walk::States, std::uint32_t> numbers_;
  std::vector<const Walk::States*> found_;
  Walk::States sorted_;
};

}  // namespace

Dfa::Dfa(std::vector<char32_t> boundaries) : boundaries_(std::move(boundaries)) {
  for (char32_t code = 0; code < ascii_columns_.size(); ++code)
    ascii_columns_[code] = static_cast<std::uint8_t>(column_of(code));
}

std::uint32_t Dfa::column_of(char32_t code) const {
  const auto after = std::upper_bound(boundaries_.begin(), boundaries_.end(), code);
  return static_cast<std::uint32_t>(after - boundaries_.begin() - 1);
}

std::optional<Dfa> Dfa::build(const Nfa& nfa) {
  Dfa dfa(nfa.boundaries());
  const auto width = static_cast<std::uint32_t>(dfa.boundaries_.size() + 1);
  dfa.table_.resize(final_rows * width);
  dfa.table_.back() = 1;
  Walk walk(nfa);
  Rows rows;
  dfa.start_ = rows.of(walk) * width;
  dfa.matches_empty_ = walk.finish();
  for (std::uint32_t row = final_rows; row < rows.count(); ++row) {
    for (const char32_t code : dfa.boundaries_) {
      if (walk.work() > max_work) return std::nullopt;
      walk.resume(rows.states(row));
      walk.step(code, {});
      dfa.table_.push_back(rows.of(walk) * width);
    }
    walk.resume(rows.states(row));
    dfa.table_.push_back(walk.finish() ? 1 : 0);
  }
  return dfa;
}

bool Dfa::matches(std::string_view subject) const {
  if (subject.empty()) return matches_empty_;
  const std::size_t columns = boundaries_.size();
  const std::size_t first_open_state = final_rows * (columns + 1);
  std::size_t state = start_;
  for (std::size_t offset = 0; offset < subject.size() && state >= first_open_state;) {
    const char32_t code = text::next_code_point(subject, offset);
    state = table_[state + (code < ascii_columns_.size() ? ascii_columns_[code] : column_of(code))];
  }
  return table_[state + columns] != 0;
}

}  // namespace holdform::regex
