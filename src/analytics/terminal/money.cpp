#include "terminal/money.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "terminal/table.hpp"

namespace holdform::terminal {

namespace {

using statistics::Money;
using statistics::Spend;

constexpr std::size_t usual_losses = 5;
constexpr std::string_view money_title = "Tokens and cost";

/// A table with the columns that the log has figures for.
class SpendTable {
 public:
  SpendTable(const Money& total, std::string title) : known_(total.spent) {
    add_row({std::move(title), "Input tokens", "Output tokens", "Cost"});
  }

  void add(std::string label, const Spend& spend, const Money& group) {
    const bool has_tokens = group.spent.with_tokens > 0;
    add_row({std::move(label), has_tokens ? grouped(spend.input_tokens) : "-",
             has_tokens ? grouped(spend.output_tokens) : "-",
             group.spent.with_cost > 0 ? statistics::amount_text(spend.cost) : "-"});
  }

  [[nodiscard]] std::string render(Palette palette) const { return render_table(rows_, palette); }

 private:
  void add_row(Row row) {
    if (known_.with_cost == 0) row.pop_back();
    if (known_.with_tokens == 0) row.erase(row.begin() + 1, row.begin() + 3);
    rows_.push_back(std::move(row));
  }

  Spend known_;
  std::vector<Row> rows_;
};

std::string money_notes(const Money& money, Palette palette) {
  const std::string left_out = statistics::left_out_text(money);
  return palette.paint(Tone::faint,
                       "Lost: spent on attempts that have no value after recovery.\n") +
         (left_out.empty() ? "" : paragraph(left_out)) +
         (money.spent.with_cost > 0 ? "" : "For the cost, give --price [MODEL=]INPUT,OUTPUT.\n");
}

std::string losses_by_group(const statistics::Report& report, SummaryOptions options) {
  std::vector<const statistics::Group*> groups;
  groups.reserve(report.groups.size());
  for (const statistics::Group& group : report.groups) groups.push_back(&group);
  if (groups.size() < 2) return {};
  const GroupLabels labels(report.by, groups);
  std::erase_if(groups,
                [](auto* group) { return !group->money || !group->money->lost.is_known(); });
  if (groups.empty()) return {};
  std::ranges::stable_sort(groups, std::greater(), [](auto* group) {
    return std::pair(group->money->lost.cost, group->money->lost.tokens());
  });
  const std::size_t shown = options.shown(groups.size(), usual_losses);
  SpendTable table(*report.total.money, labels.title());
  for (std::size_t at = 0; at < shown; ++at) {
    table.add(labels.of(*groups[at]), groups[at]->money->lost, *groups[at]->money);
  }
  return heading("Lost by group", options.palette, shown, groups.size()) +
         table.render(options.palette);
}

}  // namespace

std::string money_section(const statistics::Report& report, SummaryOptions options) {
  if (!report.total.money) return {};
  const Money& money = *report.total.money;
  SpendTable table(money, "");
  table.add("Spent", money.spent, money);
  table.add("Lost", money.lost, money);
  for (const auto& [cause, spend] : money.lost_by_cause) table.add("  " + cause, spend, money);
  return heading(money_title, options.palette) + table.render(options.palette) +
         money_notes(money, options.palette) + losses_by_group(report, options);
}

std::string money_section(const statistics::Shift& total, Palette palette) {
  if (!total.before.money || !total.after.money) return {};
  const Money& money = *total.before.money;
  SpendTable table(money, "");
  table.add("Spent", money.spent, money);
  table.add("Lost before", money.lost, money);
  table.add("Lost after", total.after.money->lost, money);
  return heading(money_title, palette) + table.render(palette) + money_notes(money, palette);
}

}  // namespace holdform::terminal
