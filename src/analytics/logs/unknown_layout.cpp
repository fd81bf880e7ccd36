#include "logs/unknown_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "json/cursor.hpp"
#include "json/pointer.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

namespace {

std::string first_keys(json::Value object) {
  std::string keys;
  for (const json::Member member : object.members()) {
    if (keys.size() > 160) return keys + ", ...";
    if (!keys.empty()) keys += ", ";
    keys += text::first_code_points(member.name(), 40);
  }
  return keys.empty() ? "none" : keys;
}

bool is_named_like_a_response(std::string_view key) {
  for (const auto* name : {"output", "completion", "answer", "reply", "result", "text", "raw"}) {
    if (json::same_name(key, name)) return true;
  }
  return false;
}

/// Prefers a telling name and the look of JSON, and then length.
struct Guess {
  void consider(json::Value value, std::string_view key) {
    for (const json::Member member : value.members()) consider(member.value, member.name());
    for (const json::Value item : value.items()) consider(item, key);
    const std::string_view text = value.string();
    const bool looks_right = text.starts_with('{') || text.find("```") != std::string_view::npos;
    const std::pair rank(int(looks_right) + int(is_named_like_a_response(key)), text.size());
    if (!text.empty() && rank > best_rank) {
      best_rank = rank;
      best = value;
    }
  }

  json::Value best;
  std::pair<int, std::size_t> best_rank;
};

}  // namespace

bool may_tell_of_a_call(json::Value record) {
  const auto tells = [](json::Member member) {
    return is_named_like_a_response(member.name()) || may_tell_of_a_call(member.value) ||
           text::holds_one_of(text::lowered(member.name()), {"response", "output", "prompt", "llm",
                                                             "completion", "tokens", "content"});
  };
  const auto members = record.members();
  const auto items = record.items();
  return text::holds_one_of(record.string(), {"{\"", "{\n", "```"}) ||
         std::any_of(members.begin(), members.end(), tells) ||
         std::any_of(items.begin(), items.end(), may_tell_of_a_call);
}

std::string explain_unknown_layout(json::Value record, std::string_view source) {
  Guess guess;
  guess.consider(record, {});
  const std::string pointer =
      guess.best.is_null() ? "POINTER" : json::Locator(record).pointer(guess.best);
  return fmt::format("no \"{}\" (fields found: {}); say where it is, as in --field response={}",
                     source, first_keys(record), text::first_code_points(pointer, 120));
}

}  // namespace holdform::logs
