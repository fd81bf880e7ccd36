#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::evidence {

/// The words of a name such as "unit_price" or "unitPrice", in lower case.
[[nodiscard]] std::vector<std::string> words_of_key(std::string_view key);

/// The words in the names of a field and of its parent, which a source often has before the value.
class Label {
 public:
  Label() = default;
  Label(std::string_view key, std::string_view parent);

  /// From 0 to 1: how much of the label stands before `place`, and how near.
  [[nodiscard]] float presence(std::string_view source, Span place) const;

 private:
  void add_words(std::string_view key);

  std::vector<std::string> words_;
  std::size_t own_ = 0;  // The rest are the parent's.
};

}  // namespace holdform::evidence
