#include "logs/python_repr.hpp"

#include <algorithm>

#include "json/writer.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

namespace {

constexpr int deepest_repr = 200;

/// The name, dotted name or number that `text` opens with.
std::string_view leading_word(std::string_view text) {
  const auto is_part = [](char c) { return text::is_word(c) || c == '.' || c == '-' || c == '+'; };
  return text.substr(0, std::size_t(std::ranges::find_if_not(text, is_part) - text.begin()));
}

std::optional<std::string_view> leading_keyword(std::string_view text) {
  const std::string_view word = leading_word(text);
  if (word.empty() || !text.substr(word.size()).starts_with('=')) return std::nullopt;
  return word;
}

/// Each method that returns false has met something that Python would not have written.
class ReprReader {
 public:
  ReprReader(std::string_view text, std::string& json) : rest_(text), out_(json) {}

  bool read() {
    const bool is_read = leading_keyword(rest_) ? keywords({}, 0) : value(0);
    return is_read && text::is_blank_text(rest_);
  }

 private:
  void skip_space() {
    while (!rest_.empty() && text::is_space(rest_.front())) rest_.remove_prefix(1);
  }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool value(int depth) {
    if (depth > deepest_repr) return false;
    if (take("{")) return dict(depth);
    if (take("[")) return list("]", depth);
    if (take("(")) return list(")", depth);
    if (take("<")) return enum_or_opaque(depth);
    if (rest_.starts_with("b'") || rest_.starts_with("b\"")) rest_.remove_prefix(1);
    if (std::string text; string(text)) {
      out_.string(text);
      return true;
    }
    const std::string_view word = leading_word(rest_);
    rest_.remove_prefix(word.size());
    if (word.empty()) return false;
    if (take("(")) return call(word, depth);
    if (word == "True" || word == "False") {
      out_.boolean(word == "True");
    } else if (text::is_one_of(word, {"None", "nan", "inf", "-inf", "NOT_GIVEN"})) {
      out_.null();
    } else {
      out_.raw(word);  // The JSON parser refuses all but a number.
    }
    return true;
  }

  bool dict(int depth) {
    out_.begin_object();
    while (!take("}")) {
      std::string key;
      if (!string(key)) {
        key = leading_word(rest_);
        if (key.empty() || !text::is_digit(key.front())) return false;
        rest_.remove_prefix(key.size());
      }
      out_.key(key);
      if (!take(":") || !value(depth + 1) || (!take(",") && !rest_.starts_with('}'))) return false;
    }
    out_.end_object();
    return true;
  }

  bool list(std::string_view end, int depth) {
    out_.begin_array();
    while (!take(end)) {
      if (!value(depth + 1)) return false;
      take(",");  // NumPy leaves commas out.
    }
    out_.end_array();
    return true;
  }

  bool call(std::string_view name, int depth) {
    skip_space();
    if (leading_keyword(rest_)) return keywords(name, depth) && take(")");
    // Such as datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc), which no reader needs.
    out_.null();
    return skip_to('(', ')');
  }

  /// Pydantic's str() parts these with spaces, and its repr() with commas.
  bool keywords(std::string_view class_name, int depth) {
    out_.begin_object();
    if (!class_name.empty()) out_.key(class_key).string(class_name);
    while (const auto key = leading_keyword(rest_)) {
      rest_.remove_prefix(key->size() + 1);
      out_.key(*key);
      if (!value(depth + 1)) return false;
      take(",");
      skip_space();
    }
    out_.end_object();
    return true;
  }

  /// <Role.USER: 'user'> stands for its value, and <Client object at 0x1> for nothing.
  bool enum_or_opaque(int depth) {
    rest_.remove_prefix(leading_word(rest_).size());
    if (take(":")) return value(depth + 1) && take(">");
    out_.null();
    return skip_to('<', '>');
  }

  bool skip_to(char open, char close) {
    for (int depth = 1; depth > 0;) {
      if (std::string ignored; string(ignored)) continue;
      if (rest_.empty()) return false;
      depth += int(rest_.front() == open) - int(rest_.front() == close);
      rest_.remove_prefix(1);
    }
    return true;
  }

  bool string(std::string& text) {
    // Google's SDK prints text of several lines so, and escapes nothing in it.
    if (take("\"\"\"")) {
      const std::size_t end = rest_.find("\"\"\"");
      text = rest_.substr(0, end);
      rest_.remove_prefix(std::min(end, rest_.size()));
      return take("\"\"\"");
    }
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) return false;
    const char quote = next();
    while (!rest_.empty()) {
      const char c = next();
      if (c == quote) return true;
      if (c != '\\') {
        text += c;
      } else if (rest_.empty() || !escape(next(), text)) {
        break;
      }
    }
    rest_ = {};
    return false;
  }

  bool escape(char letter, std::string& text) {
    if (const auto index = std::string_view("nrt\\'\"").find(letter); index != std::string::npos) {
      text += "\n\r\t\\'\""[index];
      return true;
    }
    const std::size_t kind = std::string_view("xuU").find(letter);
    if (kind == std::string::npos) return false;
    char32_t code = 0;
    for (std::size_t digits = 2U << kind; digits > 0; --digits) {
      if (rest_.empty() || !text::is_hex(rest_.front())) return false;
      code = code * 16 + char32_t(text::hex_value(next()));
    }
    if (code > 0x10FFFF) return false;
    char bytes[4];
    text.append(bytes, text::encode(code, bytes));
    return true;
  }

  char next() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  std::string_view rest_;
  json::Writer out_;
};

}  // namespace

std::optional<std::string_view> first_keyword_of_repr(std::string_view text) {
  const std::size_t name = leading_word(text).size();
  if (name > 0 && text.substr(name).starts_with('(')) text = text::trimmed(text.substr(name + 1));
  return leading_keyword(text);
}

std::optional<std::string> json_of_repr(std::string_view text) {
  std::string json;
  if (!ReprReader(text, json).read()) return std::nullopt;
  return json;
}

}  // namespace holdform::logs
