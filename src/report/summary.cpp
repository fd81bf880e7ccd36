#include "report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "report/table.hpp"

namespace holdform::report {

namespace {

using analysis::CategoryCounts;
using analysis::Counts;
using analysis::GroupKey;
using analysis::Rate;
using analysis::Tally;

/// Only none is "0.0%", and only all is "100.0%".
std::string percent(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return fmt::format("{:.1f}%", 100 * share);
}

std::string with_interval(const Rate& rate) {
  const std::string interval = fmt::format("({:.1f}-{:.1f})", 100 * rate.low, 100 * rate.high);
  return fmt::format("{} {:>12}", percent(rate.value), interval);
}

std::string count_cell(std::uint64_t count) {
  return count == 0 ? "-" : with_commas(count);
}

std::string leader(const CategoryCounts& counts) {
  const auto index = std::size_t(std::max_element(counts.begin(), counts.end()) - counts.begin());
  return counts[index] == 0 ? "-" : std::string(name(Category(index)));
}

std::string overview(const Counts& total, std::uint64_t skipped, Palette palette) {
  std::string title = counted(total.attempts, "response") + " judged";
  if (skipped > 0) title += fmt::format(", {} skipped", counted(skipped, "line"));
  std::vector<Row> outcomes = {{"Outcome", "Attempts", "Share"}};
  for (std::size_t index = 0; index < outcome_count; ++index) {
    const std::uint64_t count = total.outcomes[index];
    outcomes.push_back({std::string(name(Outcome(index))), with_commas(count),
                        percent(double(count) / double(total.attempts))});
  }
  const std::vector<Row> rates = {
      {"Rate", "(95% Wilson interval)"},
      {"Failure: not valid as sent", with_interval(total.failure_rate())},
      {"Residual: no value after recovery", with_interval(total.residual_rate())}};
  return fmt::format("{}\n\n{}\n{}", palette.paint(Tone::strong, title),
                     render_table(outcomes, palette), render_table(rates, palette));
}

std::string categories(const Counts& total, Palette palette) {
  std::vector<std::size_t> order(category_count);
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t index) { return total.any[index] == 0; });
  if (order.empty()) return {};
  std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return total.any[left] > total.any[right];
  });
  std::vector<Row> rows = {{"Category", "Primary", "Cause", "Any", "Hidden"}};
  for (const std::size_t index : order) {
    rows.push_back({std::string(name(Category(index))), count_cell(total.primary[index]),
                    count_cell(total.cause[index]), count_cell(total.any[index]),
                    count_cell(total.hidden[index])});
  }
  constexpr std::string_view legend =
      "Primary: stands for the response. Cause: why it has no value. Any: found at all.\n"
      "Hidden: parsing and then validating would not have reported it.";
  return fmt::format("\n{}{}\n", render_table(rows, palette), palette.paint(Tone::faint, legend));
}

std::string fences(const Counts& total, Palette palette) {
  if (total.fenced() == 0) return {};
  const auto row = [&](const char* label, std::uint64_t count) {
    return Row{label, with_commas(count), percent(double(count) / double(total.fenced()))};
  };
  return "\n" + render_table({{"Fenced failures", "Attempts", "Share"},
                              row("Pure formatting: only the fence", total.fenced_pure),
                              row("Compound: another fault too", total.fenced_compound())},
                             palette);
}

struct Group {
  const GroupKey* key;
  const Counts* counts;
};

/// By the low end of the interval, so that one failure in one attempt does not lead the list.
std::vector<Group> worst_first(const Tally& tally) {
  std::vector<Group> groups;
  for (const auto& [key, counts] : tally.groups()) groups.push_back({&key, &counts});
  const auto badness = [](Group group) {
    return std::tuple(group.counts->residual_rate().low, group.counts->failure_rate().low);
  };
  std::stable_sort(groups.begin(), groups.end(),
                   [&](Group left, Group right) { return badness(left) > badness(right); });
  return groups;
}

/// The fields that tell groups apart. The others would only widen every label.
std::vector<std::size_t> varying_fields(const Tally& tally) {
  const auto& groups = tally.groups();
  std::vector<std::size_t> fields;
  for (std::size_t field = 0; field < tally.fields().size(); ++field) {
    const auto differs = [&](const auto& group) {
      return group.first[field] != groups.begin()->first[field];
    };
    if (std::any_of(groups.begin(), groups.end(), differs)) fields.push_back(field);
  }
  return fields;
}

std::string key_text(const std::string& json_text) {
  const auto document = json::Document::parse(json_text);
  if (document.root().is_null()) return "(none)";
  return document.root().string().empty() ? json_text : std::string(document.root().string());
}

template <typename TextOf>
std::string label(const std::vector<std::size_t>& fields, TextOf text_of) {
  std::string text;
  for (const std::size_t field : fields) text += (text.empty() ? "" : ", ") + text_of(field);
  return printable(text);
}

std::string groups(const Tally& tally, SummaryOptions options) {
  if (tally.groups().size() < 2) return {};
  std::vector<Group> shown = worst_first(tally);
  std::string title = counted(shown.size(), "group") + ", worst first";
  if (shown.size() > options.max_groups) {
    title = fmt::format("The worst {} of {} (--all lists every one)", options.max_groups,
                        counted(shown.size(), "group"));
    shown.resize(options.max_groups);
  }

  const std::vector<std::size_t> fields = varying_fields(tally);
  const std::string heading = label(fields, [&](std::size_t at) { return tally.fields()[at]; });
  std::vector<Row> rates = {{heading, "n", "Failure rate", "Residual rate"}};
  std::vector<Row> outcomes = {{heading, "Valid", "Recov.", "Invalid", "Trunc.", "Refused"}};
  std::vector<Row> faults = {{heading, "Top primary", "Top cause", "Pure/compound"}};
  for (const Group& group : shown) {
    const Counts& counts = *group.counts;
    const std::string text =
        label(fields, [&](std::size_t at) { return key_text((*group.key)[at]); });
    rates.push_back({text, with_commas(counts.attempts), with_interval(counts.failure_rate()),
                     with_interval(counts.residual_rate())});
    outcomes.push_back({text});
    for (const std::uint64_t count : counts.outcomes) outcomes.back().push_back(count_cell(count));
    faults.push_back(
        {text, leader(counts.primary), leader(counts.cause),
         with_commas(counts.fenced_pure) + "/" + with_commas(counts.fenced_compound())});
  }
  constexpr std::string_view legend =
      "Ranked by the low end of the residual rate. Pure/compound: the fenced failures.";
  const Palette palette = options.palette;
  return fmt::format("\n{}\n{}\n\n{}\n{}\n{}", palette.paint(Tone::strong, title),
                     palette.paint(Tone::faint, legend), render_table(rates, palette),
                     render_table(outcomes, palette), render_table(faults, palette));
}

}  // namespace

std::string render_summary(const Tally& tally, SummaryOptions options) {
  const Counts total = tally.total();
  return overview(total, tally.skipped(), options.palette) + categories(total, options.palette) +
         fences(total, options.palette) + groups(tally, options);
}

}  // namespace holdform::report
