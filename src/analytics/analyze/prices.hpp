#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "holdform/json.hpp"
#include "logs/record.hpp"
#include "statistics/money.hpp"

namespace holdform::analyze {

/// The user's prices for a million tokens. A later price of a model replaces an earlier one.
/// Whatever adds prices throws std::invalid_argument for a bad one.
class Prices {
 public:
  /// "[MODEL=]INPUT,OUTPUT"
  void add(std::string_view text);
  /// JSON from each model's name, or "*", to [INPUT, OUTPUT] or {"input", "output"}.
  void add_table(std::string_view json_text);

  /// The tokens of `record`, and its cost: by its model's price, or else as it is logged.
  [[nodiscard]] statistics::Spend spend_of(const logs::Record& record) const;

 private:
  /// In the parts of an Amount, for one token.
  struct Price {
    std::uint64_t input;
    std::uint64_t output;
  };

  void set(std::string_view model, json::Value price);
  [[nodiscard]] const Price* find(std::string_view model) const;

  std::map<std::string, Price, std::less<>> by_model_;
};

}  // namespace holdform::analyze
