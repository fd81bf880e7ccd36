// A list counts as choices only if it runs to the end of its sentence, each item is a single word
// or is quoted, and nothing says that the items are mere examples.

#include <algorithm>
#include <array>

#include "lint/advice.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::lint {

namespace {

using namespace std::string_view_literals;

constexpr std::array hedges{"e.g"sv,          "eg."sv,    "eg:"sv,    "example"sv,   "such as"sv,
                            "etc"sv,          "like "sv,  "like:"sv,  "..."sv,       "including"sv,
                            "for instance"sv, "other "sv, "custom"sv, "separated"sv, "typical"sv,
                            "usually"sv,      "suggest"sv};
constexpr std::array cues{"one of"sv,  "either"sv,    "values"sv, "options"sv,     "choices"sv,
                          "must be"sv, "should be"sv, "can be"sv, "choose from"sv, "allowed"sv};
constexpr std::array fillers{
    "the following"sv, "these"sv, "values"sv, "are"sv, ":"sv, "="sv, "["sv, "("sv};
constexpr std::array layouts{"form"sv, "path"sv, "date"sv, "yy"sv, "url"sv, "name"sv, "file"sv};
constexpr std::string_view quotes = "\"'`";

struct Listing {
  std::vector<std::string_view> items;
  bool all_quoted = true;
  /// Whether "or" or "|" stands between two items.
  bool alternative = false;
  /// Whether "and" does.
  bool additive = false;
  /// Whether "/" does, as it also does in a path or a date.
  bool slashed = false;
};

class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  /// No items unless the text opens with a whole list.
  Listing read() {
    for (const std::string_view filler : fillers) take(filler);
    do {
      if (!take_item()) return {};
    } while (take_separator());
    const bool ends = rest_.empty() || ".)];\n"sv.find(rest_[0]) != std::string_view::npos;
    return ends ? listing_ : Listing();
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  bool take(std::string_view word) {
    skip_spaces();
    if (!rest_.starts_with(word)) return false;
    const bool splits_word = rest_.size() > word.size() && is_word_letter(word.back()) &&
                             is_word_letter(rest_[word.size()]);
    if (!splits_word) rest_.remove_prefix(word.size());
    return !splits_word;
  }

  bool take_separator() {
    const bool comma = take(",");
    const bool slash = take("/");
    listing_.slashed |= slash;
    const bool alternative = slash || take("or") || take("|");
    listing_.alternative |= alternative;
    const bool additive = !alternative && take("and");
    listing_.additive |= additive;
    return alternative || additive || comma;
  }

  bool take_item() {
    skip_spaces();
    const bool quoted = !rest_.empty() && quotes.find(rest_[0]) != std::string_view::npos;
    const std::size_t end =
        quoted ? rest_.find(rest_[0], 1)
               : std::size_t(std::find_if_not(rest_.begin(), rest_.end(), is_word_letter) -
                             rest_.begin());
    if (end == 0 || end == std::string_view::npos) return false;
    listing_.items.push_back(quoted ? rest_.substr(1, end - 1) : rest_.substr(0, end));
    listing_.all_quoted &= quoted;
    rest_.remove_prefix(end + (quoted ? 1 : 0));
    return true;
  }

  static bool is_word_letter(char letter) {
    return text::is_alnum(letter) || letter == '_' || letter == '-';
  }

  std::string_view rest_;
  Listing listing_;
};

}  // namespace

std::vector<std::string_view> listed_choices(std::string_view description) {
  const std::string lower = text::lowered(description);
  const auto after = [&](std::string_view mark) {
    const std::size_t at = lower.find(mark);
    if (at == std::string::npos) return Listing();
    const Listing listing = ListReader(description.substr(at + mark.size())).read();
    const auto is_said = [&](std::string_view word) {
      return lower.find(word) != std::string::npos;
    };
    return listing.slashed && std::ranges::any_of(layouts, is_said) ? Listing() : listing;
  };
  for (const std::string_view hedge : hedges) {
    if (lower.find(hedge) != std::string::npos) return {};
  }
  for (const std::string_view cue : cues) {
    const Listing listing = after(cue);
    // "Must be short and unique" and "can be either relative or absolute" describe a value.
    const bool is_firm = cue == "either" ? lower.find("can be either") == std::string::npos
                                         : !cue.ends_with(" be") || listing.alternative;
    if (listing.items.size() >= 2 && (is_firm || listing.all_quoted)) return listing.items;
  }
  for (const std::string_view opener : {""sv, ":"sv, "("sv, " - "sv}) {
    const Listing listing = after(opener);
    const std::size_t enough = listing.all_quoted ? 2 : 3;
    const bool is_list =
        listing.alternative || listing.all_quoted || (!opener.empty() && !listing.additive);
    if (listing.items.size() >= enough && is_list) return listing.items;
  }
  return {};
}

}  // namespace holdform::lint
