#include "prefix/value_finder.hpp"

#include "recover/surroundings.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"

namespace holdform::prefix {

using recover::npos;

namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// A sentence or two. Reasoning runs longer before it sets a draft apart.
constexpr std::size_t longest_introduction = 300;

bool may_begin_scalar(std::string_view text, std::size_t at) {
  return recover::quotes_at(text, at) || text::is_word(text[at]) || text[at] == '-';
}

}  // namespace

std::optional<Opening> ValueFinder::next(std::string_view text) {
  for (;;) {
    const Progress progress = pass_markup(text);
    if (progress == Progress::unfinished) return std::nullopt;
    if (progress == Progress::passed) continue;
    if (recover::is_opener(recover::mark_at(text, at_)) ||
        (in_slot_ && may_begin_scalar(text, at_))) {
      return opening_at(text);
    }
    note_prose();
    at_ = recover::end_of_plain_prose(text, at_ + 1);
  }
}

void ValueFinder::resume(std::size_t at) {
  note_prose();
  at_ = at;
}

ValueFinder::Progress ValueFinder::pass_markup(std::string_view text) {
  if (reasoning_) return pass_reasoning(text);
  if (comment_) return pass_comment(text);
  if (at_ == 0 && text.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
  at_ = recover::skip_space(text, at_);
  if (at_ == text.size() || recover::ends_inside_character(text, at_)) return Progress::unfinished;
  if (text[at_] == '`' || text[at_] == '~') return pass_fence(text);
  return in_slot_ && text[at_] == '/' ? pass_comment(text) : pass_tag(text);
}

ValueFinder::Progress ValueFinder::pass_fence(std::string_view text) {
  if (recover::may_become_fence(text, at_)) return Progress::unfinished;
  const auto fence = recover::fence_at(text, at_);
  if (!fence) {
    if (text[at_] != '`') return Progress::none;
    ++at_;  // A backtick may hug the value.
    return Progress::passed;
  }
  in_slot_ = recover::opens_block(*fence, text, at_, fence_.has_value());
  fence_.reset();
  if (in_slot_) fence_ = recover::content_of_fence(text.substr(at_, fence->end - at_));
  at_ = in_slot_ ? fence->end : fence->marks_end;
  return Progress::passed;
}

ValueFinder::Progress ValueFinder::pass_tag(std::string_view text) {
  using enum recover::Tag::Kind;
  if (recover::may_become_tag(text, at_)) return Progress::unfinished;
  const auto tag = recover::tag_at(text, at_);
  if (!tag) return Progress::none;
  if (tag->kind == opens_reasoning) reasoning_ = tag;
  if (tag->kind == ends_reasoning) fence_.reset();
  in_call_ |= recover::marks_tool_call(text.substr(at_, tag->end - at_));
  if (tag->kind == opens_reasoning || tag->kind == ends_reasoning) {
    after_reasoning_ = true;
    after_prose_ = after_remark_ = false;
  } else {
    after_remark_ = true;
  }
  in_slot_ = tag->opens_slot();
  at_ = tag->end;
  return Progress::passed;
}

ValueFinder::Progress ValueFinder::pass_reasoning(std::string_view text) {
  const std::size_t end = recover::end_of_reasoning(text, *reasoning_);
  if (end == npos) {
    // The last bytes may be the start of the closing tag.
    const std::size_t searched = text.size() - std::min(text.size(), recover::longest_tag + 3);
    reasoning_->end = std::max(reasoning_->end, searched);
    return Progress::unfinished;
  }
  // A quote or a backtick next may show that the tag is only spoken of.
  const std::string_view rest = text.substr(end);
  if (rest.size() < 3 && rest.find_first_not_of('`') == npos) return Progress::unfinished;
  reasoning_.reset();
  at_ = end;
  return Progress::passed;
}

ValueFinder::Progress ValueFinder::pass_comment(std::string_view text) {
  if (!comment_) {
    if (at_ + 1 == text.size()) return Progress::unfinished;
    if (!recover::starts_comment(text, at_)) return Progress::none;
    comment_ = {at_};
    after_remark_ = true;
  }
  const std::size_t end = comment_->end_in(text);
  if (end == npos) return Progress::unfinished;
  comment_.reset();
  at_ = end;
  return Progress::passed;
}

Opening ValueFinder::opening_at(std::string_view text) const {
  const Opening::Placement placement = placement_at(text);
  const bool is_introduced =
      at_ <= longest_introduction && (in_slot_ || placement != Opening::Placement::embedded);
  return {at_, placement, after_prose_ && !after_reasoning_ && !is_introduced, in_call_,
          placement >= Opening::Placement::expected && !after_prose_ && !after_remark_};
}

Opening::Placement ValueFinder::placement_at(std::string_view text) const {
  using enum Opening::Placement;
  if (fence_ == recover::FenceContent::code) return embedded;
  if (in_slot_ && fence_ == recover::FenceContent::json) return declared;
  if (in_slot_ && (fence_ == recover::FenceContent::plain || !after_prose_)) return expected;
  return in_slot_ || recover::lead_of(text.substr(0, at_)) >= recover::Lead::sentence ? offered
                                                                                      : embedded;
}

void ValueFinder::note_prose() {
  in_slot_ = false;
  after_prose_ = true;
}

}  // namespace holdform::prefix
