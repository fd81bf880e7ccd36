#include "batch/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "holdform/files.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::batch {

namespace {

json::Value value_at(json::Value result, std::string_view pointer) {
  return result.at(pointer).value_or(json::Value());
}

std::string_view outcome_of(json::Value result) {
  return value_at(result, "/outcome").string();
}

std::string_view batch_of(json::Value result) {
  return value_at(result, "/asked/batch").string();
}

/// What holds `id` and `asked` in a line of the journal.
json::Value stamped_part(json::Value line) {
  return line.at("/output_line").value_or(line);
}

/// A line of a log or a journal may have an id and an outcome too, but it has a `response`.
bool is_result(json::Value line) {
  return !id_text(value_at(line, "/id")).empty() && !line.find("response") &&
         std::count(outcome_words.begin(), outcome_words.end(), outcome_of(line)) == 1;
}

/// With no whole result before it, only its opening says whose line it is.
std::string_view opening_of(const LineFile::Line& line) {
  return line.number > 1 ? "{" : R"({"id":)";
}

/// An editor that saves the file gives a torn line its line end. A slip of the hand in a line that
/// is whole must not lose it.
bool was_torn(const LineFile::Line& line) {
  if (!line.ended) return is_torn(line.text, opening_of(line));
  const std::string_view text = text::trimmed(line.text);
  if (!text.starts_with(R"({"id":)")) return false;
  const auto error = json::Document().read(text);
  return error && error->fault == json::Fault::unexpected_end;
}

bool is_damaged(const LineFile::Line& line) {
  const std::size_t zero = line.text.find('\0');
  const std::string_view opening = opening_of(line);
  return zero != std::string_view::npos &&
         opening.starts_with(line.text.substr(0, std::min(zero, opening.size())));
}

FileError foreign_line(const std::filesystem::path& path, std::size_t number,
                       std::optional<json::SyntaxError> error = {}) {
  const std::string why =
      error ? fmt::format(" ({} at byte {})", describe(error->fault), error->offset + 1) : "";
  return {path, fmt::format("line {} is not a result of holdform{}, so the file is left as it is; "
                            "{}name another file for the output",
                            number, why, error ? "mend the line, or " : "")};
}

/// Lines from before options were stored have no `then`, and are taken on trust.
std::optional<std::string> changed_option(json::Value then, const Origin& now) {
  if (!then.is_object()) return std::nullopt;
  for (const json::Member option : then.members()) {
    const std::string name(option.name());
    const auto same = now.options.find(name);
    if (same == now.options.end()) return "was asked with " + now.spell(name);
    if (same->second != option.value.string()) return "was asked with another " + now.spell(name);
  }
  for (const auto& [name, digest] : now.options) {
    if (!then.find(name)) return "was asked without " + now.spell(name);
  }
  return std::nullopt;
}

}  // namespace

std::size_t Tally::count(std::string_view outcome) const {
  const auto found = outcomes.find(outcome);
  return found == outcomes.end() ? 0 : found->second;
}

std::string_view id_text(json::Value id) {
  return id.is_number() ? id.digits() : id.string();
}

Results::Results(std::filesystem::path path, Origin origin)
    : path_(std::move(path)), origin_(std::move(origin)) {}

bool Results::expect(const std::string& id, Digest prompt) {
  const bool fresh = entries_.try_emplace(id, Entry{prompt}).second;
  tally_.prompts = entries_.size();
  return fresh;
}

