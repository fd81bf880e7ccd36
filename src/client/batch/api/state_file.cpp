#include "batch/api/state_file.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>

#include "holdform/files.hpp"
#include "json/writer.hpp"

namespace holdform::batch::api {

namespace {

constexpr std::string_view state_opening = R"({"holdform_batch_api":)";
constexpr int state_version = 1;

json::Value member_of(json::Value line, std::string_view name) {
  return line.find(name).value_or(json::Value());
}

std::string text_member(json::Value line, std::string_view name) {
  return std::string(member_of(line, name).string());
}

/// -1 if there is none.
std::int64_t number_member(json::Value line, std::string_view name) {
  return member_of(line, name).to_integer().value_or(-1);
}

}  // namespace

std::int64_t unix_milliseconds() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

std::string request_name(std::string_view job_name, std::size_t place) {
  return fmt::format("{}-{}", job_name, place);
}

std::optional<std::size_t> JobState::place_of(std::string_view request) const {
  const std::string_view digits = request.substr(request.rfind('-') + 1);
  std::size_t place = requests.size();
  std::from_chars(digits.data(), digits.data() + digits.size(), place);
  if (place >= requests.size() || request != request_name(name, place)) return std::nullopt;
  return place;
}

std::filesystem::path StateFile::path_for(const std::filesystem::path& output) {
  // Under every name of the output, it must be the same file.
  std::error_code has_no_name;
  std::filesystem::path path = std::filesystem::canonical(output, has_no_name);
  if (has_no_name) path = output;
  return path += ".batch-api";
}

StateFile::StateFile(const std::filesystem::path& output, const Results& results)
    : path_(path_for(output)), results_(results) {
  if (std::error_code absent; !std::filesystem::exists(path_, absent)) return;
  load();
  remove_if_settled();
}

void StateFile::load() {
  const LineFile& file = file_.emplace(path_);
  const std::string start = file.read(0, state_opening.size());
  if (!file.is_regular() || !state_opening.starts_with(start.substr(0, start.find('\0')))) {
    throw FileError(path_, "is not the state of a batch, so holdform leaves it as it is");
  }
  json::Document document;
  std::optional<std::uint64_t> torn_at;
  file.for_each_line([&](const LineFile::Line& line) {
    if (!line.ended) {
      torn_at = line.offset;
      return;
    }
    // A power cut leaves zeros only after the last sync, among replies that can be fetched again.
    if (line.text.find('\0') != std::string_view::npos) return;
    if (document.read(line.text)) throw damage();
    apply(document.root(), line.place_of(line.text));
  });
  if (torn_at) file_->truncate(*torn_at);
}

FileError StateFile::damage() const {
  return {path_, "is damaged. Remove it to give up its jobs, and to pay for their prompts again"};
}

void StateFile::apply(json::Value line, LineFile::Place place) {
  if (header_.root().is_null()) {
    const std::int64_t version = number_member(line, "holdform_batch_api");
    if (version > state_version) {
      throw FileError(path_, "a later release of holdform wrote this file");
    }
    if (version < 1) throw damage();
    header_ = json::Document::copy_of(line);
    return;
  }
  const std::string_view event = member_of(line, "event").string();
  if (event == "reply") {
    apply_reply(line, place);
  } else if (event == "opened") {
    apply_job(line);
  } else if (event == "confirmed") {
    job_in(line).id = text_member(line, "id");
  } else if (event == "closed") {
    JobState& job = job_in(line);
    for (const JobState::Request& request : job.requests) {
      if (!request.is_answered) --request.prompt->in_flight;
    }
    job.is_open = false;
    // A job may be turned away many times.
    if (job.answered == 0) job.requests = std::vector<JobState::Request>();
  } else if (event == "earlier") {
    prompts_[text_member(line, "id")].earlier_lines = place;
  } else if (event == "forgotten") {
    PromptState& prompt = prompts_[text_member(line, "id")];
    prompt.answered.clear();
    prompt.earlier_lines = {};
  } else {
    throw damage();
  }
}

void StateFile::apply_job(json::Value line) {
  JobState& job = jobs_.emplace_back(JobState{.number = jobs_.size(),
                                              .name = text_member(line, "name"),
                                              .model = text_member(line, "model"),
                                              .mark = text_member(line, "mark"),
                                              .bytes = std::uint64_t(number_member(line, "bytes")),
                                              .sent_at = number_member(line, "time")});
  job.requests.reserve(member_of(line, "requests").size());
  for (const json::Value request : member_of(line, "requests").items()) {
    if (!request.is_array() || request.size() != 3) throw damage();
    auto field = request.items().begin();
    PromptState& prompt = prompts_[std::string((*field++).string())];
    prompt.digest = (*field++).string();
    ++prompt.in_flight;
    job.requests.push_back({&prompt, std::string((*field).string())});
  }
}

void StateFile::apply_reply(json::Value line, LineFile::Place place) {
  JobState& job = job_in(line);
  const auto index = std::size_t(number_member(line, "request"));
  if (index >= job.requests.size() || job.requests[index].is_answered) throw damage();
  JobState::Request& request = job.requests[index];
  request.is_answered = true;
  ++job.answered;
  --request.prompt->in_flight;
  request.prompt->answered.push_back({job.number, index, place});
}

JobState& StateFile::job_in(json::Value line) {
  const auto number = std::size_t(number_member(line, "job"));
  if (number >= jobs_.size() || !jobs_[number].is_open) throw damage();
  return jobs_[number];
}

const PromptState* StateFile::find(const std::string& id) const {
  const auto found = prompts_.find(id);
  return found == prompts_.end() ? nullptr : &found->second;
}

json::Document StateFile::read_line(LineFile::Place place) const {
  return json::Document::parse(file_.value().read(place.offset, place.size));
}

StoredReply StateFile::read_reply(const SentRequest& request) const {
  const json::Document document = read_line(request.reply);
  const json::Value line = document.root();
  return {{int(number_member(line, "status")), text_member(line, "body"),
           text_member(line, "request_id"), member_of(line, "final").is_true()},
          member_of(line, "held_key").is_true(),
          number_member(line, "time")};
}

std::vector<std::string> StateFile::read_earlier_lines(const PromptState& prompt,
                                                       Digest digest) const {
  std::vector<std::string> lines;
  if (prompt.earlier_lines.size == 0) return lines;
  const json::Document document = read_line(prompt.earlier_lines);
  if (text_member(document.root(), "digest") != digest.hex()) return lines;
  for (const json::Value line : member_of(document.root(), "lines").items()) {
    lines.emplace_back(line.string());
  }
  return lines;
}

StateFile::Unsettled StateFile::count_unsettled() const {
  Unsettled count;
  for (const auto& [id, prompt] : prompts_) {
    if (!prompt.has_sent() || results_.is_settled(id)) continue;
    ++(results_.prompt_of(id) ? count.in_input : count.elsewhere);
  }
  return count;
}

void StateFile::require_same_questions() const {
  const auto refuse = [&](const std::string& what, std::string_view earlier) {
    throw FileError(path_, fmt::format("{}. Run the command with the earlier {} to collect what is "
                                       "paid for, or remove this file to give that up",
                                       what, earlier));
  };
  if (const std::string change = results_.change_of_origin(header_.root()); !change.empty()) {
    refuse("what went to the batch API " + change, "options");
  }
  for (const auto& [id, prompt] : prompts_) {
    const std::optional<Digest> now = results_.prompt_of(id);
    if (prompt.has_sent() && now && now->hex() != prompt.digest) {
      refuse(fmt::format("id {} went to the batch API with another prompt than it has now",
                         json::quoted(id)),
             "input");
    }
  }
}

void StateFile::remove_if_settled() {
  const Unsettled unsettled = count_unsettled();
  if (!file_ || unsettled.in_input + unsettled.elsewhere > 0) return;
  std::filesystem::remove(path_);
  file_.reset();
  header_ = {};
  jobs_.clear();
  prompts_.clear();
}

void StateFile::begin(const std::string& id) {
  if (file_) return;
  file_.emplace(path_);
  // It holds the same answers as the output, so it is for the same readers.
  std::filesystem::permissions(
      path_,
      std::filesystem::status(std::filesystem::path(path_).replace_extension()).permissions());
  append(fmt::format("{}{},{}}}", state_opening, state_version, results_.asked(id)));
}

void StateFile::append(std::string line) {
  const json::Document document = json::Document::parse(line);
  const LineFile::Place place{file_.value().size(), line.size()};
  file_.value().append(std::move(line));
  apply(document.root(), place);
}

void StateFile::keep_earlier_lines(const std::string& id, const std::vector<std::string>& lines) {
  begin(id);
  std::string line;
  json::Writer out(line);
  out.begin_object().key("event").string("earlier").key("id").string(id);
  out.key("digest").string(results_.prompt_of(id).value().hex()).key("lines").begin_array();
  for (const std::string& earlier : lines) out.string(earlier);
  out.end_array().end_object();
  append(std::move(line));
}

const JobState& StateFile::open_job(const NewJob& job) {
  begin(job.requests.front().first);
  std::string line;
  json::Writer out(line);
  out.begin_object().key("event").string("opened").key("name").string(job.name);
  out.key("model").string(job.model).key("mark").string(job.mark).key("bytes").integer(job.bytes);
  out.key("time").integer(unix_milliseconds()).key("requests").begin_array();
  for (const auto& [id, asker] : job.requests) {
    out.begin_array().string(id).string(results_.prompt_of(id).value().hex()).string(asker);
    out.end_array();
  }
  out.end_array().end_object();
  append(std::move(line));
  sync();
  return jobs_.back();
}

void StateFile::confirm_job(const JobState& job, std::string_view id) {
  append(fmt::format(R"({{"event":"confirmed","job":{},"id":{}}})", job.number, json::quoted(id)));
  sync();
}

void StateFile::keep_reply(const JobState& job, std::size_t place, const Reply& reply,
                           bool held_key) {
  if (job.requests.at(place).is_answered) return;
  std::string line;
  json::Writer out(line);
  out.begin_object().key("event").string("reply").key("job").integer(job.number);
  out.key("request").integer(place).key("time").integer(unix_milliseconds());
  out.key("status").integer(reply.status).key("body").string(reply.body);
  if (!reply.request_id.empty()) out.key("request_id").string(reply.request_id);
  if (reply.is_final) out.key("final").boolean(true);
  if (held_key) out.key("held_key").boolean(true);
  out.end_object();
  append(std::move(line));
}

void StateFile::close_job(const JobState& job) {
  // Else a power cut could keep this line and lose a reply, which would then be paid for again.
  sync();
  append(fmt::format(R"({{"event":"closed","job":{}}})", job.number));
}

void StateFile::forget(const std::string& id) {
  if (find(id) == nullptr) return;
  append(fmt::format(R"({{"event":"forgotten","id":{}}})", json::quoted(id)));
}

void StateFile::sync() {
  if (file_) file_->sync();
}

void require_nothing_sent(const std::filesystem::path& output, const Results& results) {
  if (std::error_code absent; !std::filesystem::is_regular_file(output, absent)) return;
  const StateFile state(output, results);
  const std::size_t count = state.count_unsettled().in_input;
  if (count == 0) return;
  throw FileError(state.path(),
                  fmt::format("{} of the prompts went to the batch API, and would be paid for "
                              "twice. Add --batch-api to collect the answers, or remove this file "
                              "to give them up",
                              count));
}

}  // namespace holdform::batch::api
