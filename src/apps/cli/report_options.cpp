#include "cli/report_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "cli/schema_source.hpp"
#include "files/input.hpp"
#include "records/log_reader.hpp"

namespace holdform::cli {

namespace {

constexpr std::size_t most_threads = 256;
constexpr std::size_t largest_price_file = std::size_t{16} << 20;
/// Each thread holds a few batches, so memory would otherwise grow with the machine.
constexpr std::size_t most_default_threads = 16;

analyze::Taxonomy taxonomy_named(const std::string& word) {
  if (word == "holdform") return analyze::Taxonomy::holdform;
  if (word == "paper") return analyze::Taxonomy::paper;
  throw UsageError(fmt::format("--taxonomy takes holdform or paper; not \"{}\"", word));
}

std::string counting(std::uint64_t unjudged) {
  if (unjudged == 0) return {};
  return ", counting " + terminal::counted(unjudged, "record") + " that could not be judged";
}

}  // namespace

std::vector<Option> ReportOptions::declare(const std::vector<Option>& own) {
  std::vector<Option> options = {
      {"LOG", "", "Log files or folders: JSONL, JSON, CSV or TSV; - is standard input", &logs_,
       true},
      {"--schema", "FILE|DIR",
       "One schema or Python MODULE:CLASS, or a folder with NAME.json for each record's "
       "\"schema\"; "
       "the default is the schema in each logged request",
       &schema_}};
  options.insert(options.end(), own.begin(), own.end());
  options.insert(
      options.end(),
      {{.name = "--by",
        .value_name = "FIELDS",
        .help = "Group by these fields; the default is model,schema",
        .target = &group_by_,
        .comma_separated = true},
       {"--where", "FIELD=VALUE", "Keep only these records; also FIELD!=VALUE; repeatable",
        &where_},
       {"--field", "NAME=POINTER", "Read a field from another place in the record; repeatable",
        &fields_},
       {"--encoding", "NAME", "Of logs that are not UTF-8, such as windows-1252", &encoding_},
       {"--expected", "FILE", "Score values against these right answers, joined by id", &expected_},
       {"--price", "[MODEL=]IN,OUT",
        "The price of a million tokens of input and of output; repeatable", &prices_},
       {"--prices", "FILE", R"(Such prices as JSON: {"MODEL": [IN, OUT]})", &price_file_},
       {"--taxonomy", "NAME", "holdform (the default), or paper for Verma (2026)", &taxonomy_},
       {"--all", "", "Show long lists whole", &all_},
       {"--json", "", "Print the report as JSON", &json_},
       {"--csv", "", "Print one row of CSV for each group", &csv_},
       {"--redact", "", "Leave all prompt and response text out of every output", &redact_},
       {failures_.option, "RATE",
        "Exit 1 if a greater share is not valid as sent or cannot be judged, as in 0.05 or 5%",
        &failures_.text},
       {residual_.option, "RATE", "Exit 1 if a greater share has no value after recovery",
        &residual_.text},
       {accuracy_.option, "RATE", "Exit 1 if a smaller share of the values is right",
        &accuracy_.text},
       {perfect_.option, "RATE", "Exit 1 if a smaller share of the records is perfect",
        &perfect_.text},
       {"-j,--threads", "N", "The default is one for each core, up to 16", &threads_}});
  judging_.declare(options);
  return options;
}

analyze::Job ReportOptions::job() const {
  if (json_ && csv_) throw UsageError("--json and --csv both take standard output; choose one");
  // A mistyped rate should not wait for the end of a long log.
  for (const Threshold* threshold : {&failures_, &residual_}) static_cast<void>(threshold->share());

  analyze::Job job{.options = judging_.diagnose_options(),
                   .target = judging_.target(),
                   .taxonomy = taxonomy_named(taxonomy_),
                   .redact = redact_,
                   .threads = thread_count()};
  if (job.target && schema_.empty()) {
    throw UsageError("--for needs --schema: a logged request holds the schema as it was sent");
  }
  for (const std::string& text : where_) job.where.push_back(statistics::Condition::parse(text));
  job.prices = prices();
  if (!group_by_.empty()) job.by = group_by();
  for (const std::string& text : fields_) {
    const auto [name, source] = split_assignment(text, "--field NAME=POINTER");
    job.fields[name] = source;
  }
  if (redact_ && analyze::groups_by_text(job)) {
    throw UsageError("--redact cannot go with grouping by the response or the feedback");
  }
  job.encoding = encoding_;
  job.logs = records::find_logs({logs_.begin(), logs_.end()});
  add_right_answers(job);
  return job;
}

void ReportOptions::add_right_answers(analyze::Job& job) const {
  for (const Threshold* threshold : {&accuracy_, &perfect_}) {
    if (threshold->text.empty()) continue;
    static_cast<void>(threshold->share());
    if (job.is_scored() || !expected_.empty()) continue;
    throw UsageError(threshold->option + " needs --expected FILE or --field expected=NAME");
  }
  if (expected_.empty()) return;
  job.expected = std::make_shared<const accuracy::RightAnswers>(
      accuracy::RightAnswers::from_file(expected_, job.fields, encoding_));
  // The right answers may lie in the folder of the logs. A file that is named as both stays.
  if (std::ranges::count(logs_, expected_) > 0) return;
  std::erase_if(job.logs, [&](const std::filesystem::path& log) {
    std::error_code not_a_file;
    return job.logs.size() > 1 && std::filesystem::equivalent(log, expected_, not_a_file);
  });
}

void ReportOptions::require_scores(const statistics::Group& total,
                                   const std::optional<statistics::Scoring>& scoring) {
  if (!scoring || !total.accuracy) return;
  for (const std::string& note : statistics::unmatched_notes(*scoring)) print_warning(note);
  if (total.accuracy->records > 0) return;
  throw UsageError(
      "no record has a right answer. --expected FILE is joined by \"id\", which --field id=NAME "
      "finds elsewhere; --field expected=NAME names a field that holds the answer as JSON");
}

std::vector<std::string> ReportOptions::group_by() const {
  std::vector<std::string> fields;
  for (std::string field : group_by_) {
    field.erase(0, field.find_first_not_of(' '));
    if (std::find(fields.begin(), fields.end(), field) == fields.end()) fields.push_back(field);
  }
  return fields;
}

analyze::Prices ReportOptions::prices() const {
  analyze::Prices prices;
  std::string place = price_file_;
  try {
    if (!price_file_.empty())
      prices.add_table(files::Input(price_file_).read_text(largest_price_file));
    place = "--price";
    for (const std::string& text : prices_) prices.add(text);
  } catch (const std::invalid_argument& error) {
    throw UsageError(place + ": " + error.what());
  }
  return prices;
}

std::size_t ReportOptions::thread_count() const {
  if (threads_.empty()) {
    return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_default_threads);
  }
  std::size_t count = 0;
  const char* const end = threads_.data() + threads_.size();
  if (std::from_chars(threads_.data(), end, count).ptr != end || count < 1 ||
      count > most_threads) {
    throw UsageError(fmt::format("--threads takes 1 to {}; not \"{}\"", most_threads, threads_));
  }
  return count;
}

