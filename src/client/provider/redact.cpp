// Finds a secret however it is spelt. JSON may write any character as an escape, and a string may
// hold JSON in turn, so the text is searched as it stands and again after each level of escapes.
#include <algorithm>
#include <cstdint>
#include <numeric>

#include "json/lexical.hpp"
#include "provider/secrets.hpp"
#include "text/utf8.hpp"

namespace holdform::provider {

namespace {

/// Well past the 32 levels that recovery decodes and those that a reply and the journal add.
constexpr int max_escape_levels = 48;

/// A text that loses one level of escapes at a time.
class Unescaper {
 public:
  /// Only one that `traces` can say where its bytes came from, which takes four more for each.
  Unescaper(std::string_view text, bool traces) : text_(text) {
    if (!traces) return;
    origins_.resize(text.size() + 1);
    std::iota(origins_.begin(), origins_.end(), 0);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::uint32_t origin(std::size_t at) const { return origins_[at]; }

  /// False if there is no level left.
  bool descend() {
    if (++level_ > max_escape_levels) return false;
    from_ = to_ = 0;
    while (from_ < text_.size()) {
      keep(std::min(text_.find('\\', from_), text_.size()) - from_);
      if (from_ < text_.size()) decode_escape();
    }
    if (!origins_.empty()) origins_[to_] = origins_[from_];
    text_.resize(to_);
    return to_ < from_;
  }

 private:
  void keep(std::size_t count) {
    if (to_ < from_) {
      std::copy_n(text_.data() + from_, count, text_.data() + to_);
      if (!origins_.empty()) std::copy_n(origins_.data() + from_, count, origins_.data() + to_);
    }
    from_ += count;
    to_ += count;
  }

  void decode_escape() {
    char* const out = text_.data() + to_;
    const char letter = text_[from_ + 1];
    // Recovery takes the backslash off these two as well.
    const char simple = letter == '_' || letter == '\'' ? letter : json::simple_escape(letter);
    if (simple != 0) {
      *out = simple;
      note_decoded(2, 1);
    } else if (const auto escape =
                   json::read_unicode_escape(std::string_view(text_).substr(from_))) {
      note_decoded(escape->length, std::size_t(text::encode(escape->code_point, out) - out));
    } else {
      keep(1);
    }
  }

  void note_decoded(std::size_t read, std::size_t written) {
    if (!origins_.empty()) std::fill_n(origins_.data() + to_, written, origin(from_));
    from_ += read;
    to_ += written;
  }

  std::string text_;
  std::vector<std::uint32_t> origins_;
  int level_ = 0;
  std::size_t from_ = 0;
  std::size_t to_ = 0;
};

/// In the order of the text. They may overlap.
std::vector<Span> secret_spans(std::string_view text, std::span<const std::string> secrets) {
  std::vector<Span> spans;
  Unescaper level(text, true);
  do {
    for (const std::string& secret : secrets) {
      if (secret.empty()) continue;
      for (std::size_t at = 0; (at = level.text().find(secret, at)) != std::string::npos;
           at += secret.size()) {
        spans.push_back({level.origin(at), level.origin(at + secret.size())});
      }
    }
  } while (level.descend());
  std::sort(spans.begin(), spans.end(), [](Span a, Span b) { return a.begin < b.begin; });
  return spans;
}

/// A secret may begin with the letter of an escape, whose backslash alone would break the JSON.
std::string_view without_open_escape(std::string_view text) {
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return text.substr(0, text.size() - backslashes % 2);
}

}  // namespace

bool holds_a_secret(std::string_view text, std::span<const std::string> secrets) {
  if (secrets.empty()) return false;
  Unescaper level(text, false);
  const auto shows = [&](const std::string& secret) {
    return !secret.empty() && level.text().find(secret) != std::string::npos;
  };
  do {
    if (std::any_of(secrets.begin(), secrets.end(), shows)) return true;
  } while (level.descend());
  return false;
}

std::string redact(std::string text, std::span<const std::string> secrets) {
  if (!holds_a_secret(text, secrets)) return text;
  std::string out;
  std::size_t from = 0;
  for (const Span span : secret_spans(text, secrets)) {
    if (span.begin >= from) {
      out.append(without_open_escape(std::string_view(text).substr(from, span.begin - from)));
      out.append("[redacted]");
    }
    from = std::max<std::size_t>(from, span.end);
  }
  out.append(text, from);
  return out;
}

std::string masked(std::string_view text, std::span<const std::string> secrets) {
  if (!holds_a_secret(text, secrets)) return std::string(text);
  std::string out;
  std::size_t from = 0;
  for (const Span span : secret_spans(text, secrets)) {
    if (span.end <= from) continue;
    const std::size_t begin = std::max<std::size_t>(from, span.begin);
    out.append(text.substr(from, begin - from));
    out.append(text::count_code_points(text.substr(begin, span.end - begin)), '*');
    from = span.end;
  }
  return out.append(text.substr(from));
}

}  // namespace holdform::provider
