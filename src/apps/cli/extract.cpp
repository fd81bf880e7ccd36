#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "batch/api/rounds.hpp"
#include "batch/batch.hpp"
#include "batch/part_log.hpp"
#include "batch/row_source.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/extract_input.hpp"
#include "cli/extract_review.hpp"
#include "cli/extract_single.hpp"
#include "cli/extract_summary.hpp"
#include "cli/judging.hpp"
#include "cli/model_options.hpp"
#include "cli/protection.hpp"
#include "cli/review_file.hpp"
#include "cli/schema_source.hpp"
#include "files/schema_file.hpp"
#include "provider/route_schema.hpp"
#include "text/wording.hpp"
#include "yaml/reader.hpp"

namespace holdform::cli {

namespace {

/// Of the schema and the files that it refers to, whatever their white space and `x-compare`.
batch::Digest digest_of_schema(const logs::SchemaSet::Member& source,
                               const files::SchemaLoader& loader) {
  std::vector<std::string> referred;
  for (const auto& file : loader.files_read()) {
    if (file == files::SchemaPlace(source.file).file) continue;
    const std::string text = files::SchemaFile(file, yaml::read_schema).json();
    json::Document document;
    referred.push_back(document.read(text) ? text : provider::without_comparisons(document.root()));
  }
  std::sort(referred.begin(), referred.end());
  batch::Digest digest;
  digest.add(provider::without_comparisons(source.schema.source()));
  for (const std::string& text : referred) digest.add(text);
  return digest;
}

class Extract : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "extract",
        "Ask a model until its answer is valid",
        "  holdform extract --schema invoice.json --model ollama/MODEL --source mail.txt\n"
        "  holdform extract --schema invoice.json --model ollama/MODEL \\\n"
        "    'Find the total' < invoice.txt\n"
        "  holdform extract --schema invoice.json --model openai/MODEL -j 50 \\\n"
        "    --input mails.csv --template 'Find the invoice: {body}' --output out.jsonl",
        {{"--schema", "FILE", "A JSON Schema, a tool definition, or a Python MODULE:CLASS",
          &schema_, true},
         {"--model", "PROVIDER/NAME", "The providers are " + provider_names(), &model_, true},
         {"--output", "FILE", "The results of a batch. Running it again resumes", &output_},
         {"--journal", "FILE", "Append every answer received, for `analyze`", &journal_},
         {"--batch-api", "", "Send a batch through the provider's batch API, at half the price",
          &uses_batch_api_},
         {"--poll", "SECONDS", "The time between looks at its jobs; default 30", &poll_},
         review_.option(),
         {"--dry-run", "", "Print the first request, and send nothing", &dry_run_},
         {"--json", "", "Print the whole result, or a batch's summary, as JSON", &json_}}};
    input_.declare(usage.options);
    judging_.declare(usage.options);
    // Here the dialect follows from the model and the mode.
    std::erase_if(usage.options, [](const Option& option) {
      return option.name == "--for" || option.name == "--flatten";
    });
    asking_.declare(usage.options);
    network_.declare(usage.options);
    return usage;
  }

  ExitStatus run() override {
    check_usage();
    const net::Limits limits = network_.limits();
    exchange::Options options = asking_.options();
    options.model = model_;
    options.judging = judging_.diagnose_options();
    options.access.key_optional = dry_run_;
    files::SchemaLoader loader = judging_.schema_loader();
    const logs::SchemaSet::Member opened = open_schema(schema_, loader);
    // One thread judges every answer, so one arbiter is enough.
    const auto arbiter = opened.arbiter();
    options.judging.arbiter = arbiter.get();
    if (options.chunk > 0 && !input_.has_source()) {
      throw UsageError("--chunk cuts a source into parts; give the document with --source");
    }
    const exchange::Plan plan({{opened.schema, schema_name(schema_)}}, std::move(options),
                              read_environment);

    inputs_ = loader.files_read();
    inputs_.insert(inputs_.end(), {opened.file, limits.ca_file, asking_.providers_file()});
    input_.claim_files(inputs_);
    protect(inputs_);
    review_.require_writable();
    const auto origin = [&]() -> batch::Origin {
      return {model_, digest_of_schema(opened, loader),
              batch::asked_options(plan, loader.options())};
    };
    if (!input_.batch_file().empty()) return run_batch(plan, limits, origin());
    exchange::Prompt prompt = input_.read_prompt();
    std::optional<batch::PartLog> part_log;
    if (plan.options().chunk > 0) part_log.emplace(origin(), prompt);
    return run_one(plan, std::move(prompt), limits, part_log);
  }

 private:
  static std::string provider_names() {
    std::string names;
    for (const provider::Provider& known : provider::providers()) {
      text::append_listed(names, known.name);
    }
    return names;
  }

  void check_usage() const {
    input_.check_usage(schema_ == "-");
    const bool is_batch = !input_.batch_file().empty();
    if (!is_batch && !output_.empty()) {
      throw UsageError("--output and --template belong to a batch, which needs --input");
    }
    if (is_batch && output_.empty() && !dry_run_) throw UsageError("--input needs --output");
    check_batch_api_usage(is_batch);
    if (std::error_code absent; review_.is_wanted() && std::filesystem::is_other(output_, absent)) {
      throw UsageError("--html is made from --output, so that must be a file and not a pipe");
    }
  }

  void check_batch_api_usage(bool is_batch) const {
    if (!uses_batch_api_ && !poll_.empty()) throw UsageError("--poll belongs to --batch-api");
    if (uses_batch_api_ && !is_batch) throw UsageError("--batch-api needs --input and --output");
    if (uses_batch_api_ && !output_is_a_file()) {
      throw UsageError(
          "--batch-api keeps its jobs beside --output, so that must be a file and not a pipe");
    }
  }

  [[nodiscard]] bool output_is_a_file() const {
    std::error_code absent;
    return !std::filesystem::is_other(output_, absent) &&
           !std::filesystem::equivalent(output_, "/dev/stdout", absent);
  }

  [[nodiscard]] std::optional<std::chrono::milliseconds> poll() const {
    if (poll_.empty()) return std::nullopt;
    return std::chrono::milliseconds(std::lround(1000 * real_number("--poll", poll_, 0, 86'400)));
  }

  void protect(std::span<const std::filesystem::path> inputs) const {
    require_separate(std::array<std::filesystem::path, 2>{output_, journal_}, inputs);
    review_.keep_off(inputs);
    review_.keep_off(std::array<std::filesystem::path, 2>{output_, journal_});
  }

  [[nodiscard]] std::unique_ptr<batch::Journal> open_journal() const {
    if (journal_.empty()) return nullptr;
    auto journal = std::make_unique<batch::Journal>(journal_);
    // A link to a file that did not exist shows only now where it leads.
    protect(inputs_);
    return journal;
  }

  [[nodiscard]] ExitStatus run_one(const exchange::Plan& plan, exchange::Prompt prompt,
                                   const net::Limits& limits,
                                   const std::optional<batch::PartLog>& part_log) const {
    exchange::Run run(plan);
    exchange::Task task(run, std::move(prompt), batch::random_seed());
    if (dry_run_) {
      print_first_request(std::move(task));
      return ExitStatus::success;
    }
    // Only now, so that a prompt which cannot be sent leaves no file behind.
    const auto journal = open_journal();
    const bool resumes = journal && task.result().parts > 0;
    auto lines = resumes ? part_log.value().open_lines(*journal) : std::vector<std::string>();
    if (!lines.empty()) {
      print_note("Going on from " + terminal::counted(lines.size(), "answer") + " in the journal.");
      exchange::Prompt again = task.prompt();
      again.earlier_lines = std::move(lines);
      task = exchange::Task(run, std::move(again), batch::random_seed());
    }
    return extract_one(std::move(task), limits,
                       {journal.get(), resumes ? &part_log.value() : nullptr, json_,
                        review_.is_wanted() ? &review_ : nullptr});
  }

  /// Parts that were paid for must outlive a kill, so such a batch has a journal even if the user
  /// named none. It lasts until the batch is done.
  void choose_own_journal(const exchange::Plan& plan) {
    is_journal_temporary_ =
        plan.options().chunk > 0 && journal_.empty() && !dry_run_ && output_is_a_file();
    if (is_journal_temporary_) journal_ = output_ + ".parts";
    protect(inputs_);
  }

  /// The records say which files are sent, and may have been written by someone else.
  void check(batch::Batch& batch, BatchReview& review) const {
    const std::filesystem::path beside_input =
        std::filesystem::absolute(input_.batch_file()).parent_path();
    bool has_told = false;
    batch.check([&](const batch::Item& item) {
      if (review_.is_wanted()) review.note_source(item);
      const std::filesystem::path& file = item.source_file;
      if (file.empty()) return;
      protect({&file, 1});
      if (!item.source_is_anywhere || batch::lies_under(file, ".") ||
          batch::lies_under(file, beside_input) || std::exchange(has_told, true)) {
        return;
      }
      print_warning(fmt::format(
          "id {} has the source {}, outside this folder and that of the input. To keep records to "
          "one folder, name it, as in --source 'docs/{{file}}'",
          item.id_json, file.string()));
    });
  }

  [[nodiscard]] ExitStatus run_batch(const exchange::Plan& plan, const net::Limits& limits,
                                     batch::Origin origin) {
    std::optional<batch::api::BatchApi> api;
    if (uses_batch_api_) api.emplace(plan, poll());
    choose_own_journal(plan);
    batch::Prompts prompts(input_.batch_file(), input_.read_templates());
    batch::Results results(output_, std::move(origin));
    batch::Batch batch(plan, prompts, results, input_.read_shared_attachments());
    BatchReview review(plan);
    check(batch, review);
    for (const std::string& message : prompts.left_out()) print_warning(message);
    if (results.tally().prompts == 0) throw FileError(input_.batch_file(), "holds no prompts");
    if (dry_run_) {
      print_note("The first of " + terminal::counted(results.tally().prompts, "prompt") + ":");
      print_first_request(batch.next().value());
      return ExitStatus::success;
    }
    const auto journal = open_journal();
    results.resume(journal.get());
    if (const std::size_t damaged = results.tally().damaged_lines; damaged > 0) {
      print_warning(
          fmt::format("{}: {} held zeros, as a power cut leaves them. The results that were lost "
                      "there are {}asked for again",
                      output_, terminal::counted(damaged, "line"),
                      journal ? "taken from the journal, or else " : ""));
    }
    const batch::Tally& tally = results.tally();
    if (!api) batch::api::require_nothing_sent(output_, results);
    const ExitStatus status = ask(tally, journal.get(), [&](batch::Supervisor& supervisor) {
      api ? api->run({batch, results, output_}, supervisor, limits) : batch.run(supervisor, limits);
    });
    if (is_journal_temporary_ && tally.done == tally.prompts && tally.count("error") == 0) {
      results.sync();
      std::filesystem::remove(journal_);
    }
    if (review_.is_wanted()) review_.write(review.page_of(output_));
    return status;
  }

  [[nodiscard]] ExitStatus ask(const batch::Tally& tally, batch::Journal* journal,
                               const std::function<void(batch::Supervisor&)>& run) const {
    const BatchSummary summary(tally);
    Monitor monitor("output", [&](const batch::Progress& now) { return summary.bar(now); });
    batch::Supervisor supervisor(journal, monitor);
    run(supervisor);
    const batch::Progress& progress = supervisor.progress();
    const ExitStatus status = monitor.conclude(
        progress, tally.without_value() > 0 ? ExitStatus::negative_answer : ExitStatus::success);
    print_note(summary.to_text(progress));
    if (progress.remote.jobs > 0) {
      print_note(terminal::counted(progress.remote.jobs, "job") +
                 " may still be running at the provider, and nothing was cancelled.");
    }
    if (status == ExitStatus::provider_failure || tally.done < tally.prompts) {
      print_note("Run the same command again to resume.");
    }
    if (json_ && !monitor.has_rescued()) print_json(summary.to_json(progress));
    return status;
  }

  std::string schema_;
  std::string model_;
  std::string output_;
  std::string journal_;
  bool is_journal_temporary_ = false;
  bool uses_batch_api_ = false;
  std::string poll_;
  bool dry_run_ = false;
  bool json_ = false;
  ReviewFile review_;
  ExtractInput input_;
  AskingOptions asking_;
  NetworkOptions network_;
  JudgingOptions judging_;
  std::vector<std::filesystem::path> inputs_;
};

}  // namespace

std::unique_ptr<Command> make_extract() {
  return std::make_unique<Extract>();
}

}  // namespace holdform::cli
