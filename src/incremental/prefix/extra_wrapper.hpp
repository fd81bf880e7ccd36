// Recovery takes a value out of one extra wrapper, so `{"result": {` is not lost to a closed
// schema.
#pragma once

#include <optional>
#include <string_view>

#include "prefix/matcher_feed.hpp"
#include "schema/program.hpp"

namespace holdform::prefix {

/// Whether the tokens so far could be a wrapper around a valid value.
class ExtraWrapper {
 public:
  /// All three must outlive it.
  ExtraWrapper(const schema::Program& program, const MatchSettings& settings,
               const Tokenizer& tokens)
      : program_(program), settings_(settings), tokens_(tokens) {}

  /// As MatcherFeed::take.
  void take(const Token& token, std::string_view text);
  [[nodiscard]] bool is_possible() const { return is_possible_; }

 private:
  [[nodiscard]] bool may_hold(const Token& token, const Step& step) const;

  const schema::Program& program_;
  const MatchSettings& settings_;
  const Tokenizer& tokens_;
  std::optional<MatcherFeed> inner_;
  bool is_possible_ = true;
};

}  // namespace holdform::prefix
