#include "recover/string_reader.hpp"

#include <cstring>
#include <vector>

#include "json/scan.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::recover {
namespace {

using faults::two_kinds_of_quotes;

}  // namespace

StringToken StringReader::read_slowly(std::size_t begin, const Quotes& quotes, bool is_key) {
  begin_ = begin;
  quotes_ = quotes;
  at_ = begin + quotes.open.size();
  backslashes_.reset();
  size_ = 0;
  const char stop = quotes.stop();
  if (quotes.are_escaped()) return read_escaped_twice(is_key);
  if (quotes.open != "\"") deviations_.note(DeviationKind::other_quotes, span_of(begin, at_));
  if (quotes.are_raw()) return read_raw();

  for (;;) {
    copy_ordinary(stop);
    if (at_ >= text_.size()) return {text_.size(), describe(json::Fault::unexpected_end)};
    const char c = text_[at_];
    if (c == quotes.close.front() &&
        (quotes.close.size() == 1 || has_at(text_, at_, quotes.close))) {
      return {at_ + quotes.close.size(), {}, {buffer_.data(), size_}};
    }

    if (c == '\\') {
      if (!take_plain_escape()) read_escape();
    } else if (c == '"') {
      if (may_end_curly_string(mark_at(text_, skip_space(text_, at_ + 1)))) {
        return {at_, two_kinds_of_quotes};
      }
      put(text_[at_++]);
    } else if (static_cast<unsigned char>(c) < ' ') {
      if (leaves_key_open(c, is_key)) return {at_, faults::open_key};
      deviations_.note(DeviationKind::control_character, span_of(at_, at_ + 1));
      put(text_[at_++]);
    } else if (const std::string_view fault = read_non_ascii(); !fault.empty()) {
      return {at_, fault};
    }
  }
}

StringToken StringReader::read_raw() {
  const std::size_t begin = at_;
  const std::size_t end = text_.find(quotes_.close, begin);
  if (end == npos) return {text_.size(), describe(json::Fault::unexpected_end)};
  while (at_ < end) {
    const std::size_t length =
        (text_[at_] & 0x80) == 0 ? 1 : text::sequence_length(text_.substr(at_));
    if (length == 0) return {at_, describe(json::Fault::bad_utf8)};
    at_ += length;
  }
  return {end + quotes_.close.size(), {}, text_.substr(begin, end - begin)};
}

/// Takes off one level of escapes, and reads the string that is left.
StringToken StringReader::read_escaped_twice(bool is_key) {
  deviations_.note(DeviationKind::escaped_again, span_of(begin_, at_));
  std::string once = "\"";
  while (!has_at(text_, at_, quotes_.close)) {
    if (at_ >= text_.size()) return {text_.size(), describe(json::Fault::unexpected_end)};
    if (text_[at_] == '"') return {at_, two_kinds_of_quotes};
    if (leaves_key_open(text_[at_], is_key)) return {at_, faults::open_key};
    if (text_[at_] != '\\') {
      once += text_[at_++];
      continue;
    }
    const std::size_t begin = at_;
    for (const std::size_t end = at_ + twice_escaped_length(text_, at_); at_ < end; at_ += 2) {
      const char letter = byte_at(text_, at_ + 1);
      if (!is_among(letter, "\\\"/")) {
        // An escape such as \n may be left at one level, but not right after a backslash.
        if (at_ > begin) note_at_cursor(DeviationKind::ambiguous_backslash, 2);
        once += '\\';
      }
      once += letter;
    }
  }
  once += '"';

  std::vector<Deviation> found;
  DeviationLog log(found);
  StringReader inner(once, unescaped_, log, buffer_);
  const StringToken token = inner.read_slowly(0, {"\"", "\""}, is_key);
  if (!token.fault.empty()) return {at_, token.fault};
  at_ += quotes_.close.size();
  for (const Deviation& one : found) {
    deviations_.note(one.kind, span_of(begin_, at_), std::uint32_t(begin_));
  }
  unescaped_ = inner.unescaped_;
  depended_on_escaping_ |= inner.depended_on_escaping_;
  return {at_, {}, token.content};
}

/// Leaves room in the buffer for the one character or escape that follows.
void StringReader::copy_ordinary(char quote) {
  const char* const run = text_.data() + at_;
  auto length = std::size_t(json::find_special(run, text_.data() + text_.size(), quote) - run);
  // Between longer quotes, a character past ASCII may be one of them.
  if (quotes_.open.size() == 1) length += json::printable_length(text_.substr(at_ + length), quote);
  const std::size_t needed = size_ + length + json::chunk_bytes;
  if (needed > buffer_.size()) buffer_.resize(2 * needed);
  std::memcpy(&buffer_[size_], run, length);
  at_ += length;
  size_ += length;
}

