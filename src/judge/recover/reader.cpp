#include "recover/reader.hpp"

#include "json/compare.hpp"
#include "recover/phrases.hpp"
#include "recover/string_reader.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

using faults::inner_quote;
using json::Fault;

/// One pass over one value, by recursive descent. Each method returns false at a fault.
class Pass {
 public:
  Pass(std::string_view text, bool unescaped, json::Builder& out, DeviationLog& deviations,
       std::string& buffer)
      : text_(text),
        out_(out),
        deviations_(deviations),
        strings_(text, unescaped, deviations, buffer) {}

  Reading run(std::size_t begin) {
    at_ = begin;
    if (!value(0)) return reading_;
    reading_.end = at_;
    if (has_escaped_space_ && !has_escaped_quotes_) note_pair_of_backslashes(begin);
    return reading_;
  }

  [[nodiscard]] bool misread() const { return strings_.misread(); }
  [[nodiscard]] bool found_repeats() const { return found_repeats_; }

 private:
  [[nodiscard]] char peek() const { return byte_at(text_, at_); }

  [[nodiscard]] char mark() const { return mark_at(text_, at_); }

  void pass_mark() {
    if (text_[at_++] != wide_lead) return;
    at_ += 2;
    deviations_.note(DeviationKind::wide_punctuation, span_of(at_ - 3, at_));
  }

  bool value(std::size_t depth) {
    const char c = mark();
    if (is_opener(c)) return container(depth + 1, c == '{');
    if (const auto quotes = quotes_at(text_, at_)) return string(*quotes, false);
    if (starts_number(text_, at_)) return number();
    return literal();
  }

  bool container(std::size_t depth, bool is_object) {
    if (depth > json::max_depth) return fail_at_limit(Fault::too_deep);
    const std::size_t index = out_.size();
    const char closer = is_object ? '}' : ']';
    is_object ? out_.begin_object(std::uint32_t(at_)) : out_.begin_array(std::uint32_t(at_));
    pass_mark();
    const bool is_doubled = is_object && peek() == '{' && text_[at_ - 1] == '{';
    if (is_doubled) {
      deviations_.note(DeviationKind::doubled_braces, span_of(at_ - 1, at_ + 1));
      has_doubled_braces_ = true;
      ++at_;
    }
    among_items_ = !is_object;
    first_comment_ = 0;
    if (!trivia()) return false;
    if (mark() == closer && first_comment_ != 0) note_only_a_comment();
    while (mark() != closer) {
      if (is_object && !key()) return false;
      if (!value(depth) || !separator(is_object, closer)) return false;
    }
    pass_mark();
    if (is_doubled) {
      if (peek() != '}') return fail(faults::lone_brace);
      ++at_;
    }
    container_end_ = at_;
    out_.end(std::uint32_t(at_));
    if (is_object && !found_repeats_) found_repeats_ = json::has_repeated_key(out_.at(index));
    return true;
  }

  /// Passes what follows a member or an item, up to the next one or the closing bracket.
  bool separator(bool is_object, char closer) {
    const std::size_t value_end = at_;
    among_items_ = !is_object;
    const bool after_string = string_end_ == at_;
    if (after_string && starts_comment(text_, at_)) return fail(inner_quote);
    if (!trivia()) return false;
    if (mark() == closer) return true;
    if (mark() == ',') {
      note_progress(after_string);
      if (peek() != ',' && may_group_digits(text_, at_)) return fail(faults::comma_in_number);
      const std::size_t comma = at_;
      pass_mark();
      if (!trivia()) return false;
      if (mark() == closer)
        deviations_.note(DeviationKind::trailing_comma,
                         span_of(comma, comma + mark_length(text_, comma)));
      return true;
    }
    const AfterValue after{.in_object = is_object,
                           .was_string = after_string,
                           .was_container = container_end_ == value_end,
                           .new_line = text_.substr(value_end, at_ - value_end).find('\n') != npos};
    if (lacks_only_comma(text_, at_, after)) {
      deviations_.note(DeviationKind::missing_comma, last_character(text_.substr(0, value_end)));
      return true;
    }
    return fail(separator_fault(text_, at_, after));
  }

