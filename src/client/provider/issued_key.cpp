#include "provider/issued_key.hpp"

#include <algorithm>
#include <chrono>
#include <initializer_list>

#include "format/text_reader.hpp"
#include "holdform/json.hpp"
#include "provider/providers.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// Past the year 5000 in seconds. A larger count is one of milliseconds.
constexpr double most_seconds_since_1970 = 1e11;

json::Value first_of(json::Value object, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const auto found = object.find(name); found && !found->is_null()) return *found;
  }
  return {};
}

/// Azure writes its counts as strings.
std::optional<std::int64_t> seconds_in(json::Value count) {
  json::Document document;
  if (count.is_string() && !document.read(count.string())) count = document.root();
  const double number = count.to_double().value_or(-1);
  if (number < 0 || number >= 1000 * most_seconds_since_1970) return std::nullopt;
  return std::int64_t(number < most_seconds_since_1970 ? number : number / 1000);
}

/// RFC 3339. A time without a zone could be anywhere's, so it gives nothing.
std::optional<std::int64_t> unix_time_in(std::string_view written) {
  format::TextReader reader(written);
  bool is_whole = true;
  const auto field = [&](std::size_t digits, int most, std::string_view marks) {
    const std::optional<int> number = reader.take_number(digits, most);
    is_whole = is_whole && number.has_value();
    reader.take_while([&](char c) { return format::is_one_of(c, marks); });
    return number.value_or(0);
  };
  const std::chrono::year year(field(4, 9999, "-"));
  const int month = field(2, 12, "-");
  const auto date = year / month / field(2, 31, "Tt ");
  int seconds = 3600 * field(2, 23, ":");
  seconds += 60 * field(2, 59, ":");
  seconds += field(2, 60, ".");
  reader.take_while(text::is_digit);
  if (const int sign = reader.take("+") ? 1 : reader.take("-") ? -1 : 0; sign != 0) {
    seconds -= sign * 3600 * field(2, 23, ":");
    seconds -= sign * 60 * field(2, 59, "");
  } else if (!reader.take("z")) {
    return std::nullopt;
  }
  if (!is_whole || !date.ok()) return std::nullopt;
  return std::int64_t{std::chrono::sys_days(date).time_since_epoch().count()} * 86'400 + seconds;
}

std::optional<std::int64_t> expiry_in(json::Value object, std::int64_t now) {
  const json::Value moment = first_of(
      object, {"Expiration", "expires_on", "expires_at", "token_expiry", "expiry", "expireTime"});
  if (const auto count = seconds_in(moment)) return count;
  if (const auto time = unix_time_in(moment.string())) return time;
  const auto left = seconds_in(first_of(object, {"expires_in"}));
  return left ? std::optional(now + *left) : std::nullopt;
}

/// Stops at the first character that is no digit of it.
std::string from_base64url(std::string_view written) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  std::string bytes;
  std::size_t bits = 0;
  std::size_t held = 0;
  for (const char c : written.substr(0, written.find_first_not_of(digits))) {
    bits = (bits << 6 | digits.find(c)) & 0xffff;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += char(bits >> held & 0xff);
  }
  return bytes;
}

bool is_web_token(std::string_view key) {
  return key.starts_with("eyJ") && std::ranges::count(key, '.') == 2;
}

/// The claim only says when to ask for another token, so its signature need not be checked.
std::optional<std::int64_t> expiry_of_web_token(std::string_view token) {
  if (!is_web_token(token)) return std::nullopt;
  const std::string claims = from_base64url(token.substr(token.find('.') + 1));
  json::Document document;
  return document.read(claims) ? std::nullopt : seconds_in(first_of(document.root(), {"exp"}));
}

/// What goes into a header must be one word.
std::string one_word(std::string_view key) {
  key = text::trimmed(key);
  if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c < '\x7f'; })) {
    throw ConfigError("several words or lines, or characters that no key has");
  }
  return std::string(key);
}

IssuedKey token_in(std::string_view written) {
  constexpr std::string_view scheme = "bearer ";
  written = text::trimmed(written);
  IssuedKey key{.is_bearer_token = text::lowered(written.substr(0, scheme.size())) == scheme};
  key.token = one_word(written.substr(key.is_bearer_token ? scheme.size() : 0));
  // jq prints the second for a field that is missing.
  if (text::is_one_of(key.token, {"", "null"})) throw ConfigError("no key");
  key.expiry = expiry_of_web_token(key.token);
  return key;
}

IssuedKey key_in_object(json::Value object, std::int64_t now) {
  // `aws sts` and `gcloud config config-helper` wrap theirs.
  if (const json::Value inner = first_of(object, {"Credentials", "credential"});
      inner.is_object()) {
    object = inner;
  }
  const auto word = [&](std::string_view name) {
    return one_word(first_of(object, {name}).string());
  };
  IssuedKey key;
  if (const json::Value token = first_of(object, {"access_token", "accessToken", "token"});
      token.is_string()) {
    key = token_in(token.string());
  } else {
    key.aws = {word("AccessKeyId"), word("SecretAccessKey"), word("SessionToken")};
    if (key.aws->id.empty() || key.aws->secret.empty()) {
      throw ConfigError(
          "JSON with no access_token, accessToken or token, and no AccessKeyId with a "
          "SecretAccessKey");
    }
  }
  if (const auto expiry = expiry_in(object, now)) key.expiry = expiry;
  key.quota_project = word("quota_project_id");
  return key;
}

}  // namespace

IssuedKey read_issued_key(std::string_view text, std::int64_t unix_time) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text::trimmed(text);
  if (text.find_first_of("{[\"") != 0) return token_in(text);
  json::Document document;
  if (document.read(text)) throw ConfigError("JSON that is broken");
  const json::Value root = document.root();
  return root.is_string() ? token_in(root.string()) : key_in_object(root, unix_time);
}

bool is_access_token(std::string_view key) {
  return is_web_token(key) || key.starts_with("ya29.");
}

}  // namespace holdform::provider
