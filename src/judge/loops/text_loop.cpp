// A text that loops ends in one unit, written again and again: either exactly, or but for its
// numbers. Data does so too, so the unit decides. Sentences and equations are not repeated on
// purpose, while the rows of a table, a list of numbers and padding are.
#include "loops/text_loop.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::loops {
namespace {

constexpr std::size_t window_bytes = 16'384;
/// The end of a text is looked for earlier in it, to find the lengths that a unit may have.
constexpr std::size_t probe_bytes = 24;
constexpr std::size_t most_probes = 24;

/// How long a repetition must be, in bytes and in rounds.
struct Extent {
  std::size_t bytes;
  std::size_t rounds;
};
constexpr Extent likely_exact{400, 3};
constexpr Extent likely_long_unit{1500, 2};
constexpr Extent likely_filler{1000, 3};
constexpr Extent likely_counting{1200, 4};
constexpr Extent certain_exact{4000, 8};
/// A word or two may be a label, of which there is one for each of many inputs.
constexpr Extent certain_label{4000, 1000};
constexpr std::size_t longest_label = 16;
constexpr Extent certain_counting{8000, 50};

/// The end of a text that is one unit over and over.
struct Repetition {
  std::string_view unit;
  std::size_t bytes = 0;

  [[nodiscard]] bool reaches(Extent extent) const {
    return bytes >= extent.bytes && bytes >= extent.rounds * unit.size();
  }
};

std::string_view last_bytes(std::string_view text, std::size_t count) {
  return text.substr(text.size() - std::min(text.size(), count));
}

/// How many of its last bytes `shorter` shares with `text`.
std::size_t shared_end(std::string_view shorter, std::string_view text) {
  constexpr std::size_t block = 128;
  const std::size_t size = shorter.size();
  while (shorter.size() >= block && text.ends_with(last_bytes(shorter, block))) {
    shorter.remove_suffix(block);
    text.remove_suffix(block);
  }
  const auto differs = std::mismatch(shorter.rbegin(), shorter.rend(), text.rbegin()).first;
  return size - std::size_t(shorter.rend() - differs);
}

/// As `text.rfind(probe, from)`, which would compare the whole probe at each place.
std::size_t find_back(std::string_view text, std::string_view probe, std::size_t from) {
  for (std::size_t at = from + 1; at-- > 0;) {
    if (text[at] == probe.front() && text.substr(at).starts_with(probe)) return at;
  }
  return std::string_view::npos;
}

Repetition repetition_at_end(std::string_view text) {
  text = last_bytes(text, window_bytes);
  const std::string_view probe = last_bytes(text, probe_bytes);
  Repetition longest;
  std::size_t place = text.size() - probe.size();
  for (std::size_t tried = 0; tried < most_probes && place > 0; ++tried) {
    place = find_back(text, probe, place - 1);
    if (place == std::string_view::npos) break;
    const std::size_t period = text.size() - probe.size() - place;
    const std::size_t bytes = period + shared_end(text.substr(0, text.size() - period), text);
    if (bytes < 2 * period) continue;
    if (bytes > longest.bytes) longest = {last_bytes(text, period), bytes};
    // Within this repetition, the probe could only find multiples of its unit.
    place = text.size() - bytes;
  }
  return longest;
}

/// The end of `text` with "0" for each run of digits. The last number may be unfinished.
std::string without_numbers(std::string_view text) {
  std::string folded(last_bytes(text, window_bytes));
  char* end = folded.data();
  bool follows_digit = false;
  for (const char c : folded) {
    const bool is_digit = text::is_digit(c);
    if (!is_digit || !follows_digit) *end++ = is_digit ? '0' : c;
    follows_digit = is_digit;
  }
  folded.resize(std::size_t(end - folded.data()));
  return folded;
}

/// What a piece of text is made of.
class Makeup {
 public:
  explicit Makeup(std::string_view text) : bytes_(text.size()) {
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      const char next = text[at + 1];
      // In a string, line breaks and tabs are escapes.
      const bool is_escape = text[at] == '\\' && (next == 'n' || next == 't') &&
                             !text.substr(at).starts_with("\\times") &&
                             !text.substr(at).starts_with("\\neq");
      count(is_escape ? (next == 'n' ? '\n' : '\t') : text[at], next);
      if (is_escape) ++at;
    }
    end_phrase();
  }

  /// The bytes that stand in runs of three words or more.
  [[nodiscard]] std::size_t prose_bytes() const { return prose_bytes_; }
  [[nodiscard]] bool is_reasoning() const {
    return 4 * prose_bytes_ >= bytes_ || (equations_ > 0 && equations_ * 300 >= bytes_);
  }
  [[nodiscard]] bool has_cells() const {
    const bool has_rows = lines_ > 0 && gaps_ > 0 && sentences_ + equations_ == 0;
    return has_rows || cell_marks_ * 150 >= bytes_;
  }
  [[nodiscard]] bool is_table() const {
    return has_cells() &&
           (!is_reasoning() || (equations_ == 0 && (lines_ > 0 || cell_marks_ * 25 >= bytes_)));
  }
  [[nodiscard]] bool is_filler() const {
    return lines_ + gaps_ == 0 && (digits_ == 0 || digits_ == bytes_);
  }
  [[nodiscard]] bool has_lines() const { return lines_ > 0; }