  bool key() {
    const auto quotes = quotes_at(text_, at_);
    if (!(quotes ? string(*quotes, true) : unquoted_key())) return false;
    if (quotes && starts_comment(text_, at_)) return fail(inner_quote);
    if (!trivia()) return false;
    if (mark() != ':') return fail(describe(Fault::expected_colon));
    note_progress(quotes.has_value());
    pass_mark();
    return trivia();
  }

  bool unquoted_key() {
    const std::size_t begin = at_;
    while (const std::size_t length = key_character(text_, at_)) at_ += length;
    if (at_ == begin) return fail(key_fault(text_, at_));
    if (continues_number(text_, begin)) {
      at_ = begin - 1;
      return fail(faults::comma_in_number);
    }
    deviations_.note(DeviationKind::unquoted_key, span_of(begin, at_));
    out_.key(text_.substr(begin, at_ - begin), span_of(begin, at_));
    return true;
  }

  bool string(const Quotes& quotes, bool is_key) {
    const StringToken token = strings_.read(at_, quotes, is_key);
    const Span span = span_of(at_, token.end);
    string_end_ = at_ = token.end;
    if (!token.fault.empty()) {
      reading_.inside_string = true;
      return fail(token.fault);
    }
    has_escaped_quotes_ |= quotes.are_escaped();
    // If the braces were doubled for a template, so were those in its strings.
    if (has_doubled_braces_ && token.content.find("{{") != npos) {
      deviations_.note(DeviationKind::ambiguous_braces, span, span.begin);
    }
    out_.string(token.content, span);
    return true;
  }

  bool number() {
    const char* const end = text_.data() + text_.size();
    const json::NumberToken token = json::scan_number(
        text_.data() + at_, [&](const char* at) { return at < end ? *at : '\0'; });
    if (token.fault == Fault::huge_exponent) return fail_at_limit(Fault::huge_exponent);
    const Span span = span_of(at_, std::size_t(token.end - text_.data()));
    at_ = span.end;
    if (token.fault) return fail(describe(*token.fault));
    out_.number(slice(text_, span), span);
    return true;
  }

  bool literal() {
    const std::string_view word = bare_word_at(text_, at_);
    const Span span = span_of(at_, at_ + word.size());
    for (const Literal& known : literals) {
      if (word == known.word) {
        if (!text::is_lower(word.front())) deviations_.note(DeviationKind::python_literal, span);
        known.type == json::Type::null ? out_.null(span) : out_.boolean(known.truth, span);
        at_ = span.end;
        return true;
      }
      if (span.end == text_.size() && known.word.starts_with(word)) at_ = span.end;
    }
    const std::string_view fault = value_fault(text_, at_, word);
    // These show that a value was meant, where any other word may be prose.
    if (fault == faults::placeholder || fault == faults::not_a_number) note_progress(false);
    return fail(fault);
  }

  /// Passes white space and comments.
  bool trivia() {
    at_ = skip_space(text_, at_);
    const char c = peek();
    return (c != '/' && c != '\\' && (c & 0x80) == 0) || rare_trivia();
  }

  [[gnu::noinline]] bool rare_trivia() {
    for (std::size_t end = 0;; at_ = skip_space(text_, end)) {
      if (const std::size_t length = odd_space_at(text_, at_)) {
        deviations_.note(DeviationKind::odd_space, span_of(at_, end = at_ + length));
      } else if (is_escaped_space(text_, at_)) {
        deviations_.note(DeviationKind::escaped_again, span_of(at_, end = at_ + 2));
        has_escaped_space_ = true;
      } else if ((end = end_of_comment(text_, at_)) == npos ||
                 (at_ + 1 == text_.size() && is_among(peek(), "/\\"))) {
        at_ = text_.size();
        return fail({});
      } else if (end == at_) {
        return true;
      } else {
        const Span span = span_of(at_, end);
        const bool omits = stands_for_omitted_items(slice(text_, span), among_items_);
        deviations_.note(omits ? DeviationKind::omitted_items : DeviationKind::comment, span);
        if (first_comment_ == 0) first_comment_ = at_;
      }
    }
  }

