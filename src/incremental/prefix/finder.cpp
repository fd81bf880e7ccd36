#include "prefix/finder.hpp"

#include "recover/phrases.hpp"
#include "recover/words.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::prefix {

using recover::npos;

namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// A sentence or two. Reasoning runs longer before it sets a draft apart.
constexpr std::size_t longest_introduction = 300;

/// Whether more text could change what recover::fence_at finds in `rest`.
bool may_become_fence(std::string_view rest) {
  if (rest.size() > 2 * recover::longest_tag) return false;
  const std::size_t marks = recover::skip(rest, 0, [&](char c) { return c == rest[0]; });
  if (marks < 3) return marks == rest.size();
  const std::size_t stop = rest.find_first_of("\n{[`", marks);
  return stop == npos ||
         (rest[stop] == '{' && recover::skip(rest, stop + 1, text::is_word) == rest.size());
}

bool may_begin_scalar(std::string_view text, std::size_t at) {
  return recover::quotes_at(text, at) || text::is_word(text[at]) || text[at] == '-';
}

}  // namespace

std::optional<Opening> Finder::next(std::string_view text) {
  for (;;) {
    const Passage passage = pass_markup(text);
    if (passage == Passage::unfinished) return std::nullopt;
    if (passage == Passage::passed) continue;
    if (text[at_] == '{' || text[at_] == '[' || (in_slot_ && may_begin_scalar(text, at_))) {
      return opening_at(text);
    }
    note_prose();
    at_ = recover::end_of_plain_prose(text, at_ + 1);
  }
}

void Finder::resume(std::size_t at) {
  note_prose();
  at_ = at;
}

Finder::Passage Finder::pass_markup(std::string_view text) {
  if (reasoning_) return pass_reasoning(text);
  if (comment_) return pass_comment(text);
  if (at_ == 0 && text.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
  at_ = recover::skip_space(text, at_);
  if (at_ == text.size() || recover::ends_inside_character(text, at_)) return Passage::unfinished;
  if (text[at_] == '`' || text[at_] == '~') return pass_fence(text);
  return in_slot_ && text[at_] == '/' ? pass_comment(text) : pass_tag(text);
}

Finder::Passage Finder::pass_fence(std::string_view text) {
  if (may_become_fence(text.substr(at_))) return Passage::unfinished;
  const auto fence = recover::fence_at(text, at_);
  if (!fence) {
    if (text[at_] != '`') return Passage::none;
    ++at_;  // A backtick may hug the value.
    return Passage::passed;
  }
  in_slot_ = fenced_ == Fenced::no || (fence->names_language && recover::starts_line(text, at_));
  const std::string language =
      text::lowered(text.substr(fence->marks_end, fence->end - fence->marks_end));
  fenced_ = !in_slot_                       ? Fenced::no
            : language.empty()              ? Fenced::plain
            : language.find("json") != npos ? Fenced::json
                                            : Fenced::code;
  at_ = in_slot_ ? fence->end : fence->marks_end;
  return Passage::passed;
}

Finder::Passage Finder::pass_tag(std::string_view text) {
  using enum recover::Tag::Kind;
  if (recover::may_become_tag(text, at_)) return Passage::unfinished;
  const auto tag = recover::tag_at(text, at_);
  if (!tag) return Passage::none;
  if (tag->kind == opens_reasoning) reasoning_ = tag;
  if (tag->kind == ends_reasoning) fenced_ = Fenced::no;
  if (tag->kind == opens_reasoning || tag->kind == ends_reasoning) {
    after_reasoning_ = true;
    after_prose_ = false;
  }
  in_slot_ = tag->kind != closing && tag->kind != inline_html;
  at_ = tag->end;
  return Passage::passed;
}

Finder::Passage Finder::pass_reasoning(std::string_view text) {
  const std::size_t end = recover::end_of_reasoning(text, *reasoning_);
  if (end == npos) {
    // The last bytes may be the start of the closing tag.
    const std::size_t searched = text.size() - std::min(text.size(), recover::longest_tag + 3);
    reasoning_->end = std::max(reasoning_->end, searched);
    return Passage::unfinished;
  }
  // A quote or a backtick next may show that the tag is only spoken of.
  const std::string_view rest = text.substr(end);
  if (rest.size() < 3 && rest.find_first_not_of('`') == npos) return Passage::unfinished;
  reasoning_.reset();
  at_ = end;
  return Passage::passed;
}

Finder::Passage Finder::pass_comment(std::string_view text) {
  if (!comment_) {
    if (at_ + 1 == text.size()) return Passage::unfinished;
    if (text[at_ + 1] != '/' && text[at_ + 1] != '*') return Passage::none;
    comment_ = {at_};
  }
  const std::size_t end = comment_->end_in(text);
  if (end == npos) return Passage::unfinished;
  comment_.reset();
  at_ = end;
  return Passage::passed;
}

Opening Finder::opening_at(std::string_view text) const {
  const Opening::Stand stand = stand_at(text);
  const bool is_introduced =
      at_ <= longest_introduction && (in_slot_ || stand != Opening::Stand::embedded);
  return {at_, stand, after_prose_ && !after_reasoning_ && !is_introduced};
}

Opening::Stand Finder::stand_at(std::string_view text) const {
  using enum Opening::Stand;
  if (fenced_ == Fenced::code) return embedded;
  if (in_slot_ && fenced_ == Fenced::json) return declared;
  if (in_slot_ && (fenced_ == Fenced::plain || !after_prose_)) return expected;
  const std::string_view before = text.substr(0, at_);
  const bool follows_sentence = before.ends_with(". ") || before.ends_with("! ");
  return in_slot_ || follows_sentence || recover::starts_line(text, at_) ||
                 recover::lead_of(before) == recover::Lead::label
             ? offered
             : embedded;
}

void Finder::note_prose() {
  in_slot_ = false;
  after_prose_ = true;
}

}  // namespace holdform::prefix
