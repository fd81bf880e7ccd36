#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>

#include "advice/suggest.hpp"
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/protection.hpp"
#include "cli/report_options.hpp"
#include "cli/schema_source.hpp"
#include "files/schema_file.hpp"
#include "html/page.hpp"
#include "terminal/summary.hpp"

namespace holdform::cli {

namespace {

namespace fs = std::filesystem;

/// The files of one run. None takes its place until all are written.
class Outputs {
 public:
  /// Null for an empty path.
  files::OutputFile* open(const fs::path& path) {
    if (path.empty()) return nullptr;
    if (!targets_.insert(files::with_links_followed(fs::absolute(path))).second) {
      throw FileError(path, "is named for two outputs");
    }
    return &files_.emplace_back(path);
  }

  [[nodiscard]] files::OutputFile& newest() { return files_.back(); }

  void protect(const std::vector<fs::path>& inputs) const {
    const files::FileSet read(inputs);
    for (const files::OutputFile& file : files_) file.protect(read);
  }

  void commit() {
    // A network disk may say that it is full only on closing.
    for (files::OutputFile& file : files_) file.close();
    for (files::OutputFile& file : files_) file.commit();
  }

 private:
  std::deque<files::OutputFile> files_;
  std::set<fs::path> targets_;
};

/// The name comes from the log, and must not steer a write out of the folder.
fs::path file_name_of(const std::string& schema_name) {
  fs::path file = fs::path(schema_name + ".json").lexically_normal();
  if (file.is_absolute() || *file.begin() == "..") {
    throw UsageError(
        fmt::format("--suggest: the schema name \"{}\" leaves its folder", schema_name));
  }
  return file;
}

struct Suggestions {
  /// Each path with its text.
  std::vector<std::pair<fs::path, std::string>> files;
  std::vector<std::string> notes;
};

class Analyze : public Command {
 public:
  Usage usage() override {
    return {"analyze", "Explain why the responses in a log fail",
            "  holdform analyze traces.jsonl --where model=gpt-5\n"
            "  holdform analyze calls.jsonl --schema invoice.json --html report.html\n"
            "  holdform analyze logs/ --schema schemas/ --by model,task --json\n"
            "  holdform analyze app.jsonl --schema invoice.json --field response=/llm/text",
            reporting_.declare(
                {{"--html", "FILE", "Write the report as one self-contained page", &html_},
                 {"--suggest", "FILE|DIR",
                  "Write the advised schema; for a folder of schemas, into a folder", &suggest_},
                 {"--verdicts", "FILE", "Write one verdict a line, in input order", &verdicts_}})};
  }

  ExitStatus run() override {
    const analyze::Job job = reporting_.job();
    logs::SchemaSet schemas = reporting_.schemas();
    if (!suggest_.empty()) require_fit_for_suggestions(schemas);
    Outputs outputs;
    files::OutputFile* const verdicts = outputs.open(verdicts_);
    files::OutputFile* const html = outputs.open(html_);
    if (!suggests_folder(schemas)) outputs.open(suggest_);
    outputs.protect(job.logs);
    outputs.protect(reporting_.answer_files());
    outputs.protect(schemas.files_read());
    require_fit_for_verdicts(verdicts_);
    require_fit_for_page(html_);

    const statistics::Report found = survey_logs(job, schemas, verdicts);
    ReportOptions::require_records(found.total, found.skips, found.selection);
    ReportOptions::require_scores(found.total, found.scoring);
    reporting_.warn_of_absent_fields(found.by, statistics::worst_first(found.groups));
    if (html != nullptr) html->write(html::render(found, invocation_of(given, schemas, found)));
    Suggestions suggestions;
    if (!suggest_.empty()) suggestions = write_suggestions(found, schemas, outputs);
    // Only now is it known which schemas the records named.
    outputs.protect(schemas.files_read());
    outputs.protect(job.logs);
    for (const auto& [path, text] : suggestions.files) require_fit_for_schema(path, text);
    outputs.commit();

    reporting_.print(found, terminal::render_summary);
    for (const std::string& note : suggestions.notes) print_note(note);
    if (html != nullptr) print_note("Wrote " + html_);
    return reporting_.status(found.total, found.skips);
  }