  void note_only_a_comment() {
    const std::string_view comment = trim_end(slice(text_, span_of(first_comment_, at_)));
    if (!says_nothing_is_there(comment) && !stands_for_omitted_items(comment, among_items_)) {
      deviations_.note(DeviationKind::omitted_items,
                       span_of(first_comment_, first_comment_ + comment.size()));
    }
  }

  /// Where line breaks were escaped again and quotes were not, backslashes may or may not be.
  void note_pair_of_backslashes(std::size_t begin) {
    if (const std::size_t pair = text_.substr(0, at_).find("\\\\", begin); pair != npos) {
      deviations_.note(DeviationKind::ambiguous_backslash, span_of(pair, pair + 2),
                       std::uint32_t(begin));
    }
  }

  void note_progress(bool quoted) {
    reading_.made_progress = true;
    reading_.read_quotes |= quoted;
  }

  bool fail(std::string_view fault) {
    const bool ended = at_ >= text_.size();
    reading_.state = ended ? State::cut_off : State::broken;
    reading_.fault = ended ? describe(Fault::unexpected_end) : fault;
    reading_.end = std::min(at_, text_.size());
    return false;
  }

  bool fail_at_limit(Fault fault) {
    fail(describe(fault));
    reading_.state = State::past_limit;
    return false;
  }

  std::string_view text_;
  json::Builder& out_;
  DeviationLog& deviations_;
  StringReader strings_;
  std::size_t at_ = 0;
  std::size_t string_end_ = npos;
  std::size_t container_end_ = npos;
  std::size_t first_comment_ = 0;  // Since the last opening bracket, or 0.
  bool among_items_ = false;
  bool has_doubled_braces_ = false;
  bool has_escaped_space_ = false;
  bool has_escaped_quotes_ = false;
  bool found_repeats_ = false;
  Reading reading_;
};

/// Leaves only the first member of each name in the last value of `out`, which begins at `index`,
/// and notes for each one left out whether it agreed with the first.
void drop_repeats(json::Builder& out, std::size_t index, DeviationLog& deviations) {
  const json::Value root = out.at(index);
  std::vector<bool> dropped(root.node()->extent());
  const auto note = [&](const json::Member& first, const json::Member& again) {
    deviations.note(
        first.value == again.value ? DeviationKind::repeated_key : DeviationKind::conflicting_key,
        again.key.span(), first.key.span().begin);
    dropped[std::size_t(again.key.node() - root.node())] = true;
  };
  for (std::size_t at = 0; at < dropped.size(); ++at) {
    if (dropped[at]) {
      at += root.node()[at + 1].extent();
    } else if (const json::Value value(root.node() + at); value.is_object()) {
      json::for_each_repeat(value, note);
    }
  }
  out.erase_members(index, dropped);
}

}  // namespace

Reading Reader::read(std::string_view text, std::size_t begin, json::Builder& out,
                     std::vector<Deviation>& deviations) {
  const json::Builder::Mark mark = out.mark();
  DeviationLog log(deviations);
  // One lost backslash can change the reading of the escapes before it, and so start a second pass.
  for (bool unescaped = false;; unescaped = true) {
    Pass pass(text, unescaped, out, log, buffer_);
    const Reading reading = pass.run(begin);
    if (reading.state == State::whole && !pass.misread()) {
      if (pass.found_repeats()) drop_repeats(out, mark.size, log);
      return reading;
    }
    out.rewind(mark);
    log.clear();
    if (reading.state != State::whole) return reading;
  }
}

}  // namespace holdform::recover
