#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "batch/batch.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/extract_single.hpp"
#include "cli/extract_summary.hpp"
#include "cli/judging.hpp"
#include "cli/model_options.hpp"
#include "cli/piped_prompt.hpp"
#include "cli/protection.hpp"
#include "cli/schema_source.hpp"
#include "files/input.hpp"
#include "files/output.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"
#include "text/wording.hpp"

namespace holdform::cli {

namespace {

constexpr std::size_t max_prompt_bytes = std::size_t{64} << 20;

std::string require_utf8(std::string text, const std::string& name) {
  for (std::string_view rest = text; !rest.empty();) {
    const bool ascii = static_cast<unsigned char>(rest.front()) < 0x80;
    const std::size_t length = ascii ? 1 : text::sequence_length(rest);
    if (length == 0) throw FileError(name, "is not UTF-8 text; an image or PDF takes --attach");
    rest.remove_prefix(length);
  }
  return text;
}

std::string read_prompt_text(const std::filesystem::path& path) {
  files::Input input(path);
  std::string text = input.read_text(max_prompt_bytes);
  if (text.size() > max_prompt_bytes) throw FileError(input.name(), "is over 64 MiB");
  return require_utf8(std::move(text), input.name());
}

json::Document read_json_file(const std::filesystem::path& path) {
  try {
    return json::Document::parse(read_prompt_text(path));
  } catch (const json::ParseError& error) {
    throw FileError(path, error.what());
  }
}

bool names_a_file(const std::string& text) {
  std::error_code no_such_name;
  return std::filesystem::exists(text, no_such_name);
}

/// Of the schema and the files that it refers to, whatever their white space.
batch::Digest digest_of_schema(const logs::SchemaSet::Member& source,
                               const files::SchemaLoader& loader) {
  std::vector<std::string> referred;
  for (const auto& file : loader.files_read()) {
    if (file != source.file) referred.push_back(json::to_string(read_json_file(file).root()));
  }
  std::sort(referred.begin(), referred.end());
  batch::Digest digest;
  digest.add(json::to_string(source.schema.source()));
  for (const std::string& text : referred) digest.add(text);
  return digest;
}

class Extract : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "extract",
        "Ask a model until its answer is valid",
        "  holdform extract --schema invoice.json --model ollama/MODEL < invoice.txt\n"
        "  holdform extract --schema invoice.json --model ollama/MODEL \\\n"
        "    'Find the total' < invoice.txt\n"
        "  holdform extract --schema invoice.json --model openai/MODEL -j 50 \\\n"
        "    --input mails.csv --template 'Find the invoice: {body}' --output out.jsonl",
        {{"PROMPT", "", "Piped standard input is sent after it, or alone without it", &prompt_},
         {"--schema", "FILE", "A JSON Schema, a tool definition, or a Python MODULE:CLASS",
          &schema_, true},
         {"--model", "PROVIDER/NAME", "The providers are " + provider_names(), &model_, true},
         {"--messages", "FILE", "A JSON list of messages, which PROMPT would follow", &messages_},
         {"--attach", "FILE", "An image or PDF; repeatable. In a batch, {field} names a file",
          &attachments_},
         {"--input", "FILE", "A batch: JSONL or CSV with `id` and `prompt`", &input_},
         {"--template", "TEXT|FILE", "Makes each prompt of a batch from its {fields}", &template_},
         {"--output", "FILE", "The results of a batch. Running it again resumes", &output_},
         {"--journal", "FILE", "Append every answer received, for `analyze`", &journal_},
         {"--dry-run", "", "Print the first request, and send nothing", &dry_run_},
         {"--json", "", "Print the whole result, or a batch's summary, as JSON", &json_}}};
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
    const logs::SchemaSet::Member source = open_schema(schema_, loader);
    // One thread judges every answer, so one arbiter is enough.
    const auto arbiter = source.arbiter();
    options.judging.arbiter = arbiter.get();
    const exchange::Plan plan({{source.schema, schema_name(schema_)}}, std::move(options),
                              read_environment);