analyze::Observer ReportOptions::observer(ProgressBar& bar) {
  return {.skipped =
              [&](std::string_view message) {
                bar.erase();
                print_warning(message);
              },
          .progress =
              [&](analyze::Progress progress) {
                bar.show(progress);
                hidden_records_ = progress.hidden_records;
              }};
}

logs::SchemaSet ReportOptions::schemas() const {
  return schema_.empty() ? logs::SchemaSet(schema_loader().options())
                         : open_schemas(schema_, schema_loader());
}

void ReportOptions::require_records(const statistics::Group& total,
                                    const std::vector<statistics::Named>& skips,
                                    const statistics::Selection& selection) {
  std::uint64_t skipped = 0;
  for (const auto& [kind, count] : skips) skipped += count;
  if (skipped > analyze::max_skips_named) {
    print_warning("skipped " +
                  terminal::counted(skipped - analyze::max_skips_named, "more record"));
  }
  if (total.attempts > 0) {
    for (const std::string& miss : selection.misses()) print_warning("--where: " + miss);
  } else if (const std::string why = why_none_judged(selection, skips, "--schema"); !why.empty()) {
    throw UsageError(why);
  } else {
    throw UsageError(
        "no record could be judged. Each needs the model's text in \"response\"; "
        "--field response=POINTER names another place");
  }
}

