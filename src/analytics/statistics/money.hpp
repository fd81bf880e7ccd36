// What the attempts of a log cost, as plain data. docs/analyze/money.md defines the terms.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::statistics {

/// A sum of money in the log's own currency. It is exact, so the order of adding does not count.
struct Amount {
  static constexpr std::uint64_t parts_in_one = 1'000'000'000'000;

  std::uint64_t whole = 0;
  /// Less than `parts_in_one`.
  std::uint64_t parts = 0;

  Amount& operator+=(const Amount& other);
  [[nodiscard]] double to_double() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes a comparison's 0 for a pointer.
  friend auto operator<=>(const Amount&, const Amount&) = default;
  void archive(auto& each) { each(whole, parts); }
};

/// What some attempts took together.
struct Spend {
  /// The attempts that the tokens come from, and those that the cost comes from. A figure that
  /// comes from none is unknown, and not zero.
  std::uint64_t with_tokens = 0;
  std::uint64_t with_cost = 0;
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  Amount cost;

  Spend& operator+=(const Spend& other);
  [[nodiscard]] std::uint64_t tokens() const { return input_tokens + output_tokens; }
  [[nodiscard]] bool is_known() const { return with_tokens + with_cost > 0; }

  void archive(auto& each) { each(with_tokens, with_cost, input_tokens, output_tokens, cost); }
};

struct NamedSpend {
  std::string name;
  Spend spend;
};

/// The figures of one group.
struct Money {
  /// On all attempts.
  Spend spent;
  /// On the attempts that have no value, even after recovery.
  Spend lost;
  /// These add up to `lost`. The dearest is first.
  std::vector<NamedSpend> lost_by_cause;
  /// By the `kind` of an item of advice: what the attempts took that it would save.
  std::vector<NamedSpend> saved_by_advice;
  /// The attempts that are left out of the tokens, and of the cost, for lack of a figure.
  std::uint64_t without_tokens = 0;
  std::uint64_t without_cost = 0;

  /// Null if no attempt that the advice would save has a figure.
  [[nodiscard]] const Spend* saved_by(std::string_view kind) const;
};

/// All its digits, as a JSON number.
[[nodiscard]] std::string exact_text(const Amount& amount);
/// For people: "1,204.50", or "0.00421" with three significant digits.
[[nodiscard]] std::string amount_text(const Amount& amount);
/// "12,400 tokens costing 0.31", or the half of it that is known.
[[nodiscard]] std::string spend_text(const Spend& spend);
/// A sentence on the attempts that lack figures; empty if none does.
[[nodiscard]] std::string left_out_text(const Money& money);

}  // namespace holdform::statistics