void Results::resume(const Journal* journal) {
  if (!file_.emplace(path_).try_lock()) {
    throw FileError(path_, "another process is writing to it");
  }
  journal_ = journal;
  Repairs repairs;
  json::Document document;
  file_->for_each_line(
      [&](const LineFile::Line& line) { read_stored_line(line, document, repairs); });
  // Whoever removed the output wants new answers.
  const bool replays = journal != nullptr && file_->is_regular() && !file_->is_new();
  if (replays && batch_.empty()) find_batch_in(*journal);
  // Zeros are damage only in a file that is known to be an output.
  if (repairs.first_damaged && !repairs.has_results && batch_.empty()) {
    throw foreign_line(path_, *repairs.first_damaged);
  }
  repair(repairs);
  if (replays && !batch_.empty()) {
    journal->for_each_placed_line([&](std::string_view text, json::Value line,
                                      LineFile::Place place) { replay_line(text, line, place); });
  }
  if (batch_.empty()) batch_ = fmt::format("{}{:08x}", batch_prefix(), std::random_device()());
  tally_.resumed = tally_.done;
}

void Results::read_stored_line(const LineFile::Line& line, json::Document& document,
                               Repairs& repairs) {
  if (line.text.find_first_not_of(" \t\r") == std::string_view::npos) return;
  if (repairs.torn_at) throw foreign_line(path_, repairs.torn_line);
  if (line.number == 1 &&
      (line.text.starts_with("\xFF\xFE") || line.text.starts_with("\xFE\xFF"))) {
    throw FileError(path_, "it is in UTF-16, and results are added in UTF-8; save it as UTF-8");
  }
  const std::optional<json::SyntaxError> error = document.read(line.text);
  if (error && was_torn(line)) {
    repairs.torn_at = line.offset;
    repairs.torn_line = line.number;
  } else if (is_damaged(line)) {
    ++tally_.damaged_lines;
    if (!repairs.first_damaged) repairs.first_damaged = line.number;
    repairs.lines_to_drop.push_back(line.number);
    for (const std::string_view part : parts_between_zeros(line.text)) {
      // The stamp tells a whole result from an object inside a value.
      if (document.read(part) || !is_result(document.root()) || batch_of(document.root()).empty())
        continue;
      if (read_result(document.root(), line.number)) repairs.salvaged.emplace_back(part);
    }
  } else if (error || !is_result(document.root())) {
    throw foreign_line(path_, line.number,
                       line.text.starts_with(R"({"id":)") ? error : std::nullopt);
  } else {
    repairs.has_results = true;
    if (!read_result(document.root(), line.number)) repairs.lines_to_drop.push_back(line.number);
  }
}

bool Results::read_result(json::Value result, std::size_t line_number) {
  if (value_at(result, "/v").to_integer() > 1) {
    throw FileError(path_, "a later release of holdform wrote this file");
  }
  if (!batch_of(result).empty()) batch_ = batch_of(result);
  Entry* const entry = entry_of(result);
  if (outcome_of(result) == "error") {
    if (entry != nullptr) entry->failed = true;
    return entry == nullptr;
  }
  if (const std::string change = difference(result, entry); !change.empty()) {
    throw FileError(
        path_, fmt::format("line {} {}; name another file for the output", line_number, change));
  }
  if (entry == nullptr) {
    others_.emplace(id_text(value_at(result, "/id")));
  } else if (!std::exchange(entry->taken, true)) {
    count(outcome_of(result));
  }
  return true;
}

void Results::repair(const Repairs& repairs) {
  if (repairs.torn_at) file_->truncate(*repairs.torn_at);
  const auto& dropped = repairs.lines_to_drop;
  if (!dropped.empty()) {
    file_->keep_lines([&](const LineFile::Line& line) {
      return !std::binary_search(dropped.begin(), dropped.end(), line.number);
    });
  }
  if (!file_->unended_line().empty()) file_->append("");
  for (const std::string& line : repairs.salvaged) file_->append(line);
}

void Results::find_batch_in(const Journal& journal) {
  // The output names no batch, so it is the last that was written under the output's name.
  const std::string prefix = batch_prefix();
  journal.for_each_line([&](std::string_view, json::Value line) {
    const std::string_view batch = batch_of(stamped_part(line));
    if (batch.starts_with(prefix)) batch_ = batch;
  });
}

