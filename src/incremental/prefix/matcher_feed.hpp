// Spells the tokens of one value as strict JSON for the matcher, as recovery would leave them. What
// recovery may yet change is held back until that is known, or else taken on trust.
//
//   {n: 'a', ok: True,}    is sent as {"n":"a","ok":true}
//   {"n": "12"}            is sent as {"n":12 } where the schema wants a number
//   {"n": 1, "n": 1}       is sent as {"n":1}, since the two values agree
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/early_fault.hpp"
#include "prefix/held_string.hpp"
#include "prefix/match_settings.hpp"
#include "prefix/seen_members.hpp"
#include "prefix/tokenizer.hpp"

namespace holdform::prefix {

using diagnosis::EarlyFault;

class MatcherFeed {
 public:
  /// Both must outlive it. With `whole_words`, a key or a literal is judged only once it has
  /// ended, which is a few bytes later and gives a fuller reason. `depth` is that of its value.
  MatcherFeed(const MatchSettings& settings, const Tokenizer& tokens, bool whole_words,
              std::size_t depth)
      : settings_(settings),
        tokens_(tokens),
        whole_words_(whole_words),
        depth_(depth),
        matcher_(settings.matcher) {}

  /// `token` is the tokenizer's last, and `text` the response so far.
  void take(const Token& token, std::string_view text);
  /// The first fault that recovery cannot repair.
  [[nodiscard]] const std::optional<EarlyFault>& early_fault() const { return early_fault_; }

 private:
  struct Container {
    SeenMembers members;
    std::size_t value_begin = 0;
    /// Whether the matcher has had an entry of it, so that the next needs a comma.
    bool has_entries = false;
  };

  void unwrap(const Token& token);
  void take_inside(const Token& token);
  void take_key_part(const Token& token);
  void take_string_part(const Token& token);
  void begin_value(const Token& token);
  [[nodiscard]] bool admit_member(const Token& token, bool null_is_absent);
  void end_string();
  void end_value(std::string_view text);

  [[nodiscard]] std::span<const Step> own_path() const { return tokens_.path().subspan(depth_); }
  [[nodiscard]] std::string entry_start() const;
  [[nodiscard]] bool may_drop_members() const;
  void foresee(std::string_view literal);
  void send_key(std::string_view ending);
  void send(std::string_view json);
  void send_content(std::string_view content);
  void trust_value();
  void take_fault(const MatchFault& fault);
  EarlyFault& fail(Category category, std::string_view message);

  const MatchSettings& settings_;
  const Tokenizer& tokens_;
  bool whole_words_;
  std::size_t depth_;
  /// See WrittenForm::wrapper. Set from the root's opening brace to its first value.
  std::string_view wrapper_;
  bool is_unwrapped_ = false;
  bool is_over_ = false;
  /// Absent once only syntax can be judged.
  std::optional<TextMatcher> matcher_;
  std::vector<Container> open_;
  /// The depth of a value that the matcher is not shown.
  std::optional<std::size_t> hidden_;
  std::optional<HeldString> held_;
  bool key_is_held_ = false;
  bool is_sending_key_ = false;
  /// Of the last token, and whether that is a run of characters that stand for themselves.
  std::size_t offset_ = 0;
  bool is_in_run_ = false;
  /// Bytes that the matcher was given.
  std::size_t sent_ = 0;
  std::optional<EarlyFault> early_fault_;
};

}  // namespace holdform::prefix