 private:
  statistics::Report survey_logs(const analyze::Job& job, logs::SchemaSet& schemas,
                                 files::OutputFile* verdicts) {
    ProgressBar bar;
    analyze::Observer observer = reporting_.observer(bar);
    if (verdicts != nullptr) {
      observer.verdicts = [&](std::string_view lines) {
        verdicts->write(terminal::printable_lines(lines));
      };
    }
    return analyze::analyze(job, schemas, observer).report();
  }

  [[nodiscard]] bool suggests_folder(const logs::SchemaSet& schemas) const {
    return schemas.is_from_requests() ? fs::path(suggest_).extension() != ".json"
                                      : schemas.is_folder();
  }

  void require_fit_for_suggestions(const logs::SchemaSet& schemas) const {
    const std::string& argument = reporting_.schema_path();
    if (!schemas.is_folder() && !names_a_class(argument) &&
        !fs::is_regular_file(files::SchemaPlace(argument).file)) {
      throw UsageError("--suggest edits a copy of the schema's file, so --schema cannot be a pipe");
    }
    if (schemas.is_folder() && !schemas.is_from_requests() &&
        fs::path(suggest_).extension() == ".json") {
      throw UsageError("--schema names a folder, so --suggest must name a folder too");
    }
  }

  [[nodiscard]] advice::Suggestion suggestion_for(const std::string& name,
                                                  const logs::SchemaSet::Member& member,
                                                  const statistics::Report& found) const {
    if (names_a_class(reporting_.schema_path())) {
      return advice::suggest(name, json::to_string(member.schema.source(), 2) + "\n", found.advice);
    }
    const files::SchemaFile file = reporting_.schema_loader().read(member.file);
    return advice::suggest(name, member.schema, file.is_translated() ? file.json() : file.written(),
                           found.advice);
  }

  [[nodiscard]] std::map<std::string, advice::Suggestion> advised_schemas(
      const statistics::Report& found, const logs::SchemaSet& schemas) const {
    std::map<std::string, advice::Suggestion> advised;
    for (const auto& [name, member] : schemas.members())
      advised[name] = suggestion_for(name, member, found);
    for (const auto& [name, text] : found.logged_schemas) {
      const std::string laid_out = json::to_string(json::Document::parse(text).root(), 2) + "\n";
      advised[name] = advice::suggest(name, laid_out, found.advice);
    }
    if (advised.empty()) {
      throw UsageError("--suggest needs --schema here, since the schema changes from call to call");
    }
    if (advised.size() > 1 && !suggests_folder(schemas)) {
      throw UsageError("the log has several schemas, so --suggest must name a folder");
    }
    return advised;
  }

  /// A folder gets the unchanged schemas too, so that `compare` can take it.
  Suggestions write_suggestions(const statistics::Report& found, const logs::SchemaSet& schemas,
                                Outputs& outputs) const {
    Suggestions written;
    for (const auto& [name, advised] : advised_schemas(found, schemas)) {
      fs::path path = suggest_;
      if (suggests_folder(schemas)) {
        path /= file_name_of(name);
        fs::create_directories(path.parent_path());
        outputs.open(path);
      }
      outputs.newest().write(advised.text);
      written.files.emplace_back(path, advised.text);
      // A folder may hold more schemas than a process may have files open.
      outputs.newest().close();
      written.notes.push_back(fmt::format("Wrote {}, with {}", path.string(),
                                          terminal::counted(advised.changes.size(), "change")));
      for (const advice::Change& change : advised.changes)
        written.notes.push_back("  " + describe(change));
    }
    return written;
  }

  ReportOptions reporting_;
  std::string html_;
  std::string suggest_;
  std::string verdicts_;
};

}  // namespace

std::unique_ptr<Command> make_analyze() {
  return std::make_unique<Analyze>();
}

}  // namespace holdform::cli
