#include "statistics/tally.hpp"

#include <stdexcept>
#include <utility>

#include "advice/archive.hpp"
#include "statistics/culprits.hpp"
#include "statistics/random.hpp"

namespace holdform::statistics {

namespace {

constexpr std::string_view archive_tag = "holdform tally";
constexpr std::string_view comparison_tag = "holdform comparison";

std::string first_line(std::string_view tag, unsigned version) {
  return std::string(tag) + " " + std::to_string(version) + "\n";
}

std::string saved(std::string_view tag, const auto&... members) {
  advice::Saver saver;
  saver(members...);
  return first_line(tag, advice::archive_version) + saver.take();
}

advice::Loader loader_for(std::string_view bytes, std::string_view tag) {
  for (unsigned version = 1; version <= advice::archive_version; ++version) {
    const std::string line = first_line(tag, version);
    if (bytes.starts_with(line)) return advice::Loader(bytes.substr(line.size()), version);
  }
  throw std::invalid_argument("not an analysis that this or an earlier holdform saved");
}

void load_into(std::string_view bytes, std::string_view tag, auto&... members) {
  advice::Loader loader = loader_for(bytes, tag);
  loader(members...);
  if (!loader.done()) throw std::invalid_argument("bytes follow the saved analysis");
}

void require_alike(const TallyOptions& left, const TallyOptions& right) {
  if (left != right) throw std::invalid_argument("analyses with different options cannot merge");
}

void merge_skips(Skips& sums, const Skips& more) {
  for (const auto& [kind, count] : more) sums[kind] += count;
}

void report_skips(const Skips& skips, auto& report) {
  std::vector<Named> kinds;
  for (const auto& [kind, count] : skips) {
    kinds.push_back({kind, count});
    report.skipped += count;
  }
  report.skips = most_frequent_first(std::move(kinds));
}

advice::Context context_of(const RetryAudit& audit, const TallyOptions& options) {
  const bool estimate = audit.messages == 0;
  return {.retry_messages = estimate ? audit.retried : audit.messages,
          .incomplete_messages = estimate ? audit.estimated_incomplete : audit.messages_incomplete,
          .incomplete_is_estimate = estimate,
          .calls_recovery_saves = audit.calls_saved,
          .strict = options.strict,
          .redact = options.redact};
}

std::optional<std::uint64_t> cluster_hash(const Attempt& attempt) {
  if (!attempt.question.empty()) return fingerprint(attempt.question);
  return attempt.number ? std::optional(attempt.chain) : std::nullopt;
}

std::optional<std::uint64_t> prompt_hash(const Attempt& attempt) {
  const auto prompt = attempt.prompt ? attempt.prompt() : std::nullopt;
  return prompt && prompt->is_string() ? std::optional(fingerprint(prompt->string()))
                                       : std::nullopt;
}

/// A recovered fault neither gave nor took a value.
std::vector<FieldRow> decisive_rows(const FieldTable& table) {
  std::vector<FieldRow> rows = table.finish();
  std::erase_if(rows, [](const FieldRow& row) { return row.unrecovered == 0; });
  return rows;
}

}  // namespace

Tally::Tally(TallyOptions options)
    : options_(std::move(options)),
      fields_(options_.redact),
      evidence_(options_.redact),
      accuracy_(options_.redact) {}

void Tally::add(const GroupKey& key, const Attempt& attempt) {
  counts_.add(key, attempt);
  fields_.add(key, attempt);
  examples_.add(key, attempt, options_.redact);
  chains_.add(attempt);
  accuracy_.add(key, attempt);
  if (attempt.is_result) return;
  const advice::Remedies needed = evidence_.add(
      attempt.schema_name, *attempt.schema, *attempt.verdict, attempt.finish, attempt.enforcement);
  if (const auto remedy = attempt.spend.is_known() ? advice::sole_remedy(needed) : std::nullopt) {
    counts_.spending(key).add_saving(*remedy, attempt.spend);
  }
  const auto& [time, traits] = attempt.occasion;
  blame_.add(traits, needed);
  if (!time) return;
  const auto cluster = cluster_hash(attempt);
  const auto prompt = cluster ? std::nullopt : prompt_hash(attempt);
  history_.add(*time, traits, !attempt.summary.has_value(), cluster ? cluster : prompt,
               prompt.has_value());
}

void Tally::merge(const Tally& other) {
  require_alike(options_, other.options_);
  merge_skips(skips_, other.skips_);
  counts_.merge(other.counts_);
  fields_.merge(other.fields_);
  examples_.merge(other.examples_);
  chains_.merge(other.chains_);
  evidence_.merge(other.evidence_);
  history_.merge(other.history_);
  blame_.merge(other.blame_);
  accuracy_.merge(other.accuracy_);
}

Report Tally::report() {
  auto [total, groups] = counts_.finish();
  examples_.give_to(groups);
  Report report{.by = options_.by,
                .redacted = options_.redact,
                .total = std::move(total),
                .groups = std::move(groups),
                .fields = fields_.finish(),
                .retries = chains_.finish()};
  report_skips(skips_, report);
  report.scoring = accuracy_.finish(report.total, report.groups);
  auto [items, histograms] =
      advice::advise(evidence_, context_of(report.retries.value_or(RetryAudit()), options_));
  report.advice = std::move(items);
  report.histograms = std::move(histograms);
  report.timeline = history_.finish(report.total.attempts);
  name_culprits(report, blame_, evidence_);
  return report;
}

std::string Tally::save() const {
  return saved(archive_tag, options_, skips_, counts_, fields_, chains_, evidence_, examples_,
               history_, blame_, accuracy_);
}

Tally Tally::load(std::string_view bytes) {
  Tally tally({});
  load_into(bytes, archive_tag, tally.options_, tally.skips_, tally.counts_, tally.fields_,
            tally.chains_, tally.evidence_, tally.examples_, tally.history_, tally.blame_,
            tally.accuracy_);
  return tally;
}

ComparisonTally::ComparisonTally(TallyOptions options)
    : options_(std::move(options)),
      fixed_(options_.redact),
      broken_(options_.redact),
      accuracy_before_(options_.redact),
      accuracy_after_(options_.redact) {}

void ComparisonTally::add(const GroupKey& key, const Attempt& before, const Attempt& after) {
  before_.add(key, before);
  after_.add(key, after);
  accuracy_before_.add(key, before);
  accuracy_after_.add(key, after);
  if (before.summary.has_value() == after.summary.has_value()) return;
  if (after.summary.has_value()) {
    ++moves_[key].fixed;
    fixed_.add(key, before);
  } else {
    ++moves_[key].broken;
    broken_.add(key, after);
  }
}

void ComparisonTally::merge(const ComparisonTally& other) {
  require_alike(options_, other.options_);
  merge_skips(skips_, other.skips_);
  before_.merge(other.before_);
  after_.merge(other.after_);
  for (const auto& [key, more] : other.moves_) {
    moves_[key].fixed += more.fixed;
    moves_[key].broken += more.broken;
  }
  fixed_.merge(other.fixed_);
  broken_.merge(other.broken_);
  accuracy_before_.merge(other.accuracy_before_);
  accuracy_after_.merge(other.accuracy_after_);
}

Comparison ComparisonTally::report() {
  GroupCounts::Finished before = before_.finish();
  GroupCounts::Finished after = after_.finish();
  static_cast<void>(accuracy_before_.finish(before.total, before.groups));
  std::optional<Scoring> scoring = accuracy_after_.finish(after.total, after.groups);
  Comparison comparison{.by = options_.by,
                        .total = {0, 0, std::move(before.total), std::move(after.total)},
                        .fixed_fields = decisive_rows(fixed_),
                        .broken_fields = decisive_rows(broken_)};
  report_skips(skips_, comparison);
  comparison.scoring = std::move(scoring);
  for (std::size_t at = 0; at < before.groups.size(); ++at) {
    const Moves moves = moves_[before.groups[at].key];
    comparison.total.fixed += moves.fixed;
    comparison.total.broken += moves.broken;
    comparison.groups.push_back(
        {moves.fixed, moves.broken, std::move(before.groups[at]), std::move(after.groups[at])});
  }
  return comparison;
}

std::string ComparisonTally::save() const {
  return saved(comparison_tag, options_, skips_, before_, after_, moves_, fixed_, broken_,
               accuracy_before_, accuracy_after_);
}

ComparisonTally ComparisonTally::load(std::string_view bytes) {
  ComparisonTally tally({});
  load_into(bytes, comparison_tag, tally.options_, tally.skips_, tally.before_, tally.after_,
            tally.moves_, tally.fixed_, tally.broken_, tally.accuracy_before_,
            tally.accuracy_after_);
  return tally;
}

}  // namespace holdform::statistics
