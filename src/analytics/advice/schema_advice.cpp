#include "advice/schema_advice.hpp"

#include <algorithm>

#include "json/writer.hpp"
#include "regex/length.hpp"
#include "text/wording.hpp"

namespace holdform::advice {
namespace {

constexpr std::size_t caps_in_action = 3;

struct Failed {
  const Cap* cap;
  Histogram histogram;
};

/// The caps that `wanted` picks among those that were passed, the most often passed first.
std::vector<Failed> passed_caps(const Evidence& evidence, bool (*wanted)(const Cap&)) {
  std::vector<Failed> failed;
  for (const auto& [schema, caps] : evidence.caps()) {
    for (const Cap& cap : caps) {
      if (cap.limit && cap.longest > *cap.limit && wanted(cap)) {
        failed.push_back({&cap, cap.histogram(schema)});
      }
    }
  }
  std::stable_sort(failed.begin(), failed.end(), [](const Failed& left, const Failed& right) {
    return left.histogram.over > right.histogram.over;
  });
  return failed;
}

std::string lengths_line(const Evidence& evidence, const Histogram& lengths) {
  return label(evidence, lengths.schema, lengths.field) + ": " + text::grouped(lengths.over) +
         " of " + text::counted(lengths.values, "value") + " over the cap of " +
         text::grouped(lengths.cap) + " " + std::string(lengths.unit) + "; p50 " +
         text::grouped(lengths.p50) + ", p95 " + text::grouped(lengths.p95) + ", max " +
         text::grouped(lengths.max);
}

std::string text_of(std::optional<std::uint64_t> number) {
  return number ? std::to_string(*number) : "";
}

/// The `maxLength` beside a pattern, as it stands once the caps are raised.
std::optional<std::uint64_t> raised_max_length(const std::vector<Cap>& caps, const Cap& pattern) {
  for (const Cap& cap : caps) {
    if (cap.kind == Cap::Kind::max_length && cap.pointer == pattern.pointer &&
        cap.advised_limit()) {
      return cap.advised_limit();
    }
  }
  return pattern.max_length;
}

void move_length(const std::string& schema, const std::vector<Cap>& caps, const Cap& cap,
                 const regex::SeparatedLength& moved, std::vector<Change>& changes) {
  const auto change = [&](const char* keyword, std::string before, std::string after) {
    changes.push_back({schema, *cap.pointer, keyword, std::move(before), std::move(after)});
  };
  change("pattern", json::quoted(cap.pattern), json::quoted(moved.pattern));
  if (moved.lengths.min > cap.min_length.value_or(0)) {
    change("minLength", text_of(cap.min_length), text_of(moved.lengths.min));
  }
  if (cap.limit && *cap.limit < raised_max_length(caps, cap).value_or(UINT64_MAX)) {
    change("maxLength", text_of(cap.max_length), text_of(cap.limit));
  }
}

}  // namespace

std::string label(const Evidence& evidence, const std::string& schema, const std::string& field) {
  if (evidence.caps().size() < 2 || schema.empty()) return field.empty() ? "the top level" : field;
  return field.empty() ? schema : schema + " " + field;
}

void advise_raised_caps(const Evidence& evidence, Item& item) {
  const auto raised =
      passed_caps(evidence, [](const Cap& cap) { return cap.longest_raisable > 0; });
  item.action = raised.size() == 1 ? "Raise the cap" : "Raise the caps";
  for (std::size_t index = 0; index < raised.size(); ++index) {
    const Cap& cap = *raised[index].cap;
    const Histogram& lengths = raised[index].histogram;
    const std::uint64_t advised = *lengths.advised_cap;
    if (index < caps_in_action) {
      item.action += (index == 0 ? " on " : ", ") +
                     (cap.field.empty() ? label(evidence, lengths.schema, "") : cap.field) +
                     " from " + text::grouped(lengths.cap) + " to " + text::grouped(advised);
    }
    item.evidence.push_back(
        {lengths_line(evidence, lengths) + "; " + lengths.keyword + " " + text_of(advised) +
         (advised < lengths.max ? " passes all but the runaways" : " passes them all") +
         (cap.pointer ? "" : " (it is in another file, which --suggest leaves alone)")});
    if (!cap.pointer) continue;
    item.changes.push_back(
        {lengths.schema, *cap.pointer, lengths.keyword, text_of(cap.limit), text_of(advised)});
  }
  if (raised.size() > caps_in_action) {
    item.action += ", and " + text::grouped(raised.size() - caps_in_action) + " more";
  }
  item.action += ", or higher: new answers can exceed the longest in this log";
}

void note_kept_caps(const Evidence& evidence, Item& item) {
  const auto is_kept = [](const Cap& cap) {
    return cap.kind != Cap::Kind::pattern && !cap.should_pass(cap.longest);
  };
  for (const Failed& kept : passed_caps(evidence, is_kept)) {
    item.evidence.push_back(
        {lengths_line(evidence, kept.histogram) +
         (kept.cap->raisable ? ", which is too far over to raise the cap for"
                             : "; raising it would change the schema's meaning")});
  }
}

void advise_moved_lengths(const Evidence& evidence, Item& item) {
  const auto is_pattern = [](const Cap& cap) { return cap.kind == Cap::Kind::pattern; };
  for (const Failed& failed : passed_caps(evidence, is_pattern)) {
    item.evidence.push_back({lengths_line(evidence, failed.histogram)});
  }
  for (const auto& [schema, caps] : evidence.caps()) {
    for (const Cap& cap : caps) {
      const auto moved =
          is_pattern(cap) && cap.failed ? regex::separate_length(cap.pattern) : std::nullopt;
      if (!moved) continue;
      item.evidence.push_back({label(evidence, schema, cap.field) + ": the same strings pass " +
                               moved->pattern + " with minLength " + text_of(moved->lengths.min) +
                               (cap.limit ? " and maxLength " + text_of(cap.limit) : "")});
      if (cap.pointer) move_length(schema, caps, cap, *moved, item.changes);
    }
  }
}

}  // namespace holdform::advice
