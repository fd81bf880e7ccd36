#include "provider/cap_field.hpp"

#include <string>

#include "text/strings.hpp"

namespace holdform::provider {

extern const WireFormat openai_chat_format;

std::string_view chat_cap_field(const Provider& provider, bool is_renamed) {
  constexpr std::string_view old_name = "max_tokens";
  constexpr std::string_view new_name = "max_completion_tokens";
  const std::string_view own =
      provider.token_cap_field.empty() ? new_name : provider.token_cap_field;
  if (!is_renamed) return own;
  return own == old_name ? new_name : old_name;
}

bool refuses_cap_field(const Provider& provider, std::string_view message) {
  const std::string words = text::lowered(message);
  return &provider.wire_format == &openai_chat_format &&
         text::holds(words, chat_cap_field(provider, false)) &&
         text::holds_one_of(
             words, {"unsupported", "not support", "unrecogni", "unknown", "unexpected", "extra ",
                     "extra_", "extraneous", "additional propert", "not permitted", "not allowed"});
}

}  // namespace holdform::provider
