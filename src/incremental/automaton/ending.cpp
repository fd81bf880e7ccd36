#include <algorithm>
#include <array>

#include "automaton/automaton.hpp"
#include "regex/code_set.hpp"
#include "text/utf8.hpp"

namespace holdform::automaton {
namespace {

/// Every code point, from the most to the least welcome.
constexpr regex::Range bands[] = {{'a', 'z'},
                                  {'A', 'Z'},
                                  {'0', '9'},
                                  {'#', '/'},
                                  {':', '@'},
                                  {']', '`'},
                                  {'[', '['},
                                  {'{', '~'},
                                  {' ', '!'},
                                  {0xA1, first_surrogate - 1},
                                  {last_surrogate + 1, regex::max_code_point},
                                  {0x7F, 0xA0},
                                  {'"', '"'},
                                  {'\\', '\\'},
                                  {0, 0x1F},
                                  {first_surrogate, last_surrogate}};

/// Goes through the strings of one length like an odometer. It never enters a blind alley.
class Speller {
 public:
  Speller(const Automaton& automaton, const LengthSets& lengths, std::size_t band_count)
      : automaton_(automaton), lengths_(lengths), band_count_(band_count) {}

  /// Some string of this length must be accepted from `state`.
  void begin(State state, std::size_t length) {
    length_ = length;
    fill(state);
  }

  /// False after the last string.
  bool advance() {
    for (; !places_.empty(); places_.pop_back()) {
      Place& place = places_.back();
      text_.resize(place.offset);
      ++place.code;
      if (const State target = write(place); target != dead) {
        fill(target);
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Place {
    std::size_t offset;
    State state;
    std::uint32_t band = 0;
    char32_t code = 0;
  };

  void fill(State state) {
    while (places_.size() < length_)
      state = write(places_.emplace_back(Place{text_.size(), state}));
  }

  /// Moves the last place on to a code point that will do, if it is not at one, and appends that.
  State write(Place& place) {
    const std::size_t rest = length_ - places_.size();
    const std::span<const Edge> edges = automaton_.edges(place.state);
    for (; place.band < band_count_; ++place.band, place.code = 0) {
      const char32_t first = std::max(place.code, bands[place.band].first);
      const char32_t last = bands[place.band].last;
      auto edge = std::partition_point(edges.begin(), edges.end(),
                                       [first](const Edge& other) { return other.last < first; });
      for (; edge != edges.end() && std::max(first, edge->first) <= last; ++edge) {
        if (!lengths_.has_between(edge->target, rest, rest)) continue;
        place.code = std::max(first, edge->first);
        std::array<char, 4> bytes{};
        text_.append(bytes.data(), text::encode(place.code, bytes.data()));
        return edge->target;
      }
    }
    return dead;
  }

  const Automaton& automaton_;
  const LengthSets& lengths_;
  std::size_t band_count_;
  std::size_t length_ = 0;
  std::vector<Place> places_;
  std::string text_;
};

}  // namespace

std::optional<std::string> Automaton::ending(State state, Window window,
                                             const std::function<bool(std::string_view)>& wanted,
                                             std::size_t tries) const {
  const LengthSets& writable = writable_lengths_ ? *writable_lengths_ : lengths_;
  const bool needs_surrogates = !writable.has_between(state, window.min, window.max);
  const LengthSets& lengths = needs_surrogates ? lengths_ : writable;
  Speller speller(*this, lengths, std::size(bands) - (needs_surrogates ? 0 : 1));
  std::size_t refusals = 0;
  for (std::size_t length = window.min; lengths.has_between(state, length, window.max); ++length) {
    length += lengths.distance_from(state, length);
    speller.begin(state, length);
    do {
      if (wanted(speller.text())) return speller.text();
      if (++refusals >= tries) return std::nullopt;
    } while (speller.advance());
  }
  return std::nullopt;
}

}  // namespace holdform::automaton