void ReportOptions::warn_of_absent_fields(
    const std::vector<std::string>& by, const std::vector<const statistics::Group*>& groups) const {
  if (group_by_.empty()) return;
  for (std::size_t index = 0; index < by.size(); ++index) {
    const auto lacks_it = [&](const statistics::Group* group) {
      return group->key[index] == "null";
    };
    if (std::all_of(groups.begin(), groups.end(), lacks_it)) {
      print_warning(fmt::format("--by: no record has \"{}\"", by[index]));
    }
  }
}

double ReportOptions::Threshold::share() const {
  // As an exponent the percent sign loses nothing: 7% is the very double that 7 / 100.0 is.
  std::string number = text.ends_with('%') ? text.substr(0, text.size() - 1) + "e-2" : text;
  if (number.starts_with('.')) number.insert(0, "0");
  json::Document document;
  const double value = document.read(number) ? -1 : document.root().to_double().value_or(-1);
  if (value < 0 || value > 1) {
    throw UsageError(fmt::format("{} takes a share such as 0.05 or 5%; not \"{}\"", option, text));
  }
  return value;
}

bool ReportOptions::Threshold::is_passed_by(const statistics::Rate& rate, std::string_view name,
                                            std::uint64_t judged, std::uint64_t unjudged) const {
  const double failed = std::round(rate.value * double(judged)) + double(unjudged);
  const double value = failed / double(judged + unjudged);
  if (value <= share()) return false;
  print_note(fmt::format("holdform: the {} rate, {}, is over {} {}{}", name,
                         statistics::percent_text(value), option, text, counting(unjudged)));
  return true;
}

bool ReportOptions::Threshold::is_missed_by(const statistics::Rate& rate, std::string_view name,
                                            std::uint64_t scored, std::uint64_t unjudged) const {
  // A record that could not be judged counts as one of the usual size, with nothing right.
  const double value = rate.value * (double(scored) / double(scored + unjudged));
  if (text.empty() || value >= share()) return false;
  print_note(fmt::format("holdform: the share of {}, {}, is under {} {}{}", name,
                         statistics::percent_text(value), option, text, counting(unjudged)));
  return true;
}

ExitStatus ReportOptions::status(const statistics::Group& total,
                                 const std::vector<statistics::Named>& skips) const {
  std::uint64_t unjudged = hidden_records_;
  for (const auto& [kind, count] : skips) {
    // A call that got no answer says nothing about how well answers meet the schema.
    if (kind != "provider_error") unjudged += count;
  }
  const std::optional<statistics::Accuracy>& scores = total.accuracy;
  const bool passed =
      failures_.is_passed_by(total.failure_rate, "failure", total.attempts, unjudged) ||
      residual_.is_passed_by(total.residual_rate, "residual", total.attempts, unjudged) ||
      (scores &&
       (accuracy_.is_missed_by(scores->rate, "right values", scores->records, unjudged) ||
        perfect_.is_missed_by(scores->perfect_rate, "perfect records", scores->records, unjudged)));
  return passed ? ExitStatus::negative_answer : ExitStatus::success;
}

}  // namespace holdform::cli
