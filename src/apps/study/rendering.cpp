#include "study/rendering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "json/writer.hpp"
#include "statistics/accuracy_json.hpp"
#include "terminal/accuracy.hpp"
#include "terminal/table.hpp"

namespace holdform::study {

namespace {

using terminal::heading;
using terminal::paragraph;
using terminal::printable;

double quotient(std::uint64_t top, std::uint64_t bottom) {
  return bottom == 0 ? std::nan("") : double(top) / double(bottom);
}

std::string figure(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

std::string figure(const Difference& difference, int decimals, double scale = 1) {
  if (std::isnan(difference.value)) return "-";
  const std::string value = fmt::format("{:+.{}f}", scale * difference.value, decimals);
  if (std::isnan(difference.low)) return value + " (no interval)";
  return fmt::format("{} ({} to {})", value, figure(scale * difference.low, decimals),
                     figure(scale * difference.high, decimals));
}

std::string lead_of(const Arm& arm) {
  return fmt::format("{:<5}", arm.name);
}

/// The levels that all arms share, or those that they do not.
std::string levels_of(const Arm& arm, const Findings& findings, bool shared) {
  std::vector<std::string> words;
  for (std::size_t factor = 0; factor < factor_names.size(); ++factor) {
    // The last arm has the last level of every factor.
    const bool is_shared =
        findings.arms.front().arm->levels[factor] == findings.arms.back().arm->levels[factor];
    if (is_shared != shared || (shared && arm.levels[factor] == "default")) continue;
    constexpr std::array labels = {"model", "schema", "prompt", "mode", "recovery", "feedback"};
    words.push_back(fmt::format("{} {}", labels.at(factor), printable(arm.levels[factor])));
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string arms_section(const Findings& findings, terminal::Palette palette) {
  std::string text = heading("Arms", palette);
  const std::string shared = levels_of(*findings.arms.front().arm, findings, true);
  if (!shared.empty()) text += paragraph(shared, "All  ");
  std::vector<terminal::Row> rows{
      {"arm", "completed", "calls/run", "calls/completed", "tokens/completed"}};
  for (const ArmTotals& each : findings.arms) {
    if (findings.arms.size() > 1) {
      text += paragraph(levels_of(*each.arm, findings, false), lead_of(*each.arm));
    }
    rows.push_back({each.arm->name, fmt::format("{} of {}", each.completed, each.runs),
                    figure(quotient(each.calls, each.runs), 2),
                    figure(quotient(each.calls, each.completed), 2),
                    figure(quotient(each.tokens, each.completed), 0)});
  }
  return text + "\n" + terminal::render_table(rows, palette);
}

std::string scores_section(const Findings& findings, terminal::Palette palette) {
  std::vector<terminal::Row> rows{terminal::accuracy_titles("arm")};
  for (const ArmTotals& each : findings.arms) {
    if (each.accuracy) rows.push_back(terminal::accuracy_row(each.arm->name, *each.accuracy));
  }
  if (rows.size() == 1) return {};
  return heading("Accuracy", palette) + terminal::render_table(rows, palette);
}

std::string mix_section(const Findings& findings, terminal::Palette palette) {
  std::string text = heading("Answers with each fault", palette);
  for (const ArmTotals& each : findings.arms) {
    std::vector<std::pair<std::string, Occurrences>> mix(each.mix.begin(), each.mix.end());
    std::stable_sort(mix.begin(), mix.end(), [](const auto& left, const auto& right) {
      return left.second.any > right.second.any;
    });
    std::vector<std::string> words;
    for (const auto& [category, found] : mix) {
      words.push_back(fmt::format("{} {}", printable(category), found.any));
      if (found.hidden > 0) words.back() += fmt::format(" ({} hidden)", found.hidden);
    }
    if (words.empty()) words.emplace_back("none");
    text +=
        paragraph(fmt::format("Of {}: {}", each.calls, fmt::join(words, ", ")), lead_of(*each.arm));
  }
  return text;
}

std::string pair_block(const Pair& pair, terminal::Palette palette) {
  std::vector<std::string> changes;
  changes.reserve(pair.differ_in.size());
  for (const std::size_t factor : pair.differ_in) {
    changes.push_back(
        printable(pair.second->levels[factor] + " less " + pair.first->levels[factor]));
  }
  std::string text = paragraph(fmt::format("{}, on {}", fmt::join(changes, "; "),
                                           terminal::counted(pair.questions, "question")),
                               fmt::format("{} - {}: ", pair.second->name, pair.first->name));
  const auto add = [&](std::string_view label, const Difference& difference, int decimals,
                       double scale) {
    const std::string shown = figure(difference, decimals, scale);
    text +=
        fmt::format("  {:<28}{}\n", label,
                    difference.sign() == 0 ? shown : palette.paint(terminal::Tone::strong, shown));
  };
  add("completed, points", pair.completed, 1, 100);
  if (pair.accuracy) add("right values, points", *pair.accuracy, 1, 100);
  if (pair.perfect) add("perfect runs, points", *pair.perfect, 1, 100);
  add("calls/run", pair.calls_per_run, 2, 1);
  add("calls/completed", pair.calls_per_completed, 2, 1);
  add("tokens/completed", pair.tokens_per_completed, 0, 1);
  if (!pair.violations) return text;
  add("violations seen, points", pair.violations->seen, 1, 100);
  add("seen or hidden, points", pair.violations->all, 1, 100);
  if (!pair.violations->only_uncovered()) return text;
  const bool rose = pair.violations->seen.sign() > 0;
  return text +
         paragraph(fmt::format("The prompt of {} only uncovered violations that were already "
                               "there, hidden, in {}.",
                               (rose ? pair.second : pair.first)->name,
                               (rose ? pair.first : pair.second)->name),
                   "  ");
}

std::string pairs_section(const Findings& findings, terminal::SummaryOptions options) {
  std::string text;
  std::size_t left_out = 0;
  bool few = false;
  for (const Pair& pair : findings.pairs) {
    if (pair.questions == 0) continue;
    few = few || pair.questions < statistics::few_clusters;
    if (options.all || pair.differ_in.size() == 1) {
      text += pair_block(pair, options.palette);
    } else {
      ++left_out;
    }
  }
  if (text.empty()) return text;
  if (left_out > 0) {
    text += paragraph(fmt::format("--all adds the {} that differ in several things.",
                                  terminal::counted(left_out, "pair")));
  }
  if (few) {
    text += paragraph(fmt::format("With fewer than {} questions, the intervals are too narrow.",
                                  statistics::few_clusters));
  }
  return heading("Differences, with 95% intervals paired by question", options.palette) + text;
}

void write_difference(json::Writer& out, std::string_view key, const Difference& difference) {
  out.key(key).begin_object().key("value").real(difference.value);
  out.key("low").real(difference.low).key("high").real(difference.high).end_object();
}

void write_arm(json::Writer& out, const ArmTotals& totals) {
  out.begin_object().key("arm").string(totals.arm->name);
  for (std::size_t factor = 0; factor < factor_names.size(); ++factor) {
    out.key(factor_names.at(factor)).string(totals.arm->levels[factor]);
  }
  out.key("runs").integer(totals.runs).key("completed").integer(totals.completed);
  out.key("calls").integer(totals.calls).key("tokens").integer(totals.tokens);
  out.key("calls_per_completed").real(quotient(totals.calls, totals.completed));
  out.key("tokens_per_completed").real(quotient(totals.tokens, totals.completed));
  if (totals.accuracy) statistics::write_accuracy(out, *totals.accuracy);
  out.key("categories").begin_object();
  for (const auto& [category, found] : totals.mix) {
    out.key(category).begin_object().key("any").integer(found.any);
    out.key("hidden").integer(found.hidden).end_object();
  }
  out.end_object().end_object();
}

void write_pair(json::Writer& out, const Pair& pair) {
  out.begin_object().key("first").string(pair.first->name).key("second").string(pair.second->name);
  out.key("differ_in").begin_array();
  for (const std::size_t factor : pair.differ_in) out.string(factor_names.at(factor));
  out.end_array().key("questions").integer(pair.questions);
  write_difference(out, "completed", pair.completed);
  write_difference(out, "calls_per_run", pair.calls_per_run);
  write_difference(out, "calls_per_completed", pair.calls_per_completed);
  write_difference(out, "tokens_per_completed", pair.tokens_per_completed);
  if (pair.accuracy) write_difference(out, "accuracy", *pair.accuracy);
  if (pair.perfect) write_difference(out, "perfect", *pair.perfect);
  if (pair.violations) {
    out.key("violations").begin_object();
    write_difference(out, "seen", pair.violations->seen);
    write_difference(out, "hidden", pair.violations->hidden);
    write_difference(out, "all", pair.violations->all);
    out.key("only_uncovered").boolean(pair.violations->only_uncovered()).end_object();
  }
  out.end_object();
}

}  // namespace

std::string render(const Findings& findings, terminal::SummaryOptions options) {
  std::string opening = fmt::format("{} in {}.", terminal::counted(findings.questions, "question"),
                                    terminal::counted(findings.arms.size(), "arm"));
  if (findings.runs_left > 0) {
    opening +=
        fmt::format(" Unfinished, and left out: {}.", terminal::counted(findings.runs_left, "run"));
  }
  return paragraph(opening) + arms_section(findings, options.palette) +
         scores_section(findings, options.palette) + mix_section(findings, options.palette) +
         pairs_section(findings, options);
}

std::string to_json(const Findings& findings, int indent) {
  std::string text;
  json::Writer out(text, indent);
  out.begin_object().key("questions").integer(findings.questions);
  out.key("runs_left").integer(findings.runs_left).key("arms").begin_array();
  for (const ArmTotals& totals : findings.arms) write_arm(out, totals);
  out.end_array().key("pairs").begin_array();
  for (const Pair& pair : findings.pairs) write_pair(out, pair);
  out.end_array().end_object();
  return text;
}

}  // namespace holdform::study
