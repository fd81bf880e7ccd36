#include "diagnose/tool_call_text.hpp"

#include <algorithm>

#include "recover/phrase_set.hpp"
#include "text/strings.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;

constexpr std::size_t most_envelope_keys = 6;

EnvelopeKey key_of_payload(std::string_view key) {
  static constexpr auto arguments = recover::phrases("arguments", "parameters", "args", "params",
                                                     "input", "tool_input", "action_input");
  static constexpr auto calls =
      recover::phrases("function", "function_call", "functionCall", "tool_call", "tool_calls");
  if (key.size() < 3) return EnvelopeKey::none;
  if (arguments.contains(key)) return EnvelopeKey::arguments;
  return calls.contains(key) ? EnvelopeKey::calls : EnvelopeKey::none;
}

std::optional<CallInText> first_of_calls(const schema::Program& program, Value list) {
  std::optional<CallInText> first;
  for (const Value item : list.items()) {
    const auto call = item.is_object() ? find_call(program, item) : std::nullopt;
    if (!call) return std::nullopt;
    if (!first) first = call;
    first->has_rival |= call->has_rival || call->arguments != first->arguments;
  }
  return first;
}

}  // namespace

EnvelopeKey envelope_key(const schema::Program& program, std::string_view key) {
  using enum EnvelopeKey;
  if (text::is_one_of(key, {"name", "tool", "tool_name", "function_name", "action"})) return name;
  if (text::is_one_of(key, {"id", "type", "index", "call_id", "tool_call_id", "status", "role"})) {
    return detail;
  }
  if (key == "content") return detail;
  const EnvelopeKey kind = key_of_payload(key);
  if (kind == none) return none;
  const bool is_field =
      program.declares_fields_at_root() ? program.declares_at_root(key) : program.declares(key);
  return is_field ? none : kind;
}

bool may_be_in_tool_name(char c) {
  return text::is_word(c) || c == '-' || c == '.' || c == ':';
}

std::optional<CallInText> find_call(const schema::Program& program, Value value) {
  if (value.is_array()) return first_of_calls(program, value);
  // Every valid response passes here, and most can be told from a call at a glance.
  const auto may_hold_call = [](const json::Member& member) {
    return member.value.is_container() ? key_of_payload(member.name()) != EnvelopeKey::none
                                       : member.name() == "arguments";
  };
  if (value.size() > most_envelope_keys || std::ranges::none_of(value.members(), may_hold_call)) {
    return std::nullopt;
  }
  std::optional<CallInText> call;
  bool lacks_name = false;
  bool has_name = false;
  bool says_so = false;
  for (const json::Member member : value.members()) {
    const std::string_view word = member.value.string();
    EnvelopeKey kind = envelope_key(program, member.name());
    if (kind == EnvelopeKey::calls && member.value.is_string()) kind = EnvelopeKey::name;

    if (kind == EnvelopeKey::name || kind == EnvelopeKey::detail) {
      if (member.value.is_container() || !std::ranges::all_of(word, may_be_in_tool_name))
        return std::nullopt;
      has_name |= kind == EnvelopeKey::name && !word.empty();
      says_so |= member.name().starts_with("tool") ||
                 (member.name() == "type" && text::holds_one_of(word, {"tool", "function"}));
    } else if (kind == EnvelopeKey::none || call) {
      return std::nullopt;
    } else if (kind == EnvelopeKey::calls) {
      call = find_call(program, member.value);
      if (!call) return std::nullopt;
      says_so = true;
    } else {
      if (!member.value.is_object() && !text::trimmed(word).starts_with('{')) return std::nullopt;
      call = {member.value};
      lacks_name = true;
      says_so |= member.name() == "arguments" || member.name().ends_with("_input");
    }
  }
  if (!call || (lacks_name && !has_name)) return std::nullopt;
  call->is_certain |=
      says_so || std::ranges::any_of(call->arguments.members(), [&](const auto& field) {
        return program.declares_at_root(field.name());
      });
  return call;
}

}  // namespace holdform::diagnosis
