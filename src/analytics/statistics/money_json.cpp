#include "statistics/money_json.hpp"

namespace holdform::statistics {

namespace {

/// A figure that no attempt of the group has is null, and not zero.
void write_spend(json::Writer& out, const Spend& spend, const Money& money) {
  const auto write = [&](const char* title, std::uint64_t known, const std::string& digits) {
    out.key(title).raw(known > 0 ? digits : "null");
  };
  out.begin_object();
  write("input_tokens", money.spent.with_tokens, std::to_string(spend.input_tokens));
  write("output_tokens", money.spent.with_tokens, std::to_string(spend.output_tokens));
  write("cost", money.spent.with_cost, exact_text(spend.cost));
  out.end_object();
}

void write_spends(json::Writer& out, const std::vector<NamedSpend>& rows, const Money& money) {
  out.begin_object();
  for (const NamedSpend& row : rows) write_spend(out.key(row.name), row.spend, money);
  out.end_object();
}

}  // namespace

void write_money(json::Writer& out, const Money& money) {
  write_spend(out.begin_object().key("spent"), money.spent, money);
  write_spend(out.key("lost"), money.lost, money);
  write_spends(out.key("lost_by_cause"), money.lost_by_cause, money);
  write_spends(out.key("saved_by_advice"), money.saved_by_advice, money);
  out.key("without_tokens").integer(money.without_tokens);
  out.key("without_cost").integer(money.without_cost).end_object();
}

}  // namespace holdform::statistics
