#include "prefix/item_finder.hpp"

#include <utility>

#include "json/writer.hpp"

namespace holdform::prefix {

std::optional<std::string> ItemFinder::next(std::string_view text) {
  if (has_stopped_ || (!tokens_ && !begin(text))) return std::nullopt;
  while (!has_stopped_) {
    const std::optional<Token> token = tokens_->next(text);
    if (!token || token->kind == Token::Kind::literal_ahead) break;
    if (!has_one_reading(*token)) {
      has_stopped_ = true;
    } else if (depth_ == 0) {
      has_stopped_ = !take_opening(*token);
    } else {
      const std::size_t depth = tokens_->path().size();
      const bool closes = token->kind == Token::Kind::close;
      has_stopped_ = closes && depth < depth_;
      if (std::exchange(has_scalar_, false)) {
        if (closes || token->kind == Token::Kind::comma) return alone(text);
        has_stopped_ = true;
      }
      if (depth != depth_) continue;
      if (token->begins_value()) item_begin_ = token->begin;
      if (!token->ends_value()) continue;
      item_end_ = tokens_->position();
      if (closes) return alone(text);
      has_scalar_ = true;
    }
  }
  return std::nullopt;
}

bool ItemFinder::begin(std::string_view text) {
  const auto opening = strict_ ? Opening{.stands_first = true} : finder_.next(text);
  if (!opening) return false;
  has_stopped_ = !opening->stands_first;
  tokens_.emplace(opening->at, strict_);
  return true;
}

bool ItemFinder::take_opening(const Token& token) {
  const std::span<const Step> path = tokens_->path();
  if (!token.begins_value()) return !token.ends_value();
  if (token.kind != Token::Kind::open) return false;
  if (token.text == "{") return path.empty() && !wrapper_.empty();
  if (path.empty()) wrapper_.clear();
  depth_ = path.size() + 1;
  return path.empty() || path[0].key == wrapper_;
}

/// What a backslash means may depend on the others in the response, but for a doubled one.
bool ItemFinder::has_one_reading(const Token& token) const {
  return !token.is_fault() && !tokens_->leaves_backslashes_unescaped() &&
         !tokens_->is_escaped_twice() &&
         (token.kind != Token::Kind::uncertain_escape || token.text == "\\");
}

std::string ItemFinder::alone(std::string_view text) const {
  const std::string list =
      "[" + std::string(text.substr(item_begin_, item_end_ - item_begin_)) + "]";
  return wrapper_.empty() ? list : "{" + json::quoted(wrapper_) + ":" + list + "}";
}

}  // namespace holdform::prefix
