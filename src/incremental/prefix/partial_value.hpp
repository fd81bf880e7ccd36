// The value so far, for showing. It is never an answer: closing it up invents its end.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "prefix/tokenizer.hpp"
#include "schema/node.hpp"

namespace holdform::prefix {

class PartialValue {
 public:
  /// For `may_be_parsed`, see MatchSettings.
  PartialValue(std::size_t begin, bool may_be_parsed)
      : begin_(begin), end_(begin), may_be_parsed_(may_be_parsed) {}

  /// `token` is the last of `tokens`.
  void take(const Token& token, const Tokenizer& tokens);

  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  /// Takes time in proportion to the size. Empty if a part is half way through a compiled form,
  /// if a part has two readings, or if the value has none of `types`, as an empty wrapper.
  [[nodiscard]] std::string to_json(std::string_view text, schema::Types types,
                                    const diagnosis::Restorer* restorer) const;

 private:
  std::size_t begin_;
  /// The last place where the text could be closed up, and the marks that would do it.
  std::size_t end_;
  std::string closing_marks_;
  /// The open string is shown no further until the text is this long, or the string ends.
  std::size_t held_until_ = 0;
  bool may_be_parsed_;
};

}  // namespace holdform::prefix
