#include "evidence/label.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace holdform::evidence {

std::vector<std::string> words_of_key(std::string_view key) {
  constexpr std::size_t longest_key = 48;
  key = key.substr(0, longest_key);
  const auto is_letter = [](char c) { return text::is_letter(c) || !text::is_ascii(c); };
  std::vector<std::string> words;
  for (std::size_t begin = 0, end = 1; begin < key.size(); begin = end++) {
    if (!is_letter(key[begin])) continue;
    while (end < key.size() && is_letter(key[end]) &&
           !(text::is_lower(key[end - 1]) && text::to_lower(key[end]) != key[end])) {
      ++end;
    }
    words.push_back(text::lowered(key.substr(begin, end - begin)));
  }
  return words;
}

Label::Label(std::string_view key, std::string_view parent) {
  add_words(key);
  own_ = words_.size();
  add_words(parent);
}

void Label::add_words(std::string_view key) {
  constexpr std::size_t stem = 6;  // So that "payments" finds "payment".
  for (const std::string& word : words_of_key(key)) {
    if (word.size() >= 3) words_.push_back(word.substr(0, stem));
  }
}

float Label::presence(std::string_view source, Span place) const {
  if (words_.empty()) return 0;
  constexpr std::size_t reach = 48;
  constexpr std::size_t widest_padding = 200;
  const std::size_t padding_start =
      place.begin - std::min<std::size_t>(place.begin, widest_padding);
  std::size_t end = place.begin;
  while (end > padding_start && source[end - 1] == ' ') --end;
  const std::size_t size = std::min(end, reach);
  std::array<char, reach> lowered{};
  for (std::size_t at = 0; at < size; ++at) lowered[at] = text::to_lower(source[end - size + at]);
  const std::string_view before(lowered.data(), size);

  float sum = 0;
  for (std::size_t index = 0; index < words_.size(); ++index) {
    const std::string& word = words_[index];
    std::size_t after = 0;
    for (auto at = before.find(word); at != before.npos; at = before.find(word, at + 1)) {
      if (at == 0 || !text::is_letter(before[at - 1])) after = at + word.size();
    }
    if (after == 0) continue;
    const std::string_view between = before.substr(after);
    // A number between them is the label's own.
    const bool is_claimed = std::ranges::any_of(between, text::is_digit);
    const float nearness = (1 - float(between.size()) / (2 * reach)) * (is_claimed ? 0.3F : 1);
    sum += index < own_ ? nearness / float(own_) : nearness / 4;
  }
  return std::min(sum, 1.0F);
}

}  // namespace holdform::evidence
