#include "recover/surroundings.hpp"

#include "recover/fences_and_tags.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

/// `[1]`, `[2, 3]`, `[ ]` and `{}` are common in prose, as citations, check boxes and blanks.
bool is_like_citation(json::Value value) {
  const auto items = value.items();
  return (value.is_array() || value.size() == 0) &&
         std::all_of(items.begin(), items.end(), [](json::Value item) {
           return item.is_number() &&
                  skip(item.digits(), 0, text::is_digit) == item.digits().size();
         });
}

}  // namespace

bool ends_slot(std::string_view text, std::size_t at) {
  if (at == text.size() || fence_at(text, at)) return true;
  const auto tag = tag_at(text, at);
  return tag && tag->kind != Tag::Kind::inline_html;
}

bool Surroundings::leads() const {
  return in_slot || starts_line(text, at);
}

Standing Surroundings::standing(std::size_t end) const {
  const std::size_t next = skip_space(text, end);
  if (leads() && (ends_line(text, end) || ends_slot(text, next))) return Standing::alone;
  // Values that touch are all offered alike.
  const bool touches_value = follows_value || (leads() && byte_at(text, next) == text[at]);
  return touches_value || lead_of(text.substr(0, at)) != Lead::none ? Standing::announced
                                                                    : Standing::embedded;
}

bool Surroundings::admits_scalar() const {
  return in_slot ||
         (starts_line(text, at) && byte_at(text, skip_back(text, at, text::is_space) - 1) == ':' &&
          lead_of(text.substr(0, at)) == Lead::label);
}

bool Surroundings::ends_scalar(std::size_t next) const {
  if (!in_slot) return next == text.size();
  // A tag may be only a part of a sentence: "I saw <count>3</count> or more".
  const auto tag = tag_at(text, next);
  return ends_slot(text, next) &&
         !(tag && is_letter(byte_at(text, skip(text, tag->end, is_blank))));
}

bool Surroundings::is_mention(json::Value value, Standing standing, std::size_t end) const {
  if (standing == Standing::alone) return false;
  const char before = byte_at(text, at - 1);
  const bool attached = is_word(before) || before == ']' || before == ')';
  if (value.is_array() && !in_slot && (attached || byte_at(text, end) == '(')) return true;
  if (!is_like_citation(value)) return false;
  if (value.size() > 1) {
    const bool opens_response = in_slot && !text::is_lower(byte_at(text, skip_space(text, end)));
    return standing == Standing::embedded && !opens_response;
  }
  const bool ends_sentence = ends_line(text, end) || byte_at(text, end) == '.';
  return !ends_sentence || lead_of(text.substr(0, at)) != Lead::label;
}

bool Surroundings::is_maths_group() const {
  if (text[at] != '{' || in_slot) return false;
  const std::size_t end = skip(text, at + 1, is_word);
  return end > at + 1 && byte_at(text, end) == '}';
}

bool Surroundings::is_quoted_bracket() const {
  const char before = byte_at(text, at - 1);
  return (before == '"' || before == '\'') && byte_at(text, at + 1) == before;
}

}  // namespace holdform::recover
