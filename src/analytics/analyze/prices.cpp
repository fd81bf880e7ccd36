#include "analyze/prices.hpp"

#include <cmath>
#include <optional>
#include <stdexcept>

#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::analyze {

namespace {

using statistics::Amount;

constexpr std::string_view any_model = "*";
/// No call or price comes near it, and sums of smaller figures cannot overflow.
constexpr double largest_figure = 1e9;
constexpr double priced_tokens = 1e6;

/// A number that was logged as a string counts too.
std::optional<double> figure_in(json::Value value) {
  std::optional<double> figure = value.to_double();
  if (value.is_string()) {
    json::Document number;
    if (!number.read(value.string())) figure = number.root().to_double();
  }
  return figure && *figure >= 0 && *figure <= largest_figure ? figure : std::nullopt;
}

std::optional<double> logged_figure(const logs::Record& record, std::string_view name) {
  const auto value = record.field(name);
  return value ? figure_in(*value) : std::nullopt;
}

std::uint64_t rounded(double figure) {
  return std::uint64_t(std::llround(figure));
}

Amount amount_of(double figure) {
  Amount amount{std::uint64_t(figure)};
  return amount += {0, rounded((figure - std::floor(figure)) * double(Amount::parts_in_one))};
}

Amount times(std::uint64_t tokens, std::uint64_t parts) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{tokens} * parts;
  return {std::uint64_t(product / Amount::parts_in_one),
          std::uint64_t(product % Amount::parts_in_one)};
}

}  // namespace

void Prices::add(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const bool is_named = equals != std::string_view::npos;
  json::Document pair;
  const bool is_broken =
      pair.read("[" + std::string(text.substr(is_named ? equals + 1 : 0)) + "]").has_value();
  set(is_named ? text::trimmed(text.substr(0, equals)) : any_model,
      is_broken ? json::Value() : pair.root());
}

void Prices::add_table(std::string_view json_text) {
  json::Document table;
  if (table.read(json_text) || !table.root().is_object()) {
    throw std::invalid_argument(R"(prices must be a JSON object, as in {"my-model": [0.15, 0.6]})");
  }
  for (const json::Member member : table.root().members()) set(member.name(), member.value);
}

void Prices::set(std::string_view model, json::Value price) {
  const auto parts = [&](const char* in_list, const char* in_object) {
    const auto figure =
        figure_in(price.at(price.is_array() ? in_list : in_object).value_or(json::Value()));
    if (!figure || price.size() != 2) {
      throw std::invalid_argument(
          "the price" + (model == any_model ? "" : " of " + json::quoted(model)) +
          " must be two numbers such as 0.15,0.6, for a million tokens of input and of output");
    }
    return rounded(*figure * (double(Amount::parts_in_one) / priced_tokens));
  };
  by_model_[std::string(model)] = {parts("/0", "/input"), parts("/1", "/output")};
}

const Prices::Price* Prices::find(std::string_view model) const {
  // A journal or a gateway puts the provider before the name.
  for (const std::string_view name : {model, model.substr(model.find('/') + 1), any_model}) {
    if (const auto found = by_model_.find(name); found != by_model_.end()) return &found->second;
  }
  return nullptr;
}

statistics::Spend Prices::spend_of(const logs::Record& record) const {
  statistics::Spend spend;
  const auto input = logged_figure(record, "input_tokens");
  const auto output = input ? logged_figure(record, "output_tokens") : std::nullopt;
  // Zeros stand where a provider reported nothing, as for a stream that was cancelled.
  if (output && *input + *output > 0) {
    spend = {.with_tokens = 1, .input_tokens = rounded(*input), .output_tokens = rounded(*output)};
  }
  const bool may_price = spend.with_tokens > 0 && !by_model_.empty();
  if (const Price* const price = may_price ? find(record.text("model")) : nullptr) {
    spend.with_cost = 1;
    spend.cost = times(spend.input_tokens, price->input);
    spend.cost += times(spend.output_tokens, price->output);
  } else if (const auto cost = logged_figure(record, "cost")) {
    spend.with_cost = 1;
    spend.cost = amount_of(*cost);
  }
  return spend;
}

}  // namespace holdform::analyze
