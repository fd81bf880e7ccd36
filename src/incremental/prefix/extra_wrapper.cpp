#include "prefix/extra_wrapper.hpp"

#include "recover/phrases.hpp"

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
  return !step.in_object ||
         !(program_.declares(step.key) || recover::names_failure_or_example(step.key) ||
           (settings_.restorer != nullptr && settings_.restorer->declares(step.key)));
}

}  // namespace holdform::prefix