    inputs_ = loader.files_read();
    inputs_.insert(inputs_.end(), {source.file, input_, template_, messages_, limits.ca_file});
    inputs_.insert(inputs_.end(), attachments_.begin(), attachments_.end());
    // A schema or an attachment may have taken standard input, also under a name such as
    // /dev/stdin.
    piped_after_prompt_ = input_.empty() && !prompt_is_piped() &&
                          !files::FileSet(inputs_).contains("/dev/stdin") &&
                          is_standard_input_offered();
    if (prompt_is_piped() || piped_after_prompt_) inputs_.emplace_back("-");
    protect_files();
    if (input_.empty()) return run_one(plan, limits);
    return run_batch(
        plan, limits,
        {model_, digest_of_schema(source, loader), batch::asked_options(plan, loader.options())});
  }

 private:
  static std::string provider_names() {
    std::string names;
    for (const provider::Provider& known : provider::providers()) {
      text::append_listed(names, known.name);
    }
    return names;
  }

  [[nodiscard]] bool prompt_is_piped() const {
    if (!input_.empty()) return false;
    return prompt_ == "-" || (prompt_ == no_prompt && messages_.empty());
  }

  void check_usage() const {
    if (input_.empty() && !(output_.empty() && template_.empty())) {
      throw UsageError("--output and --template belong to a batch, which needs --input");
    }
    if (!input_.empty() && (prompt_ != no_prompt || !messages_.empty())) {
      throw UsageError("a batch takes its prompts from --input; add words to them with --template");
    }
    if (!input_.empty() && output_.empty() && !dry_run_) throw UsageError("--input needs --output");
    const std::array piped = {prompt_is_piped(), schema_ == "-", input_ == "-", messages_ == "-"};
    if (std::count(piped.begin(), piped.end(), true) +
            std::count(attachments_.begin(), attachments_.end(), "-") >
        1) {
      throw UsageError("only one of the prompt and the files can be standard input");
    }
  }

  void protect_files() const {
    require_separate(std::array<std::filesystem::path, 2>{output_, journal_}, inputs_);
  }

  [[nodiscard]] std::unique_ptr<batch::Journal> open_journal() const {
    if (journal_.empty()) return nullptr;
    auto journal = std::make_unique<batch::Journal>(journal_);
    // A link to a file that did not exist shows only now where it leads.
    protect_files();
    return journal;
  }

  [[nodiscard]] std::string prompt_text() const {
    if (prompt_is_piped()) {
      return prompt_ == no_prompt && ::isatty(STDIN_FILENO) != 0 ? "" : read_prompt_text("-");
    }
    std::string given = prompt_ == no_prompt ? "" : require_utf8(prompt_, "the prompt");
    if (!piped_after_prompt_) return given;
    tell_if_standard_input_is_slow();
    const std::string piped = read_prompt_text("-");
    if (text::is_blank_text(piped)) return given;
    tell_what_a_pipe_added(piped);
    return given.empty() ? piped : given + "\n\n" + piped;
  }

  [[nodiscard]] std::vector<provider::Message> read_messages() const {
    std::vector<provider::Message> messages;
    if (!messages_.empty()) messages = provider::parse_messages(read_json_file(messages_).root());
    if (std::string text = prompt_text(); text.find_first_not_of(" \t\r\n") != std::string::npos) {
      messages.push_back(provider::text_message(provider::Role::user, std::move(text)));
    }
    for (const std::string& file : attachments_) {
      batch::attach(messages, batch::read_attachment(file));
    }
    if (messages.empty()) {
      throw UsageError("the prompt is empty; give it as an argument or on standard input");
    }
    return messages;
  }

  [[nodiscard]] ExitStatus run_one(const exchange::Plan& plan, const net::Limits& limits) const {
    exchange::Run run(plan);
    exchange::Task task(run, {.messages = read_messages()}, batch::random_seed());
    if (!dry_run_) return extract_one(std::move(task), limits, open_journal().get(), json_);
    print_first_request(std::move(task));
    return ExitStatus::success;
  }

  [[nodiscard]] std::optional<batch::Template> read_template() const {
    if (template_.empty()) return std::nullopt;
    return batch::Template(names_a_file(template_) ? read_prompt_text(template_)
                                                   : require_utf8(template_, "the template"));
  }

  [[nodiscard]] ExitStatus run_batch(const exchange::Plan& plan, const net::Limits& limits,
                                     batch::Origin origin) const {
    batch::PromptTemplates templates{.text = read_template()};
    std::vector<provider::Part> for_all;
    for (const std::string& file : attachments_) {
      if (batch::Template name(file); names_a_file(file) || name.fields().empty()) {
        for_all.push_back(batch::read_attachment(file));
      } else {
        templates.attachments.push_back(std::move(name));
      }
    }
    if (templates.text && templates.text->fields().empty() && templates.attachments.empty()) {
      throw UsageError(
          "--template takes text that names a {field}, or a file that holds such text");
    }
    batch::Prompts prompts(input_, std::move(templates));
    batch::Results results(output_, std::move(origin));
    batch::Batch batch(plan, prompts, results, std::move(for_all));
    batch.check();
    if (results.tally().prompts == 0) throw FileError(input_, "holds no prompts");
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
    return ask(batch, results.tally(), journal.get(), limits);
  }

  [[nodiscard]] ExitStatus ask(batch::Batch& batch, const batch::Tally& tally,
                               batch::Journal* journal, const net::Limits& limits) const {
    const BatchSummary summary(tally);
    Monitor monitor("output", [&](const batch::Progress& now) { return summary.bar(now); });
    batch::Supervisor supervisor(journal, monitor);
    batch.run(supervisor, limits);
    const batch::Progress& progress = supervisor.progress();
    const ExitStatus status = monitor.conclude(
        progress, tally.without_value() > 0 ? ExitStatus::negative_answer : ExitStatus::success);
    print_note(summary.to_text(progress));
    if (status == ExitStatus::provider_failure || tally.done < tally.prompts) {
      print_note("Run the same command again to resume.");
    }
    if (json_ && !monitor.has_rescued()) print_json(summary.to_json(progress));
    return status;
  }

  /// No argument can hold a zero byte, so this differs even from an empty one.
  static constexpr std::string_view no_prompt{"\0", 1};

  std::string prompt_{no_prompt};
  std::string schema_;
  std::string model_;
  std::string messages_;
  std::vector<std::string> attachments_;
  std::string input_;
  std::string template_;
  std::string output_;
  std::string journal_;
  bool piped_after_prompt_ = false;
  bool dry_run_ = false;
  bool json_ = false;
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