std::string_view StringReader::read_non_ascii() {
  if (quotes_.open.size() > 1 && has_at(text_, at_, quotes_.open)) return two_kinds_of_quotes;
  const std::size_t length = text::sequence_length(text_.substr(at_));
  if (length == 0) {
    const bool cut_short = static_cast<unsigned char>(text_[at_]) >= 0xC2 &&
                           text_.size() - at_ < 4 &&
                           skip(text_, at_ + 1, text::is_continuation) == text_.size();
    if (cut_short) at_ = text_.size();
    return describe(json::Fault::bad_utf8);
  }
  for (std::size_t count = 0; count < length; ++count) put(text_[at_++]);
  return {};
}

bool StringReader::take_plain_escape() {
  const char letter = byte_at(text_, at_ + 1);
  const char meaning = json::simple_escape(letter);
  if (meaning == 0 || unescaped_ || may_be_doubted(text_, at_)) return false;
  depended_on_escaping_ |= letter != '"';
  put(meaning);
  at_ += 2;
  return true;
}

void StringReader::read_escape() {
  const char letter = byte_at(text_, at_ + 1);
  // Single quotes are Python's, where \' is no slip, and \xe9 is one character.
  if (quotes_.close.front() == '\'' && quotes_.close.size() == 1) {
    if (letter == '\'') {
      put(letter);
      at_ += 2;
      return;
    }
    const std::size_t digits = letter == 'x' ? 2 : letter == 'U' ? 8 : 0;
    if (digits > 0 && skip(text_, at_ + 2, text::is_hex) >= at_ + 2 + digits) {
      note_at_cursor(DeviationKind::ambiguous_backslash, 2 + digits);
    }
  }

  const Backslash meaning = meaning_of_backslash();
  const auto word_length = [&] {
    return std::max<std::size_t>(2, skip(text_, at_ + 1, is_letter) - at_);
  };
  switch (meaning) {
    case Backslash::invalid:
      return keep_backslash(DeviationKind::invalid_escape, letter > ' ' ? 2 : 1);
    case Backslash::latex_command:
      return keep_backslash(DeviationKind::lost_backslash, word_length());
    case Backslash::needless: note_at_cursor(DeviationKind::needless_escape, 2); break;
    case Backslash::row_break: put(letter); break;
    case Backslash::suspect: note_at_cursor(DeviationKind::suspect_backslash, word_length()); break;
    case Backslash::ambiguous: note_at_cursor(DeviationKind::ambiguous_backslash, 2); break;
    case Backslash::as_json: break;
  }
  depended_on_escaping_ |= !unescaped_ && letter != '"';
  read_as_json();
}

Backslash StringReader::meaning_of_backslash() {
  if (!backslashes_) backslashes_.emplace(body());
  return backslashes_->meaning_at(at_ - begin_ - quotes_.open.size(), unescaped_);
}

void StringReader::read_as_json() {
  if (const auto escape = json::read_unicode_escape(text_.substr(at_))) {
    size_ = std::size_t(text::encode(escape->code_point, &buffer_[size_]) - buffer_.data());
    at_ += escape->length;
    return;
  }
  const char letter = text_[at_ + 1];
  const char meaning = json::simple_escape(letter);
  put(meaning != 0 ? meaning : letter);
  at_ += 2;
}

void StringReader::keep_backslash(DeviationKind kind, std::size_t length) {
  note_at_cursor(kind, length);
  unescaped_ = true;
  put(text_[at_++]);
}

void StringReader::note_at_cursor(DeviationKind kind, std::size_t length) {
  deviations_.note(kind, span_of(at_, at_ + length), std::uint32_t(begin_));
}

/// It also ends where the reading must fail, at a second opening quote, which keeps time linear.
std::string_view StringReader::body() const {
  const std::size_t begin = begin_ + quotes_.open.size();
  const char first = quotes_.close.front();
  for (std::size_t end = text_.find(first, at_); end != npos; end = text_.find(first, end + 1)) {
    std::size_t run = end;
    while (run > at_ && text_[run - 1] == '\\') --run;
    const bool is_escaped = (end - run) % 2 == 1 && text::is_ascii(first);
    if (!is_escaped && (has_at(text_, end, quotes_.close) || has_at(text_, end, quotes_.open))) {
      return text_.substr(begin, end - begin);
    }
  }
  return text_.substr(begin);
}

}  // namespace holdform::recover