 private:
  void count(char c, char next) {
    const auto byte = static_cast<unsigned char>(c);
    // From E3 to ED begin the scripts that put no spaces between words; E2 begins symbols.
    const bool is_ideograph = byte >= 0xE3 && byte <= 0xED;
    if (text::is_letter(c) || (byte >= 0x80 && byte != 0xE2 && (byte >= 0xC0 || letters_ > 0))) {
      if (is_ideograph) letters_ = 0;
      if (++letters_ == 2) ++words_;
      ++phrase_bytes_;
      return;
    }
    const bool follows_word = std::exchange(letters_, 0) > 0;
    if (c == ' ' && next != ' ') {
      ++phrase_bytes_;
      return;
    }
    if (c != '\'' || words_ == 0) end_phrase();
    lines_ += c == '\n' ? 1 : 0;
    gaps_ += c == ',' || c == ';' || (c == ' ' && follows_word) ? 1 : 0;
    sentences_ +=
        (c == '.' || c == '?' || c == '!') && !text::is_digit(next) && !text::is_letter(next) ? 1
                                                                                              : 0;
    digits_ += text::is_digit(c) ? 1 : 0;
    // Neither a setting such as a=0, nor a line of equals signs.
    equations_ += c == '=' && next != '=' && (next == ' ' || !follows_word) ? 1 : 0;
    const bool draws_box = byte == 0xE2 && next == '\x94';
    const bool parts_cells = c == '|' || c == '\t' || draws_box || (c == '<' && next == '/') ||
                             (c == '"' && (next == ':' || next == ',')) ||
                             ((c == ',' || c == ';') && next != ' ');
    cell_marks_ += parts_cells ? 1 : 0;
  }

  void end_phrase() {
    if (words_ >= 3) prose_bytes_ += phrase_bytes_;
    words_ = phrase_bytes_ = 0;
  }

  std::size_t bytes_;
  std::size_t prose_bytes_ = 0;
  std::size_t equations_ = 0;
  std::size_t cell_marks_ = 0;
  std::size_t lines_ = 0;
  /// Commas, semicolons and wide spaces, which part cells where there are no sentences.
  std::size_t gaps_ = 0;
  std::size_t sentences_ = 0;
  std::size_t digits_ = 0;
  // Of the word and the phrase that are being read. The text may begin inside a word.
  std::size_t letters_ = 1;
  std::size_t words_ = 0;
  std::size_t phrase_bytes_ = 0;
};

/// Of enough rounds that it does not matter where the unit begins.
Makeup makeup_of(std::string_view text, const Repetition& repetition) {
  return Makeup(last_bytes(text, std::max<std::size_t>(2 * repetition.unit.size(), 200)));
}

/// Whether `text` opens with sentences, so that a row of numbers in it is not what it is for.
bool opens_with_prose(std::string_view text) {
  return Makeup(text.substr(0, 400)).prose_bytes() >= 60;
}

bool is_likely_loop(std::string_view text, const Makeup& makeup) {
  return !makeup.is_table() &&
         (makeup.is_reasoning() || (!makeup.has_lines() && opens_with_prose(text)));
}

/// As in "meow, meow, meow", unless the word stands for a missing value.
bool is_one_word_again(std::string_view text, const Repetition& repetition, const Makeup& makeup) {
  const std::string rounds = text::lowered(last_bytes(text, 2 * repetition.unit.size()));
  return !makeup.has_lines() && !makeup.has_cells() && rounds.find(' ') != std::string::npos &&
         std::ranges::any_of(rounds, [](char c) { return text::is_letter(c); }) &&
         !text::holds_one_of(rounds,
                             {"n/a", "nan", "not ", "none", "null", "unknown", "true", "false"});
}

}  // namespace

std::optional<std::size_t> likely_text_loop(std::string_view text, Surroundings surroundings) {
  if (text.size() < likely_exact.bytes) return std::nullopt;
  const Repetition exact = repetition_at_end(text);
  if (exact.reaches(likely_exact) || exact.reaches(likely_long_unit)) {
    const Makeup makeup = makeup_of(text, exact);
    const bool is_blank = exact.unit.find_first_not_of(" \n\r\t\\nrt") == std::string_view::npos;
    const bool is_filler = is_blank || (makeup.is_filler() && !makeup.has_cells());
    if (surroundings == Surroundings::many_values || is_likely_loop(text, makeup) ||
        (is_filler && exact.reaches(likely_filler)) ||
        (surroundings == Surroundings::string && is_one_word_again(text, exact, makeup))) {
      return exact.bytes;
    }
  }
  if (text.size() < likely_counting.bytes) return std::nullopt;
  const std::string folded = without_numbers(text);
  const Repetition counting = repetition_at_end(folded);
  return counting.reaches(likely_counting) && is_likely_loop(text, makeup_of(folded, counting))
             ? std::optional(counting.bytes)
             : std::nullopt;
}

std::optional<std::size_t> certain_text_loop(std::string_view text, Surroundings surroundings) {
  if (text.size() < certain_exact.bytes) return std::nullopt;
  const auto is_reasoning = [](const Makeup& makeup) {
    return makeup.is_reasoning() && !makeup.has_cells();
  };
  const Repetition exact = repetition_at_end(text);
  if (exact.reaches(exact.unit.size() <= longest_label ? certain_label : certain_exact) &&
      is_reasoning(makeup_of(text, exact))) {
    return exact.bytes;
  }
  // In the value, numbered lines that are otherwise alike may be what was asked for.
  if (surroundings == Surroundings::string || text.size() < certain_counting.bytes) {
    return std::nullopt;
  }
  const std::string folded = without_numbers(text);
  const Repetition counting = repetition_at_end(folded);
  return counting.reaches(certain_counting) && is_reasoning(makeup_of(folded, counting))
             ? std::optional(counting.bytes)
             : std::nullopt;
}

}  // namespace holdform::loops
