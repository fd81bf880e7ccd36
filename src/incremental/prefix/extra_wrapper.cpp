#include "prefix/extra_wrapper.hpp"

#include <algorithm>

#include "diagnose/tool_call_text.hpp"
#include "diagnose/wrapper_keys.hpp"

namespace holdform::prefix {

void ExtraWrapper::take(const Token& token, std::string_view text) {
  if (!is_possible_) return;
  const std::span<const Step> path = tokens_.path();
  if (token.is_fault() || (path.empty() && !inner_)) {
    is_possible_ = token.kind == Token::Kind::open;
  } else if (path.size() == 1 && (token.begins_value() || token.kind == Token::Kind::key_begin)) {
    is_possible_ = path[0].index == 0 && (!token.begins_value() || may_hold(token, path[0]));
    if (is_possible_ && token.begins_value()) inner_.emplace(settings_, tokens_, true, 1);
  }
  if (!is_possible_ || !inner_) return;
  inner_->take(token, text);
  is_possible_ = !inner_->early_fault();
}

/// The conditions of ValueRecovery::unwrap, as far as the value's first token shows them.
bool ExtraWrapper::may_hold(const Token& token, const Step& step) const {
  if (program_.root().types == schema::types::all && token.kind != Token::Kind::open) return false;
  return !step.in_object || diagnosis::may_be_wrapper_key(program_, settings_.restorer, step.key);
}

void CallEnvelope::take(const Token& token, std::span<const Step> path) {
  if (!is_possible_ || has_arguments_) return;
  if (token.is_fault() || path.empty()) {
    is_possible_ = token.kind == Token::Kind::open;
    return;
  }
  using enum diagnosis::EnvelopeKey;
  const Step& step = path.back();
  const bool has_key = token.kind == Token::Kind::colon || token.begins_value();
  if (token.kind == Token::Kind::string_part) {
    is_possible_ = std::ranges::all_of(token.text, diagnosis::may_be_in_tool_name);
  } else if (!step.in_object) {
    is_possible_ = !token.begins_value() || token.text == "{";
  } else if (has_key) {
    const diagnosis::EnvelopeKey key = diagnosis::envelope_key(program_, step.key);
    has_arguments_ = key == arguments;
    is_possible_ = key != none && (key == calls || token.kind != Token::Kind::open);
  }
}

}  // namespace holdform::prefix
