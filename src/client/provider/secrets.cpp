// Names and keys are judged word by word. "X-Author" and "X-Design" hold the letters of "auth" and
// "sig", but not the words, and "Idempotency-Key" has the word in another sense.
#include "provider/secrets.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace holdform::provider {

namespace {

constexpr std::size_t shortest_real_key = 8;
/// Few words of any language are longer.
constexpr std::size_t longest_placeholder_word = 12;
constexpr std::size_t shortest_issued_key = 20;

bool is_capital(char c) {
  return text::is_letter(c) && !text::is_lower(c);
}

/// "X-authToken2" has the words x, auth, token and 2.
std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : name) {
    if (text::is_alnum(c)) {
      const bool starts_word = !text::is_alnum(before) ||
                               text::is_digit(before) != text::is_digit(c) ||
                               (text::is_lower(before) && is_capital(c));
      if (starts_word) words.emplace_back();
      words.back() += text::to_lower(c);
    }
    before = c;
  }
  return words;
}

bool is_credential_word(std::string_view word) {
  // Words are often run together, as in "apikey" and "authtoken".
  const auto ends = {"auth", "key", "token", "cookie", "signature", "passwd", "pwd", "jwt"};
  return std::any_of(ends.begin(), ends.end(),
                     [&](const char* end) { return word.ends_with(end); }) ||
         text::holds_one_of(word, {"secret", "password", "passphrase", "credential", "authoriz",
                                   "authoris", "authenticat"}) ||
         text::is_one_of(word, {"sig", "keys", "bearer"});
}

bool is_placeholder_word(std::string_view word) {
  constexpr std::string_view counting = "01234567890";
  const bool is_one_letter_repeated =
      word.find_first_not_of(word.front()) == std::string_view::npos;
  const bool is_filler = is_one_letter_repeated || counting.find(word) != std::string_view::npos;
  // A random key falls apart into words of one or two characters.
  return (is_filler && word.size() >= 3) ||
         text::is_one_of(word, {"abc",   "any",     "anything", "api",    "change",      "dummy",
                                "empty", "example", "fake",     "here",   "ignored",     "key",
                                "lm",    "local",   "me",       "needed", "no",          "none",
                                "not",   "ollama",  "required", "sk",     "placeholder", "studio",
                                "test",  "token",   "unused",   "used",   "your"});
}

std::string_view without_bearer(std::string_view value) {
  constexpr std::string_view scheme = "bearer ";
  return value.substr(text::lowered(value.substr(0, scheme.size())) == scheme ? scheme.size() : 0);
}

void collect_credentials(json::Value value, bool is_named_so, std::vector<std::string>& found) {
  if (value.is_string() && (is_named_so || looks_like_a_credential(value.string()))) {
    found.emplace_back(without_bearer(value.string()));
  }
  for (const json::Value item : value.items()) collect_credentials(item, is_named_so, found);
  for (const json::Member member : value.members()) {
    // In a schema, "password" names a field of the answer.
    if (member.name() == "properties" && value.find("type")) continue;
    const bool is_secret =
        names_a_credential(member.name()) || (is_named_so && member.name() != "type");
    collect_credentials(member.value, is_secret, found);
  }
}

}  // namespace

bool names_a_credential(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  // As in "X-Auth-Email" and "token_budget".
  if (words.empty() ||
      text::is_one_of(words.back(), {"name", "user", "username", "email", "type", "mode", "method",
                                     "version", "count", "limit", "budget"})) {
    return false;
  }
  for (std::size_t index = 0; index < words.size(); ++index) {
    const bool has_other_sense =
        index > 0 && text::is_one_of(words[index], {"key", "keys", "token"}) &&
        text::is_one_of(words[index - 1], {"idempotency", "cache", "partition", "routing", "sort",
                                           "public", "stop", "bos", "eos", "pad"});
    if (is_credential_word(words[index]) && !has_other_sense) return true;
  }
  return false;
}

bool looks_like_a_credential(std::string_view value) {
  const std::string_view token = without_bearer(value);
  if (token.find(' ') != std::string_view::npos) return false;
  const auto issued = {"sk-", "sk_", "AIza", "gsk_", "hf_", "xai-", "eyJ"};
  return token.size() < value.size() ||
         (token.size() >= shortest_issued_key &&
          std::any_of(issued.begin(), issued.end(),
                      [&](const char* start) { return token.starts_with(start); }));
}

std::vector<std::string> credentials_in(json::Value extra_body) {
  std::vector<std::string> found;
  collect_credentials(extra_body, false, found);
  return found;
}

bool is_placeholder_key(std::string_view key) {
  key = without_bearer(key);
  if (key.size() < shortest_real_key) return true;
  const std::vector<std::string> words = words_in(key);
  const bool is_one_word =
      words.size() == 1 && std::all_of(key.begin(), key.end(), text::is_letter);
  if (is_one_word && key.size() <= longest_placeholder_word) return true;
  return !words.empty() && std::all_of(key.begin(), key.end(), text::is_ascii) &&
         std::all_of(words.begin(), words.end(), is_placeholder_word);
}

}  // namespace holdform::provider
