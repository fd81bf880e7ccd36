#include "terminal/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "terminal/text.hpp"

namespace holdform::terminal {

namespace {

/// Each cell is given with its column's title, so that the two cannot drift apart.
class Sheet {
 public:
  void text(std::string_view title, std::string_view value) { cell(title, text_cell(value)); }
  void count(std::string_view title, std::uint64_t value) { cell(title, std::to_string(value)); }

  void rate(const std::string& title, const statistics::Rate* value) {
    const auto share = [&](double statistics::Rate::*part) {
      return value != nullptr ? fmt::format("{:.6f}", value->*part) : "";
    };
    cell(title + "_rate", share(&statistics::Rate::value));
    cell(title + "_low", share(&statistics::Rate::low));
    cell(title + "_high", share(&statistics::Rate::high));
    text(title + "_method", value != nullptr ? value->method : "");
  }

  /// A figure that no attempt of the group has stays empty.
  void spend(const std::string& title, const std::optional<statistics::Money>& money,
             statistics::Spend statistics::Money::*part) {
    const statistics::Spend known = money ? money->spent : statistics::Spend();
    const statistics::Spend value = money ? (*money).*part : known;
    const bool has_tokens = known.with_tokens > 0;
    cell(title + "_input_tokens", has_tokens ? std::to_string(value.input_tokens) : "");
    cell(title + "_output_tokens", has_tokens ? std::to_string(value.output_tokens) : "");
    cell(title + "_cost", known.with_cost > 0 ? statistics::exact_text(value.cost) : "");
  }

  void key(const std::vector<std::string>& by, const statistics::GroupKey& values) {
    for (std::size_t at = 0; at < by.size(); ++at) {
      text(by[at], values[at] == "null" ? "" : statistics::key_text(values[at]));
    }
  }

  void end_row() {
    rows_.back() = '\n';
    titles_.back() = '\n';
  }

  [[nodiscard]] std::string whole() const { return titles_ + rows_; }

 private:
  static std::string text_cell(std::string_view raw) {
    const std::string value = printable(raw);
    const std::size_t first = value.find_first_not_of(' ');
    const bool is_formula = first != std::string::npos &&
                            std::string_view("=+-@").find(value[first]) != std::string::npos;
    // A spreadsheet may split at semicolons, whatever the file uses.
    const bool needs_quotes = value.find_first_of(",;\"") != std::string::npos;
    std::string quoted = is_formula ? "'" : "";
    for (const char byte : value) quoted.append(byte == '"' ? 2 : 1, byte);
    return needs_quotes ? '"' + quoted + '"' : quoted;
  }

  void cell(std::string_view title, std::string_view value) {
    if (!titles_.ends_with('\n')) titles_.append(text_cell(title)).append(",");
    rows_.append(value).append(",");
  }

  std::string titles_;
  std::string rows_;
};

void add_accuracy(Sheet& sheet, const std::string& prefix, const statistics::Group& group) {
  if (!group.accuracy) return;
  const statistics::Accuracy& accuracy = *group.accuracy;
  sheet.count(prefix + "scored", accuracy.records);
  sheet.count(prefix + "right", accuracy.values.right);
  sheet.count(prefix + "wrong", accuracy.values.wrong);
  sheet.count(prefix + "missed", accuracy.values.missed);
  sheet.count(prefix + "invented", accuracy.values.invented);
  sheet.count(prefix + "perfect", accuracy.perfect);
  sheet.rate(prefix + "accuracy", accuracy.values.all() > 0 ? &accuracy.rate : nullptr);
  sheet.rate(prefix + "perfect", accuracy.records > 0 ? &accuracy.perfect_rate : nullptr);
}

void add_categories(Sheet& sheet, const statistics::Group& total, const statistics::Group& group) {
  for (const statistics::CategoryRow& column : total.categories) {
    const auto found = std::find_if(group.categories.begin(), group.categories.end(),
                                    [&](const auto& row) { return row.name == column.name; });
    const bool occurs = found != group.categories.end();
    sheet.count("primary_" + column.name, occurs ? found->primary : 0);
    sheet.count("cause_" + column.name, occurs ? found->cause : 0);
  }
}

}  // namespace

std::string to_csv(const statistics::Report& report) {
  Sheet sheet;
  for (const statistics::Group& group : report.groups) {
    sheet.key(report.by, group.key);
    sheet.count("attempts", group.attempts);
    for (std::size_t at = 0; at < outcome_count; ++at) {
      sheet.count(name(Outcome(at)), group.outcomes[at]);
    }
    sheet.rate("failure", &group.failure_rate);
    sheet.rate("residual", &group.residual_rate);
    if (report.total.first) {
      sheet.count("first_attempts", group.first ? group.first->attempts : 0);
      sheet.rate("first_failure", group.first ? &group.first->failure_rate : nullptr);
      sheet.rate("first_residual", group.first ? &group.first->residual_rate : nullptr);
    }
    sheet.count("fenced_pure_formatting", group.fenced_pure);
    sheet.count("fenced_compound", group.fenced_compound);
    add_accuracy(sheet, "", group);
    add_categories(sheet, report.total, group);
    if (report.total.money) {
      sheet.spend("spent", group.money, &statistics::Money::spent);
      sheet.spend("lost", group.money, &statistics::Money::lost);
    }
    sheet.end_row();
  }
  return sheet.whole();
}

std::string to_csv(const statistics::Comparison& comparison) {
  Sheet sheet;
  for (const statistics::Shift& shift : comparison.groups) {
    sheet.key(comparison.by, shift.before.key);
    sheet.count("records", shift.before.attempts);
    sheet.count("fixed", shift.fixed);
    sheet.count("broken", shift.broken);
    sheet.rate("before_failure", &shift.before.failure_rate);
    sheet.rate("after_failure", &shift.after.failure_rate);
    sheet.rate("before_residual", &shift.before.residual_rate);
    sheet.rate("after_residual", &shift.after.residual_rate);
    add_accuracy(sheet, "before_", shift.before);
    add_accuracy(sheet, "after_", shift.after);
    if (comparison.total.before.money) {
      sheet.spend("before_lost", shift.before.money, &statistics::Money::lost);
      sheet.spend("after_lost", shift.after.money, &statistics::Money::lost);
    }
    sheet.end_row();
  }
  return sheet.whole();
}

}  // namespace holdform::terminal
