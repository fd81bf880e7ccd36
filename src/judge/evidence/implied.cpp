#include "evidence/implied.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "evidence/label.hpp"
#include "evidence/vocabulary.hpp"
#include "evidence/zero_counts.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

bool is_outflow(std::string_view word) {
  if (is_plural(word)) word.remove_suffix(1);
  return text::is_one_of(
      word, {"debit", "withdrawal", "payment", "paid", "spent", "expense", "cost", "fee",
             "discount", "deduction", "refund", "rebate", "withheld", "withholding", "loss",
             "deficit", "decrease", "decline", "reduction"});
}

bool names_outflow(std::string_view key) {
  const std::vector<std::string> words = words_of_key(key);
  // A "profit_or_loss" and a "debit_credit" need their sign.
  return std::ranges::any_of(words, is_outflow) &&
         std::ranges::none_of(words, [](std::string_view word) {
           return text::is_one_of(
               word, {"profit", "gain", "income", "credit", "increase", "change", "balance"});
         });
}

/// As in {"type": "debit", "amount": 45.2}.
bool has_outflow_type(json::Value object) {
  for (const json::Member member : object.members()) {
    const std::string_view type = member.value.string();
    if (type.size() <= 10 && is_outflow(text::lowered(type))) return true;
  }
  return false;
}

bool names_count(const std::vector<std::string>& words) {
  return !words.empty() && (is_plural(words.back()) || words.back() == "count" ||
                            text::is_one_of(words.front(), {"n", "num", "number"}));
}

/// The exponent that a name implies, as JSON writes it.
std::string_view exponent_of(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (text::is_one_of(word, {"thousand", "thousands"})) return "e3";
    if (text::is_one_of(word, {"million", "millions", "mn", "mio"})) return "e6";
    if (text::is_one_of(word, {"billion", "billions", "bn"})) return "e9";
  }
  return "";
}

class ImpliedFinder {
 public:
  ImpliedFinder(const Index& source, std::span<Leaf*> missing, ImpliedNumbers& implied)
      : source_(source), missing_(missing), implied_(implied) {}

  /// `key` is the name of the nearest field, and `parent` of the one around that.
  void visit(json::Value value, std::string_view key, std::string_view parent, bool is_typed) {
    if (value.is_number()) {
      const auto leaf = std::ranges::lower_bound(missing_, value.node(), std::less(),
                                                 [](const Leaf* one) { return one->value.node(); });
      if (leaf != missing_.end() && (*leaf)->value.node() == value.node()) {
        look_again(**leaf, key, is_typed || names_outflow(parent));
      }
    }
    for (const json::Value item : value.items()) visit(item, key, parent, false);
    const bool has_type = has_outflow_type(value);
    for (const json::Member member : value.members()) {
      visit(member.value, member.name(), key, has_type);
    }
  }

 private:
  void look_again(Leaf& leaf, std::string_view key, bool is_in_outflow) {
    const std::vector<std::string> words = words_of_key(key);
    const std::string digits(leaf.value.digits());
    if (digits == "0") {
      if (names_count(words)) take(leaf, digits);
      return;
    }
    const std::string scaled =
        digits +
        std::string(digits.find_first_of("eE") == std::string::npos ? exponent_of(words) : "");
    if (scaled != digits && take(leaf, scaled)) return;
    const bool is_amount = !words.empty() && text::is_one_of(words.front(), {"amount", "value"});
    if (digits[0] != '-' && (names_outflow(key) || (is_in_outflow && is_amount))) {
      take(leaf, "-" + scaled);
    }
  }

  bool take(Leaf& leaf, const std::string& number) {
    const auto [entry, is_new] = implied_.try_emplace(number, Found{.value = leaf.value});
    Found& found = entry->second;
    if (is_new && number == "0") {
      found.as_text = zero_counts(source_.words());
      for (const Span place : found.as_text) found.fuzzy.push_back(place.begin);
    } else if (is_new) {
      found.as_quantity = source_.quantities().find_number(number);
    }
    if (found.places().empty()) return false;
    ++found.uses;
    leaf.found = &found;
    return true;
  }

  const Index& source_;
  std::span<Leaf*> missing_;  // In the order of their nodes.
  ImpliedNumbers& implied_;
};

}  // namespace

void find_implied(const Index& source, json::Value root, std::span<Leaf> leaves,
                  ImpliedNumbers& implied) {
  std::vector<Leaf*> missing;
  for (Leaf& leaf : leaves) {
    if (leaf.value.is_number() && leaf.found->places().empty()) missing.push_back(&leaf);
  }
  if (!missing.empty()) ImpliedFinder(source, missing, implied).visit(root, "", "", false);
}

}  // namespace holdform::evidence
