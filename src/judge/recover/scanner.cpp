#include "recover/scanner.hpp"

#include "recover/broken_values.hpp"
#include "recover/fences_and_tags.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t max_candidates = 250'000;

}  // namespace

/// One walk over one text. surroundings.hpp says what a slot is.
class Scanner::Walk {
 public:
  Walk(Scanner& scanner, std::string_view text)
      : scanner_(scanner),
        scan_(scanner.scan_),
        text_(trim_end(text)),
        values_(scanner.values_),
        rereading_left_(4 * std::int64_t(text.size()) + 100'000) {}

  void run() {
    values_.begin_array();
    start_ = values_.mark();
    forget_all();
    for (at_ = skip_space(text_, 0); at_ < text_.size(); at_ = skip_space(text_, at_)) step();
    values_.end();
    attach_values();
  }

 private:
  void step() {
    scan_.awaits_value = false;
    if (const auto fence = fence_at(text_, at_)) return pass_fence(*fence);
    if (const auto tag = tag_at(text_, at_)) return pass_tag(*tag);
    const bool taken = take_value();
    in_slot_ = false;
    tag_ = {};
    if (!taken) pass_prose();
    if (rereading_left_ < 0) {
      stop({.state = State::past_limit,
            .fault = "too many brackets open and never close",
            .fault_span = word_at(text_, 0)});
    } else if (scan_.candidates.size() > max_candidates) {
      stop({.state = State::past_limit,
            .fault = "the response holds more than 250,000 separate values",
            .fault_span = scan_.candidates.back().span});
    }
  }

  void pass_fence(const Fence& fence) {
    const Span marks = span_of(at_, fence.end);
    const bool opens = opens_block(fence, text_, at_, !is_empty(fence_));
    // A closing fence without an opening one still wraps the value before it.
    if (opens && fence.marks_end == text_.size() && !scan_.candidates.empty()) {
      Candidate& last = scan_.candidates.back();
      if (is_empty(last.fence)) last.fence = marks;
    }
    fence_ = opens ? marks : Span{};
    in_slot_ = opens;
    scan_.awaits_value = opens;
    at_ = opens ? fence.end : fence.marks_end;
  }

  void pass_tag(const Tag& tag) {
    in_slot_ = tag.opens_slot();
    if (tag.kind == Tag::Kind::opens_reasoning) {
      const std::size_t end = end_of_reasoning(text_, tag);
      if (is_empty(scan_.reasoning)) scan_.reasoning = span_of(at_, std::min(end, text_.size()));
      scan_.reasoning_is_open = end == npos;
      at_ = reasoning_end_ = std::min(end, text_.size());
    } else if (tag.kind == Tag::Kind::ends_reasoning) {
      forget_all();
      scan_.reasoning = span_of(skip_space(text_, 0), tag.end);
      at_ = reasoning_end_ = tag.end;
    } else {
      const std::string_view spelling = text_.substr(at_, tag.end - at_);
      scan_.has_tool_markup |= marks_tool_call(spelling);
      scan_.awaits_value = tag.kind == Tag::Kind::opening && !holds_one_of(spelling, {"|", "｜"});
      tag_ = tag.kind == Tag::Kind::opening ? span_of(at_, tag.end) : Span{};
      note_prose(tag.end);
    }
  }

  void pass_prose() {
    const std::size_t word = std::max(prose_until_, skip(text_, at_ + 1, [&](char c) {
                                        return c == text_[at_] && !is_opener(c) && c != '<';
                                      }));
    note_prose(end_of_plain_prose(text_, word));
  }

  void note_prose(std::size_t end) {
    if (is_empty(scan_.prose) || in_first_prose_) {
      scan_.prose = span_of(is_empty(scan_.prose) ? at_ : scan_.prose.begin,
                            skip_back(text_, end, text::is_space));
      const std::size_t next = skip_space(text_, end);
      in_first_prose_ = !has_at(text_, next, "```") && !has_at(text_, next, "~~~");
    }
    at_ = end;
  }

  void forget_all() {
    values_.rewind(start_);
    scan_.candidates.clear();
    scan_.reasoning = scan_.prose = fence_ = tag_ = {};
    scan_.reasoning_is_open = scan_.awaits_value = in_first_prose_ = false;
    scan_.has_tool_markup = has_array_ = false;
    scanner_.deviations_.clear();
    scanner_.deviation_ends_.clear();
  }

  /// Takes the value at the cursor, with the backticks or comments that hug it, if one is there.
  bool take_value() {
    const std::size_t after_ticks = skip(text_, at_, [](char c) { return c == '`'; });
    const std::size_t begin = in_slot_ ? skip_comments(after_ticks) : after_ticks;
    const bool is_container = is_opener(mark_at(text_, begin));
    if (is_container ? here().is_maths_group() : !here().admits_scalar()) return false;

    const json::Builder::Mark mark = values_.mark();
    const std::size_t deviation_count = scanner_.deviations_.size();
    const Reading reading = scanner_.reader_.read(text_, begin, values_, scanner_.deviations_);
    Candidate candidate{reading.state, Standing::embedded, span_of(begin, reading.end), fence_};
    candidate.fault = reading.fault;
    candidate.fault_span = word_at(text_, reading.end);

    if (reading.state != State::whole) {
      if (is_container ? take_failed(candidate, reading) : take_cut_string(candidate)) return true;
    } else if (is_container &&
               (goes_on_after(text_, candidate.span) || follows_key(text_, begin))) {
      values_.rewind(mark);
      scanner_.deviations_.resize(deviation_count);
      take_fragment(candidate);
      return true;
    } else if (take_whole(candidate, values_.at(mark.size), span_of(at_, after_ticks))) {
      return true;
    }
    values_.rewind(mark);
    scanner_.deviations_.resize(deviation_count);
    rereading_left_ -= std::int64_t(reading.end - at_);
    return false;
  }

  bool take_whole(Candidate candidate, json::Value value, Span ticks) {
    const bool in_ticks =
        !is_empty(ticks) && has_at(text_, candidate.span.end, slice(text_, ticks));
    if (!is_empty(ticks) && !in_ticks) return false;
    std::size_t end = candidate.span.end + (ticks.end - ticks.begin);
    const std::size_t after_comments = skip_comments(end);
    const bool fills_slot = ends_slot(text_, after_comments);
    candidate.standing = here().standing(fills_slot ? after_comments : end);

    if (!value.is_container() && !here().ends_scalar(after_comments)) return false;
    const Mention mention =
        value.is_container() ? here().mention(value, candidate.standing, end) : Mention::none;
    // Numbers in brackets are never the answer, but they may be a rival to a list before them.
    if (mention == Mention::notation || (mention == Mention::numbers && !has_array_)) {
      prose_until_ = end;
      return false;
    }
    if (mention == Mention::numbers) {
      candidate.is_like_citation = true;
      candidate.standing = Standing::embedded;
    }
    has_array_ |= value.is_array();
    note_comments(span_of(ticks.end, candidate.span.begin), false);
    if (fills_slot) note_comments(span_of(end, after_comments), value.is_array());
    if (in_slot_) candidate.tag = tag_;
    if (in_ticks && is_empty(fence_)) candidate.fence = ticks;
    add(candidate, fills_slot ? after_comments : end);
    return true;
  }

  bool take_failed(Candidate candidate, const Reading& reading) {
    if (here().is_quoted_bracket() && !reading.read_quotes) return false;
    const bool leads = here().leads();
    if (reading.state != State::broken) {
      candidate.standing = here().standing(text_.size());
      if (reading.state == State::cut_off &&
          looks_finished(text_, candidate.span.begin, reading.inside_string, !is_empty(fence_))) {
        candidate.state = State::broken;
        candidate.fault =
            reading.inside_string ? "a string is never closed" : "a bracket is never closed";
        candidate.fault_span = last_character(text_);
      }
      stop(candidate);
      return true;
    }

    const bool is_interval = text_[reading.end] == ')' && !reading.read_quotes;
    if (is_interval || !(reading.made_progress || leads)) return false;
    const Extent extent = match_brackets(text_, candidate.span.begin, 0, !reading.read_quotes);
    candidate.span.end = std::uint32_t(
        is_abandoned_draft(extent, reading) ? extent.end : std::max(extent.end, reading.end));
    candidate.standing = here().standing(candidate.span.end);
    const bool alone = candidate.standing == Standing::alone;
    const bool has_punctuation =
        slice(text_, candidate.span).find_first_of(alone ? "\"',:{[0123456789" : "\"',:{[", 1) !=
        npos;
    const bool is_attempt =
        reading.read_quotes || (reading.made_progress ? extent.closed || leads : has_punctuation);
    if (is_attempt) {
      add(candidate, candidate.span.end);
    } else {
      rereading_left_ -= std::int64_t(extent.end - at_);
    }
    return is_attempt;
  }

  /// Whether the reasoning ends inside the last string that was read.
  [[nodiscard]] bool is_abandoned_draft(Extent extent, const Reading& reading) const {
    const auto tag = tag_at(text_, skip_space(text_, extent.end));
    return tag && tag->kind == Tag::Kind::ends_reasoning && extent.end < reading.end &&
           std::count(text_.begin() + extent.end, text_.begin() + reading.end, '"') <= 1;
  }

  bool take_cut_string(Candidate candidate) {
    const bool is_answer =
        candidate.state == State::past_limit ||
        (candidate.state == State::cut_off && byte_at(text_, candidate.span.begin) == '"');
    candidate.standing = Standing::alone;
    if (is_answer) stop(candidate);
    return is_answer;
  }

  void take_fragment(Candidate candidate) {
    const std::size_t next = skip_space(text_, candidate.span.end);
    const bool goes_on = goes_on_after(text_, candidate.span);
    candidate.state = State::broken;
    candidate.fault = goes_on ? "the value closes before this, but more of it follows"
                              : "this follows a key, but no brace opens its object";
    candidate.fault_span = word_at(text_, goes_on ? next : candidate.span.begin);
    if (goes_on) candidate.span.end = std::uint32_t(match_brackets(text_, next, 1, true).end);
    candidate.standing = std::max(here().standing(candidate.span.end), Standing::announced);
    add(candidate, std::max<std::size_t>(candidate.span.end, next));
  }

  [[nodiscard]] Surroundings here() const {
    const bool follows_value =
        !scan_.candidates.empty() && skip_back(text_, at_, text::is_space) <= taken_until_;
    return {text_, at_, in_slot_, follows_value};
  }

  /// Passes white space of any kind, and whole comments.
  [[nodiscard]] std::size_t skip_comments(std::size_t from) {
    std::size_t at = skip_space(text_, from);
    for (std::size_t end = 0; (end = end_of_trivia(at)) != at; at = skip_space(text_, end)) {
      rereading_left_ -= std::int64_t(std::min(end, text_.size()) - at);
      if (end == npos) break;
    }
    return at;
  }

  [[nodiscard]] std::size_t end_of_trivia(std::size_t at) const {
    const std::size_t space = other_space_at(text_, at);
    return space > 0 ? at + space : end_of_comment(text_, at);
  }

  void note_comments(Span around, bool among_items) {
    const std::string_view comments = trim_end(slice(text_, around));
    const std::size_t first = skip_space(comments, 0);
    if (first == comments.size()) return;
    const bool omits = stands_for_omitted_items(comments, among_items);
    const DeviationKind kind = omits                        ? DeviationKind::omitted_items
                               : comments.find('/') != npos ? DeviationKind::comment
                                                            : DeviationKind::odd_space;
    scanner_.deviations_.push_back(
        {kind, span_of(around.begin + first, around.begin + comments.size())});
  }

  void add(const Candidate& candidate, std::size_t end) {
    scan_.candidates.push_back(candidate);
    scan_.candidates.back().reasoning_end = std::uint32_t(reasoning_end_);
    scanner_.deviation_ends_.push_back(std::uint32_t(scanner_.deviations_.size()));
    in_first_prose_ = false;
    at_ = taken_until_ = end;
  }

  void stop(Candidate candidate) {
    candidate.span.end = std::uint32_t(text_.size());
    add(candidate, text_.size());
    rereading_left_ = 0;
  }

  /// Values and deviations move while more are added, so candidates point to them only at the end.
  void attach_values() {
    auto value = scanner_.values_.root().items().begin();
    std::size_t deviations_begin = 0;
    for (std::size_t i = 0; i < scan_.candidates.size(); ++i) {
      Candidate& candidate = scan_.candidates[i];
      if (candidate.state == State::whole) candidate.value = *value++;
      const std::size_t deviations_end = scanner_.deviation_ends_[i];
      candidate.deviations = std::span(scanner_.deviations_)
                                 .subspan(deviations_begin, deviations_end - deviations_begin);
      deviations_begin = deviations_end;
    }
  }

  Scanner& scanner_;
  Scan& scan_;
  std::string_view text_;
  json::Builder values_;
  json::Builder::Mark start_{};
  /// Bytes that may still be read as a value and then again as prose. It keeps the walk linear.
  std::int64_t rereading_left_;

  std::size_t at_ = 0;
  std::size_t taken_until_ = 0;
  std::size_t prose_until_ = 0;
  std::size_t reasoning_end_ = 0;
  Span fence_;
  Span tag_;
  bool in_slot_ = true;
  bool in_first_prose_ = false;
  bool has_array_ = false;
};

const Scan& Scanner::scan(std::string_view text) {
  Walk(*this, text).run();
  return scan_;
}

}  // namespace holdform::recover
