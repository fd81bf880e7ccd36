#include "cli/log_judge.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "json/writer.hpp"

namespace holdform::cli {

namespace {

constexpr std::uint64_t max_skips_named = 10;

}  // namespace

LogJudge::LogJudge(const Settings& settings, io::SchemaSet& schemas, io::OutputFile* verdicts)
    : settings_(settings),
      schemas_(schemas),
      verdicts_(verdicts),
      tally_(settings.group_by),
      record_(settings.fields),
      key_(settings.group_by.size()) {}

void LogJudge::judge(const std::filesystem::path& log) {
  io::LogReader reader(log, settings_.fields);
  for (io::Batch batch; reader.next(batch);) {
    for (const io::Entry& entry : batch.entries) {
      record_.read(entry);
      do {
        if (record_.skip() && record_.skip()->kind == io::Skip::Kind::not_a_call) continue;
        const auto problem = judge_record();
        if (!problem) continue;
        tally_.skip();
        if (tally_.skipped() <= max_skips_named) {
          print_warning(fmt::format("{}:{}: skipped: {}", reader.name(), record_.line(), *problem));
        }
      } while (record_.next());
    }
  }
}

const analysis::Tally& LogJudge::finish() const {
  if (tally_.skipped() > max_skips_named) {
    print_warning("skipped " + report::counted(tally_.skipped() - max_skips_named, "more line"));
  }
  return tally_;
}

std::optional<std::string> LogJudge::judge_record() {
  if (const auto& skip = record_.skip()) return skip->reason;
  const auto schema = schemas_.find(record_);
  if (const auto* problem = std::get_if<std::string>(&schema)) return *problem;

  const DiagnoseOptions options = record_.options(settings_.options);
  diagnose(*std::get<const Schema*>(schema), record_.response(), options, verdict_);
  count();
  if (verdicts_ != nullptr) {
    verdicts_->write(report::printable(verdict_.to_json(0, record_.field("id"))) + "\n");
  }
  return std::nullopt;
}

void LogJudge::count() {
  for (std::size_t index = 0; index < key_.size(); ++index) {
    key_[index].clear();
    json::Writer(key_[index])
        .value(record_.field(settings_.group_by[index]).value_or(json::Value()));
  }
  tally_.add(key_, analysis::summarise(verdict_));
}

}  // namespace holdform::cli
