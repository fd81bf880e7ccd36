#include "recover/string_reader.hpp"

#include <cstring>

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
  maths_.reset();
  size_ = 0;
  const char stop = quotes.stop();
  if (quotes.open != "\"") deviations_.note(DeviationKind::other_quotes, span_of(begin, at_));

  for (;;) {
    copy_ordinary(stop);
    if (at_ >= text_.size()) return {text_.size(), describe(json::Fault::unexpected_end)};
    const char c = text_[at_];
    if (c == quotes.close.front() &&
        (quotes.close.size() == 1 || has_at(text_, at_, quotes.close))) {
      return {at_ + quotes.close.size(), {}, {buffer_.data(), size_}};
    }

    if (c == '\\') {
      read_escape();
    } else if (c == '"') {
      if (may_end_curly_string(byte_at(text_, skip_space(text_, at_ + 1)))) {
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

/// Leaves room in the buffer for the one character or escape that follows.
void StringReader::copy_ordinary(char quote) {
  for (std::size_t lane = json::chunk_bytes; lane == json::chunk_bytes;
       at_ += lane, size_ += lane) {
    if (size_ + 2 * json::chunk_bytes > buffer_.size())
      buffer_.resize(2 * (size_ + json::chunk_bytes));
    const char* const run = text_.data() + at_;
    if (at_ + json::chunk_bytes <= text_.size()) {
      lane = json::first_special(json::load_chunk(run), quote);
      std::memcpy(&buffer_[size_], run, json::chunk_bytes);
    } else {
      lane = std::size_t(json::find_special(run, text_.data() + text_.size(), quote) - run);
      std::memcpy(&buffer_[size_], run, lane);
    }
  }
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

void StringReader::read_escape() {
  const char letter = byte_at(text_, at_ + 1);
  const Escape kind = escape_at(text_, at_);
  if (kind == Escape::control) return read_control_escape(json::simple_escape(letter));

  if (kind == Escape::character || kind == Escape::row_break) {
    const bool row_break = kind == Escape::row_break && text_[at_ - 1] != '\\';
    depended_on_escaping_ |= row_break && !unescaped_;
    if (row_break && unescaped_) put(letter);
    put(letter);
    at_ += 2;
  } else if (kind == Escape::needless) {
    if (letter != quotes_.close.front())
      deviations_.note(DeviationKind::needless_escape, span_of(at_, at_ + 2));
    put(letter);
    at_ += 2;
  } else if (const auto escape = json::read_unicode_escape(text_.substr(at_))) {
    size_ = std::size_t(text::encode(escape->code_point, &buffer_[size_]) - buffer_.data());
    at_ += escape->length;
  } else {
    // Single quotes are Python's, where \xe9 is one character.
    if (quotes_.close == "'" && letter == 'x' && text::is_hex(byte_at(text_, at_ + 2)) &&
        text::is_hex(byte_at(text_, at_ + 3))) {
      deviations_.note(DeviationKind::ambiguous_backslash, span_of(at_, at_ + 4),
                       std::uint32_t(begin_));
    }
    keep_backslash(DeviationKind::invalid_escape, letter > ' ' ? 2 : 1);
  }
}

void StringReader::read_control_escape(char meaning) {
  const auto kind = control_escape_kind(text_, at_, unescaped_, [&] { return between_dollars(); });
  if (kind == DeviationKind::lost_backslash) {
    return keep_backslash(*kind, skip(text_, at_ + 1, is_letter) - at_);
  }
  depended_on_escaping_ |= text::is_lower(byte_at(text_, at_ + 2)) && !unescaped_;
  if (kind) {
    const std::size_t length = kind == DeviationKind::suspect_backslash ? 3 : 2;
    deviations_.note(*kind, span_of(at_, at_ + length), std::uint32_t(begin_));
  }
  put(meaning);
  at_ += 2;
}

void StringReader::keep_backslash(DeviationKind kind, std::size_t length) {
  deviations_.note(kind, span_of(at_, at_ + length), std::uint32_t(begin_));
  unescaped_ = true;
  put(text_[at_++]);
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
