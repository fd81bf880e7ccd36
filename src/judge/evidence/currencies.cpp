#include "evidence/currencies.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

struct Currency {
  std::string_view code;
  std::string_view sign;
  /// Folded words, each between spaces, that show the sign to mean another currency.
  std::string_view rivals;
};

constexpr auto currencies = std::to_array<Currency>({
    {"USD", "$",
     " cad aud nzd sgd hkd twd mxn ars clp cop brl pesos canadian australian "
     "abn gst hst iva "},
    {"EUR", "€"},
    {"GBP", "£", " egp "},
    {"JPY", "¥", " cny rmb yuan 币 "},
    {"JPY", "円"},
    {"KRW", "₩"},
    {"INR", "₹"},
    {"ILS", "₪"},
    {"RUB", "₽"},
    {"UAH", "₴"},
    {"TRY", "₺"},
    {"VND", "₫"},
    {"PLN", "zl"},
    {"CZK", "kc"},
    {"THB", "฿"},
    {"PHP", "₱"},
    {"NGN", "₦"},
});

bool is_rival(const Currency& currency, std::string_view word) {
  const std::size_t at = word.size() < 3 ? std::string_view::npos : currency.rivals.find(word);
  return at != std::string_view::npos && currency.rivals[at - 1] == ' ' &&
         currency.rivals[at + word.size()] == ' ';
}

}  // namespace

std::vector<Span> signs_of_currency(const Words& source, std::string_view code) {
  std::vector<Span> signs;
  for (const Currency& currency : currencies) {
    if (currency.code != code || !text::holds(source.folded(), currency.sign)) continue;
    for (std::size_t index = 0; index < source.size(); ++index) {
      const std::string_view word = source.folded(index);
      if (is_rival(currency, word)) return {};
      if (word != currency.sign) continue;
      // As in "R$" and "HK$".
      const bool has_country = index > 0 && source.is_letters(index - 1) &&
                               source[index - 1].end == source[index].begin &&
                               !text::lowered(code).starts_with(source.folded(index - 1));
      if (has_country) return {};
      // As in "$HOME".
      const bool opens_name = source.is_letters(index + 1) && source.letters(index + 1) > 3 &&
                              source[index].end == source[index + 1].begin;
      const bool lacks_amount =
          source[index].kind != Kind::symbol && (index == 0 || !source.is_digits(index - 1));
      if (opens_name || lacks_amount) continue;
      signs.push_back({source[index].begin, source[index].end});
    }
  }
  std::ranges::sort(signs, {}, &Span::begin);
  return signs;
}

}  // namespace holdform::evidence
