#include "diagnose/wrapper_keys.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "diagnose/restorer.hpp"
#include "recover/phrases.hpp"
#include "text/strings.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;

/// In lower case. "missingFields" and "missing_fields" both give "missing" and "fields".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    const auto in_word = [](char byte) {
      return text::is_letter(byte) || text::is_digit(byte) || (byte & 0x80) != 0;
    };
    if (in_word(c)) {
      if (!in_word(previous) || (text::is_lower(previous) && text::to_lower(c) != c))
        words.emplace_back();
      words.back() += text::to_lower(c);
    }
    previous = c;
  }
  return words;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(
      words_of(name), [&](const std::string& word) { return text::is_one_of(word, wanted); });
}

/// A keyword of the root schema, or of the one that it refers to.
std::string_view annotation(const schema::Program& program, std::string_view keyword) {
  const auto own = program.source().find(keyword);
  return (own ? own : program.root().source.find(keyword)).value_or(Value()).string();
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  std::string name;
  for (const std::string& word : words) name.append(name.empty() ? "" : separator).append(word);
  return name;
}

/// Whether the key is a field of the schema in another style, as "HomeAddress" is `home_address`.
/// A field that `inner` has is not meant: {"Answer": {"answer": 3}} only wraps.
bool respells_field(const schema::Program& program, std::string_view key, Value inner) {
  const auto is_absent_field = [&](const std::string& name) {
    return program.declares_at_root(name) && !inner.find(name);
  };
  const std::vector<std::string> lower = words_of(key);
  if (lower.empty()) return false;
  std::vector<std::string> pascal = lower;
  std::vector<std::string> upper = lower;
  const auto raise = [](char& c) { c = text::is_lower(c) ? char(c - 'a' + 'A') : c; };
  for (std::string& word : pascal) raise(word[0]);
  for (std::string& word : upper) std::ranges::for_each(word, raise);
  std::vector<std::string> camel = pascal;
  camel[0] = lower[0];
  for (const auto& words : {lower, pascal, upper, camel}) {
    for (const std::string_view separator : {"", "_", "-", " "}) {
      if (is_absent_field(joined(words, separator))) return true;
    }
  }
  return false;
}

bool is_title(const schema::Program& program, std::string_view key) {
  const auto letters = [](std::string_view name) { return joined(words_of(name), ""); };
  const std::string title = letters(annotation(program, "title"));
  return !title.empty() && title == letters(key);
}

bool is_empty_word(std::string_view word) {
  return text::is_one_of(word,
                         {"result",  "results",   "answer",    "answers",   "value",     "values",
                          "output",  "data",      "items",     "list",      "array",     "elements",
                          "entries", "response",  "json",      "root",      "final",     "content",
                          "payload", "return",    "extracted", "ergebnis",  "antwort",   "résultat",
                          "réponse", "resultado", "respuesta", "risultato", "результат", "ответ",
                          "结果",    "答案",      "数据",      "結果",      "回答",      "결과"});
}

bool is_empty_of_meaning(std::string_view key) {
  return std::ranges::all_of(words_of(key), is_empty_word);
}

/// Whether the schema's words have each word of the key, and set nothing against it.
bool is_described(std::string_view key, const std::string& description) {
  if (has_word(description, {"not", "no", "or", "false", "without", "except"})) return false;
  const std::vector<std::string> known = words_of(description);
  return std::ranges::all_of(words_of(key), [&](const std::string& word) {
    const auto is_same = [&](const std::string& other) {
      return other == word || other + "s" == word || other == word + "s";
    };
    // Scripts without spaces have no words to compare.
    return is_empty_word(word) || std::ranges::any_of(known, is_same) ||
           ((word[0] & 0xE0) == 0xE0 && description.find(word) != std::string::npos);
  });
}

/// A date, an id or an address.
bool looks_like_data(std::string_view key) {
  return std::ranges::count_if(key, [](char c) { return text::is_digit(c); }) > 1 ||
         (!key.empty() && text::is_digit(key[0])) || key.find('@', 1) != std::string_view::npos;
}

/// As "Alice" is in {"Alice": {"age": 3}}, where the schema has a `name`.
bool may_be_missing_name(const schema::Program& program, Value inner) {
  const auto fields = program.root().source.find("properties").value_or(Value()).members();
  return std::ranges::any_of(fields, [&](const json::Member& field) {
    return has_word(field.name(), {"name", "id", "title", "key", "label"}) &&
           inner.find(field.name()).value_or(Value()).is_null();
  });
}

}  // namespace

bool may_be_wrapper_key(const schema::Program& program, const Restorer* restorer,
                        std::string_view key) {
  if (restorer != nullptr && restorer->declares(key) && !program.declares(key)) return false;
  return is_title(program, key) ||
         !(program.declares(key) || recover::names_failure_or_example(key) || looks_like_data(key));
}

bool only_wraps(const schema::Program& program, std::string_view key, Value inner) {
  if (is_title(program, key)) return true;
  if (inner.is_object() &&
      (!program.declares_fields_at_root() || respells_field(program, key, inner)))
    return false;
  const std::string description = std::string(annotation(program, "title"))
                                      .append(" ")
                                      .append(annotation(program, "description"));
  if (is_empty_of_meaning(key) || is_described(key, description)) return true;
  if (has_word(key, {"missing", "excluded", "removed", "omitted", "skipped", "ignored", "unknown",
                     "not", "no", "non", "old", "previous", "before", "input", "draft"})) {
    return false;
  }
  if (inner.is_object()) return !may_be_missing_name(program, inner);
  if (inner.is_array() && inner.size() > 0 && (*inner.items().begin()).is_object()) return true;
  const bool is_plain_word = text::lowered(key.substr(0, 1)) == key.substr(0, 1);
  if (inner.is_array()) return is_plain_word && description == " ";
  if (inner.is_string()) return is_plain_word && !program.root().enumerations.empty();
  return inner.is_number() && description == " " &&
         text::is_one_of(key, {"count", "total", "number"});
}

}  // namespace holdform::diagnosis
