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
constexpr std::size_t shortest_random_key = 16;
/// Keeps the search of a long text linear.
constexpr std::size_t longest_key = 4096;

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

/// "X-Authcode" and "apikeyid" may name a credential, and "tokens" may name anything.
bool hints_at_a_credential(std::string_view word) {
  const auto starts = {"auth", "key", "apikey", "token", "sig", "pass"};
  return !word.starts_with("author") &&
         std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return word.starts_with(start); });
}

bool has_word(std::string_view name, bool (*is_wanted)(std::string_view)) {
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
    if (is_wanted(words[index]) && !has_other_sense) return true;
  }
  return false;
}

/// A random key falls apart into short words.
bool looks_random(std::string_view value) {
  return value.size() >= shortest_random_key && value.find(' ') == std::string_view::npos &&
         words_in(value).size() * 4 >= value.size();
}

bool is_placeholder_word(std::string_view word) {
  constexpr std::string_view counting = "01234567890";
  const bool is_one_letter_repeated =
      word.find_first_not_of(word.front()) == std::string_view::npos;
  const bool is_filler = is_one_letter_repeated || counting.find(word) != std::string_view::npos;
  // Shorter filler is found in random keys too.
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

bool has_a_known_form(std::string_view value) {
  const std::string_view token = without_bearer(value);
  if (token.find(' ') != std::string_view::npos) return false;
  const auto issued = {"sk-", "sk_", "AIza", "gsk_", "hf_", "xai-", "eyJ", "ya29."};
  return token.size() < value.size() ||
         (token.size() >= shortest_issued_key &&
          std::any_of(issued.begin(), issued.end(),
                      [&](const char* start) { return token.starts_with(start); }));
}

constexpr std::string_view padding = " \"'\\";

std::string_view name_ending(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(padding) + 1);
  std::size_t begin = text.size();
  while (begin > 0 && (text::is_word(text[begin - 1]) || text[begin - 1] == '-')) --begin;
  return text.substr(begin);
}

void collect_credentials(std::string_view name, json::Value value, bool is_named_so,
                         std::vector<std::string>& found) {
  if (value.is_string()) {
    const bool is_secret = is_named_so || is_credential(name, value.string());
    if (is_secret) found.emplace_back(without_bearer(value.string()));
    add_credentials_within(value.string(), is_secret, found);
  }
  for (const json::Value item : value.items()) collect_credentials(name, item, is_named_so, found);
  for (const json::Member member : value.members()) {
    // In a schema, "password" names a field of the answer.
    if (member.name() == "properties" && value.find("type")) continue;
    // As in {"name": "X-Api-Key", "value": "..."}.
    const auto label = member.name() == "value" ? value.find("name") : std::nullopt;
    const std::string_view own = label ? label->string() : member.name();
    const bool is_secret = names_a_credential(own) || (is_named_so && own != "type");
    collect_credentials(own, member.value, is_secret, found);
  }
}

}  // namespace

bool names_a_credential(std::string_view name) {
  return has_word(name, is_credential_word);
}

bool is_credential(std::string_view name, std::string_view value) {
  return names_a_credential(name) || has_a_known_form(value) ||
         (has_word(name, hints_at_a_credential) && looks_random(value));
}

void add_credentials_within(std::string_view text, bool is_secret,
                            std::vector<std::string>& found) {
  const std::size_t address = text.find("://");
  for (std::size_t at = 0; (at = text.find_first_of("=:", at)) != std::string_view::npos; ++at) {
    std::string_view rest = text.substr(at + 1, longest_key);
    rest.remove_prefix(std::min(rest.find_first_not_of(padding), rest.size()));
    rest = without_bearer(rest);
    const std::string_view value = rest.substr(0, rest.find_first_of(" \"'\\&;,@\n"));
    const bool is_login = address < at && text[at] == ':' &&
                          rest.substr(value.size()).starts_with('@') &&
                          value.find('/') == std::string_view::npos;
    // The text may be prose, where "Answer key: Beethoven" gives away no credential.
    if (is_login || has_a_known_form(value) ||
        (looks_random(value) &&
         (is_secret || is_credential(name_ending(text.substr(0, at)), value)))) {
      found.emplace_back(value);
    }
  }
}

void add_keys_of_known_form(std::string_view text, std::vector<std::string>& found) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\"'`,;:()[]{}<>"));
    if (has_a_known_form(word)) found.emplace_back(word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
}

std::vector<std::string> credentials_in(json::Value extra_body) {
  std::vector<std::string> found;
  collect_credentials("", extra_body, false, found);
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
