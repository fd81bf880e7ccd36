#include "recover/answer_rule.hpp"

#include "recover/fences_and_tags.hpp"
#include "recover/retractions.hpp"
#include "recover/templates.hpp"
#include "recover/text.hpp"
#include "recover/wording.hpp"

namespace holdform::recover {
namespace {

/// The text before the candidate and its own fence or tag, back to any reasoning.
std::string_view text_before(std::string_view text, const Candidate& candidate) {
  std::size_t begin = candidate.span.begin;
  for (const Span mark : {candidate.tag, candidate.fence, candidate.tag}) {
    if (!is_empty(mark) && mark.end <= begin && skip_space(text, mark.end) >= begin) {
      begin = mark.begin;
    }
  }
  return text.substr(0, begin).substr(std::min<std::size_t>(candidate.reasoning_end, begin));
}

/// The text after the candidate and the marks that close its fence or its tags.
std::string_view text_after(std::string_view text, const Candidate& candidate) {
  for (std::size_t at = candidate.span.end;;) {
    at = skip(text, at, [](char c) { return text::is_space(c) || c == '`' || c == '~'; });
    const auto tag = at < text.size() ? tag_at(text, at) : std::nullopt;
    if (!tag) return text.substr(at);
    if (tag->kind == Tag::Kind::opens_reasoning) return text.substr(tag->end);
    at = tag->end;
  }
}

bool is_template(std::string_view text, const Candidate& candidate) {
  // Most values show at a glance that they hold data.
  for (const json::Member member : candidate.value.members()) {
    if (member.value.is_number()
            ? member.value.digits().size() > 3 || member.value.digits()[0] != '0'
            : member.value.type() == json::Type::boolean) {
      return false;
    }
  }
  return TemplateDetector(slice(text, candidate.span)).blanks() > 1;
}

}  // namespace

std::optional<std::string_view> why_no_answer(std::string_view text, const Candidate& candidate,
                                              const FieldTest& is_field) {
  if (candidate.standing == Standing::embedded ||
      (candidate.standing == Standing::announced && is_stated_in_passing(text, candidate.span))) {
    return "the value is only a part of a sentence or of code; the answer must stand alone";
  }
  if (is_part_of_program(text, candidate)) {
    return "the value is only a part of a program; its result is wanted, as JSON";
  }
  if (is_one_field(text, candidate, is_field)) {
    return "the value is only one field of another notation; the whole is wanted, as JSON";
  }
  const std::string_view fence = slice(text, candidate.fence);
  const bool fence_objects = !fence.ends_with("json") && !fence.empty() &&
                             content_of_fence(fence) == FenceContent::code &&
                             marks_no_answer(fence);
  if (fence_objects || (!is_empty(candidate.tag) && marks_no_answer(slice(text, candidate.tag)))) {
    return "its tag or fence marks the value as an error, an example, a draft or the input";
  }
  const std::string_view before = text_before(text, candidate);
  const std::string_view after = text_after(text, candidate);
  if (introduces_no_answer(before)) {
    return "the text before the value offers it as an example, a draft, a part or the input";
  }
  if (!after.empty() && (labels_it_example(after) || takes_back(after, candidate.value))) {
    return "the text after the value takes it back, or says that it is not the whole answer";
  }
  const bool has_prose = !after.empty() || skip_space(before, 0) < before.size();
  if (has_prose && is_template(text, candidate)) {
    return "the value is a template, with no data in it";
  }
  return std::nullopt;
}

bool is_followed_by_prose(std::string_view text, const Candidate& candidate) {
  const std::string_view after = text_after(text, candidate);
  const bool is_start_of_closing_tag = after.starts_with("</") && may_become_tag(after, 0);
  return !after.empty() && !is_start_of_closing_tag;
}

}  // namespace holdform::recover
