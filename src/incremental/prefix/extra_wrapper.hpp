// Recovery takes a value out of one extra wrapper or a tool call, so `{"result": {` and
// `{"name": "Form", "arguments": {` are not lost to a closed schema.
#pragma once

#include <optional>
#include <span>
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

/// Whether the tokens so far could be the envelope of a tool call. Its arguments are taken on
/// trust.
class CallEnvelope {
 public:
  explicit CallEnvelope(const schema::Program& program) : program_(program) {}

  void take(const Token& token, std::span<const Step> path);
  [[nodiscard]] bool is_possible() const { return is_possible_; }
  [[nodiscard]] bool has_arguments() const { return has_arguments_; }

 private:
  const schema::Program& program_;
  bool is_possible_ = true;
  bool has_arguments_ = false;
};

}  // namespace holdform::prefix
