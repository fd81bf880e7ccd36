// Numbers in digits: where one ends, and which of its marks group and which is the decimal point.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "quantities/decimal.hpp"
#include "quantities/tokens.hpp"

namespace holdform::quantities {

/// The decimal mark that a text uses, which decides "1.250" and "1,250".
enum class DecimalMark : std::uint8_t {
  unknown,
  point,
  comma,
  likely_point,  // Only its language says so: enough for "1,250", but not for "1.250".
};

struct Numeral {
  At first = 0;
  At end = 0;
  Decimal value;
  int decimals = 0;
};

/// For each token, whether a date or time has it, so that it is no number.
using Claimed = std::vector<bool>;

[[nodiscard]] DecimalMark detect_decimal_mark(const Tokens& tokens, const Claimed& claimed);

[[nodiscard]] inline bool is_currency(const Tokens& tokens, At at) {
  return tokens.mark(at) == '$' || tokens.has(at, Role::currency);
}

class NumeralReader {
 public:
  NumeralReader(const Tokens& tokens, const Claimed& claimed, DecimalMark mark)
      : tokens_(tokens), claimed_(claimed), mark_(mark) {}

  /// Appends each reading of the digits from `at` on, and returns the token after them.
  /// Digits in a code, such as "INV-2041", have no reading.
  At read(At at, std::vector<Numeral>& out) const;

 private:
  [[nodiscard]] At end_of_code(At first, At end) const;
  [[nodiscard]] At end_of_phone(At first) const;
  At read_hyphenated(At first, std::vector<Numeral>& out) const;
  At read_spaced(At first, std::vector<Numeral>& out) const;
  [[nodiscard]] bool may_be_cells(At first, At end) const;
  bool read_whole(At first, At end, std::vector<Numeral>& out) const;
  void read_run(At first, At end, std::vector<Numeral>& out) const;

  const Tokens& tokens_;
  const Claimed& claimed_;
  DecimalMark mark_;
};

}  // namespace holdform::quantities
