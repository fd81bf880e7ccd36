#include <algorithm>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/judging.hpp"
#include "cli/review_file.hpp"
#include "cli/schema_source.hpp"
#include "files/encoding.hpp"
#include "files/input.hpp"
#include "files/output.hpp"
#include "files/source_file.hpp"
#include "prefix/watcher.hpp"
#include "terminal/evidence.hpp"
#include "terminal/findings.hpp"

namespace holdform::cli {

namespace {

std::string progress_json(std::string_view progress,
                          const std::optional<diagnosis::EarlyFault>& early_fault,
                          std::string_view text) {
  std::string printed;
  json::Writer out(printed, json_indent());
  out.begin_object().key("progress").string(progress);
  if (early_fault) {
    const Position position = position_in(text, early_fault->offset);
    out.key("line").integer(position.line).key("column").integer(position.column);
    write_early_fault(out.key("fault"), *early_fault);
  }
  out.end_object();
  return printed;
}

std::vector<json::Document> read_opinions(const std::vector<std::string>& paths,
                                          std::string_view encoding, const Schema& schema,
                                          diagnosis::Options options) {
  options.finish = Finish::unknown;
  std::vector<json::Document> values;
  for (const std::string& path : paths) {
    files::Input input(path);
    const std::string response = input.read_text(max_response_bytes, encoding);
    const Verdict verdict = diagnose(schema, response, options);
    if (const auto value = verdict.opinion()) {
      values.push_back(json::Document::copy_of(*value));
    } else {
      print_note(input.name() + ": this second opinion has no value (" +
                 std::string(name(verdict.outcome())) + "), so it is left out");
    }
  }
  if (values.empty() && !paths.empty())
    print_warning("no second opinion has a value, so the response was compared with none");
  return values;
}

class Check : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "check",
        "Judge one response: print its value, or what is wrong",
        "  holdform check --schema invoice.json answer.txt\n"
        "  echo '{\"total\": 12,}' | holdform check --schema invoice.json --json\n"
        "  printf '{\"total\": [' | holdform check --schema invoice.json --prefix",
        {{"FILE", "", "The response; without it, or with -, standard input", &file_},
         {"--schema", "FILE", "A JSON Schema, a tool definition, or a Python MODULE:CLASS",
          &schema_, true},
         {"--source", "FILE", "The text that each string and number must be found in",
          &source_file_},
         {"--second-opinion", "FILE",
          "Another response to the same question. A value that none shares is disputed",
          &opinion_files_},
         {"--finish-reason", "WORD",
          "Why the model stopped: stop, length, refusal, or a provider's own word",
          &finish_reason_},
         {"--prefix", "", "The text is unfinished: can its first value still become valid?",
          &prefix_},
         {"--encoding", "NAME", "Of the responses and the source, if not UTF-8", &encoding_},
         review_.option(),
         {"--json", "", "Print the whole verdict as JSON", &json_}}};
    judging_.declare(usage.options);
    return usage;
  }

  ExitStatus run() override {
    if (schema_ == "-" && file_ == "-") {
      throw UsageError("the schema and the response cannot both be standard input");
    }
    if (source_file_ == "-" && (file_ == "-" || schema_ == "-")) {
      throw UsageError("only one of the source, the schema and the response can be standard input");
    }
    if (std::ranges::count(opinion_files_, "-") +
            (source_file_ == "-" || file_ == "-" || schema_ == "-" ? 1 : 0) >
        1) {
      throw UsageError("a second opinion can be standard input only if nothing else is");
    }
    if (prefix_ && !opinion_files_.empty()) {
      throw UsageError(
          "--prefix is for a response that has not finished, so it cannot go with "
          "--second-opinion");
    }
    if (prefix_ && !finish_reason_.empty()) {
      throw UsageError(
          "--prefix is for a response that has not finished, so it cannot go with --finish-reason");
    }
    if (prefix_ && review_.is_wanted()) {
      throw UsageError("--prefix gives no values to review, so it cannot go with --html");
    }
    diagnosis::Options options = judging_.diagnose_options();
    options.finish = parse_finish_reason(finish_reason_);
    if (source_file_) options.source = files::read_source(*source_file_, encoding_);
    files::SchemaLoader loader = judging_.schema_loader();
    const logs::SchemaSet::Member opened = open_schema(schema_, loader);
    const Schema& schema = opened.schema;
    if (!options.strict) schema.require_constraints();
    const auto arbiter = opened.arbiter();
    options.arbiter = arbiter.get();
    std::optional<compile::Compilation> compilation;
    if (auto target = judging_.target()) {
      target->options.with_source = options.source.has_value();
      options.restorer = compilation.emplace(schema, target->dialect, target->options).restorer();
    }
    std::vector<std::filesystem::path> inputs = loader.files_read();
    inputs.insert(inputs.end(), {opened.file, file_, source_file_.value_or("")});
    inputs.insert(inputs.end(), opinion_files_.begin(), opinion_files_.end());
    review_.keep_off(inputs);
    review_.require_writable();
    files::Input input(file_);
    const std::string response = input.read_text(max_response_bytes, encoding_);
    if (prefix_) return check_prefix(schema, options, {input.name(), response});

    if (response.size() <= max_response_bytes &&
        files::well_formed_bytes(response) < response.size()) {
      print_warning(input.name() + ": not UTF-8; " + std::string(files::encoding_advice));
    }
    const std::vector<json::Document> opinions =
        read_opinions(opinion_files_, encoding_, schema, options);
    for (const json::Document& opinion : opinions) options.opinions.push_back(opinion.root());
    const Verdict verdict = diagnose(schema, response, options);
    print(verdict, {input.name(), response});
    if (review_.is_wanted()) {
      const bool is_source_named = source_file_ && source_file_ != "-";
      review::Page page;
      page.add(is_source_named ? *source_file_ : input.name(),
               json::Document::parse(verdict.to_json()).root(),
               options.source ? options.source->text() : "");
      review_.write(page);
    }
    return verdict.value() ? ExitStatus::success : ExitStatus::negative_answer;
  }

 private:
  [[nodiscard]] ExitStatus check_prefix(const Schema& schema, diagnosis::Options options,
                                        terminal::NamedText source) const {
    prefix::Watcher watcher(schema, options, prefix::Scope::first_value);
    watcher.feed(source.text);
    const auto& early_fault = watcher.early_fault();
    options.early_fault = early_fault;
    const Verdict verdict = diagnose(schema, source.text, options);
    const std::string_view progress = early_fault ? "dead" : verdict.value() ? "complete" : "alive";
    if (json_) {
      print_json(progress_json(progress, early_fault, source.text));
    } else {
      if (early_fault)
        print_diagnostics(terminal::render_findings(verdict, source, palette_for(stderr)));
      files::write_standard_output(std::string(progress) + "\n");
    }
    return early_fault ? ExitStatus::negative_answer : ExitStatus::success;
  }

  void print(const Verdict& verdict, terminal::NamedText source) const {
    if (json_) {
      print_json(verdict.to_json(json_indent()));
      return;
    }
    print_diagnostics(terminal::render_evidence(verdict, palette_for(stderr)));
    if (!verdict.findings().empty()) {
      print_diagnostics(terminal::render_findings(verdict, source, palette_for(stderr)));
    }
    if (verdict.value()) print_json(verdict.value_text(json_indent()));
  }

  std::string file_ = "-";
  std::string schema_;
  std::optional<std::string> source_file_;
  std::vector<std::string> opinion_files_;
  std::string finish_reason_;
  std::string encoding_;
  bool prefix_ = false;
  bool json_ = false;
  JudgingOptions judging_;
  ReviewFile review_;
};

}  // namespace

std::unique_ptr<Command> make_check() {
  return std::make_unique<Check>();
}

}  // namespace holdform::cli