void Results::replay_line(std::string_view text, json::Value line, LineFile::Place place) {
  const json::Value stamped = stamped_part(line);
  Entry* const entry = entry_of(stamped);
  if (batch_of(stamped) != batch_ || entry == nullptr || entry->taken) return;
  if (!difference(stamped, entry).empty()) return;
  const std::string id = id_of(stamped);
  if (line.find("output_line")) {
    entry->taken = true;
    unfinished_.erase(id);
    const Span span = stamped.span();
    return write(std::string(text.substr(span.begin, span.end - span.begin)), outcome_of(stamped));
  }
  // Whoever removed its line from the output wants a new answer.
  if (value_at(line, "/asked/ended").is_true()) {
    unfinished_.erase(id);
  } else {
    unfinished_[id].push_back(place);
  }
}

std::vector<std::string> Results::take_earlier_lines(const std::string& id) {
  std::vector<std::string> lines;
  if (const auto found = unfinished_.extract(id)) {
    for (const LineFile::Place place : found.mapped()) lines.push_back(journal_->read(place));
  }
  return lines;
}

std::string Results::id_of(json::Value result) const {
  const json::Value id = value_at(result, "/id");
  std::string text(id_text(id));
  const auto whole = entries_.contains(text) ? std::nullopt : id.to_integer();
  return whole && entries_.contains(std::to_string(*whole)) ? std::to_string(*whole) : text;
}

Results::Entry* Results::entry_of(json::Value result) {
  const auto found = entries_.find(id_of(result));
  return found == entries_.end() ? nullptr : &found->second;
}

std::string Results::difference(json::Value result, const Entry* entry) const {
  const auto differs = [&](std::string_view pointer, const std::string& now) {
    const json::Value then = value_at(result, pointer);
    return then.is_string() && then.string() != now;
  };
  if (differs("/asked/model", origin_.model)) {
    return fmt::format("was asked of another model, {}", value_at(result, "/asked/model").string());
  }
  if (differs("/asked/schema", origin_.schema.hex())) return "was asked with another schema";
  if (const auto option = changed_option(value_at(result, "/asked/options"), origin_)) {
    return *option;
  }
  if (entry != nullptr && differs("/asked/prompt", entry->prompt.hex())) {
    return fmt::format("answers another prompt than id {} has now",
                       json::to_string(value_at(result, "/id")));
  }
  return {};
}

std::string Results::batch_prefix() const {
  return Digest().add(std::filesystem::absolute(path_).lexically_normal().string()).hex().substr(8);
}

bool Results::awaits(const std::string& id, Digest prompt) const {
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.prompt != prompt) {
    throw std::runtime_error("the input changed while the batch ran");
  }
  return !found->second.taken;
}

bool Results::take(const std::string& id, Digest prompt) {
  return awaits(id, prompt) && !std::exchange(entries_.at(id).taken, true);
}

bool Results::is_settled(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? others_.contains(id) : found->second.taken;
}

std::optional<Digest> Results::prompt_of(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? std::nullopt : std::optional(found->second.prompt);
}

std::string Results::asked(const std::string& id) const {
  std::string member = R"("asked":)";
  json::Writer writer(member);
  writer.begin_object().key("batch").string(batch_).key("model").string(origin_.model);
  writer.key("schema").string(origin_.schema.hex());
  writer.key("options").begin_object();
  for (const auto& [name, digest] : origin_.options) writer.key(name).string(digest);
  writer.end_object();
  writer.key("prompt").string(entries_.at(id).prompt.hex()).end_object();
  return member;
}

std::string Results::stamp(const std::string& id, std::string result) const {
  result.pop_back();
  return result.append(R"(,"v":1,)").append(asked(id)) += '}';
}

void Results::write(std::string line, std::string_view outcome) {
  file_->append(std::move(line));
  count(outcome);
}

void Results::count(std::string_view outcome) {
  ++tally_.done;
  ++tally_.outcomes[std::string(outcome)];
}

}  // namespace holdform::batch
