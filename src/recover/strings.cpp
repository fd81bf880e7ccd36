#include "recover/strings.hpp"

#include <array>
#include <cctype>

#include "json/scan.hpp"
#include "json/utf8.hpp"
#include "recover/latex.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr std::string_view two_kinds_of_quotes = "the quotes of this string do not pair up";

bool is_hex(char c) {
  return std::isxdigit(static_cast<unsigned char>(c)) != 0;
}

}  // namespace

StringToken StringReader::read_slowly(std::size_t begin, const Quotes& quotes, bool is_key) {
  begin_ = begin;
  quotes_ = quotes;
  at_ = begin + quotes.open.size();
  maths_.reset();
  buffer_.clear();
  const char stop = quotes.close == "'" ? '\'' : '"';
  if (quotes.open != "\"") slips_.note(SlipKind::other_quotes, span_of(begin, at_));

  for (;;) {
    const char* const run = text_.data() + at_;
    const std::string_view ordinary(run,
                                    json::find_special(run, text_.data() + text_.size(), stop));
    at_ += ordinary.size();
    if (at_ >= text_.size()) return {text_.size(), describe(json::Fault::unexpected_end)};
    const char c = text_[at_];
    if (c == quotes.close.front() && has_at(text_, at_, quotes.close)) {
      const std::size_t end = at_ + quotes.close.size();
      return {end, {}, buffer_.empty() ? ordinary : buffer_.append(ordinary)};
    }
    buffer_ += ordinary;

    if (c == '\\') {
      read_escape();
    } else if (c == '"') {
      // In curly quotes, a straight one before punctuation may be where the string was to end.
      const char next = byte_at(text_, skip_space(text_, at_ + 1));
      if (next == ',' || next == ':' || is_closer(next)) return {at_, two_kinds_of_quotes};
      buffer_ += text_[at_++];
    } else if (static_cast<unsigned char>(c) < ' ') {
      if (is_key && c == '\n') return {at_, "a key is not closed on its line"};
      slips_.note(SlipKind::control_character, span_of(at_, at_ + 1));
      buffer_ += text_[at_++];
    } else if (const std::string_view fault = read_non_ascii(); !fault.empty()) {
      return {at_, fault};
    }
  }
}

std::string_view StringReader::read_non_ascii() {
  if (quotes_.open.size() > 1 && has_at(text_, at_, quotes_.open)) return two_kinds_of_quotes;
  const std::size_t length = json::sequence_length(text_.substr(at_));
  if (length == 0) {
    const bool cut_short = static_cast<unsigned char>(text_[at_]) >= 0xC2 &&
                           text_.size() - at_ < 4 &&
                           skip(text_, at_ + 1, json::is_continuation) == text_.size();
    if (cut_short) at_ = text_.size();
    return describe(json::Fault::bad_utf8);
  }
  buffer_ += text_.substr(at_, length);
  at_ += length;
  return {};
}

void StringReader::read_escape() {
  const char letter = byte_at(text_, at_ + 1);
  const char meaning = json::simple_escape(letter);
  if (meaning != 0 && meaning < ' ') return read_control_escape(meaning);

  if (meaning != 0) {
    const bool row_break = unescaped_ && letter == '\\' && text_[at_ - 1] != '\\' &&
                           json::is_space(byte_at(text_, at_ + 2));
    buffer_.append(row_break ? 2 : 1, meaning);
    at_ += 2;
  } else if (letter == '\'' || letter == '_') {
    if (letter != quotes_.close.front())
      slips_.note(SlipKind::needless_escape, span_of(at_, at_ + 2));
    buffer_ += letter;
    at_ += 2;
  } else if (const auto escape = json::read_unicode_escape(text_.substr(at_))) {
    std::array<char, 4> bytes{};
    buffer_.append(bytes.data(), json::encode(escape->code_point, bytes.data()));
    at_ += escape->length;
  } else {
    // Single quotes are Python's, where \xe9 is one character.
    if (quotes_.close == "'" && letter == 'x' && is_hex(byte_at(text_, at_ + 2)) &&
        is_hex(byte_at(text_, at_ + 3))) {
      slips_.note(SlipKind::ambiguous_backslash, span_of(at_, at_ + 4), std::uint32_t(begin_));
    }
    keep_backslash(SlipKind::invalid_escape, letter > ' ' ? 2 : 1);
  }
}

void StringReader::read_control_escape(char meaning) {
  const Command command = command_at(text_, at_);
  if (command == Command::certain ||
      (command == Command::doubtful && (unescaped_ || between_dollars()))) {
    return keep_backslash(SlipKind::lost_backslash, skip(text_, at_ + 1, is_letter) - at_);
  }
  if (unescaped_ && json::is_lower(byte_at(text_, at_ + 2))) {
    slips_.note(SlipKind::ambiguous_backslash, span_of(at_, at_ + 2), std::uint32_t(begin_));
  } else if (command == Command::suspect && between_dollars()) {
    slips_.note(SlipKind::suspect_backslash, span_of(at_, at_ + 3), std::uint32_t(begin_));
  }
  buffer_ += meaning;
  at_ += 2;
}

void StringReader::keep_backslash(SlipKind kind, std::size_t length) {
  slips_.note(kind, span_of(at_, at_ + length), std::uint32_t(begin_));
  found_unescaped_ = true;
  buffer_ += text_[at_++];
}

bool StringReader::between_dollars() {
  if (!maths_) {
    maths_ = Span{};
    for (std::size_t at = begin_ + 1; at < text_.size() && !has_at(text_, at, quotes_.close);
         ++at) {
      if (text_[at] == '\\') {
        ++at;
      } else if (text_[at] == '$') {
        maths_ = span_of(maths_->begin == 0 ? at : maths_->begin, at);
      }
    }
  }
  return maths_->begin < at_ && at_ < maths_->end;
}

}  // namespace holdform::recover
