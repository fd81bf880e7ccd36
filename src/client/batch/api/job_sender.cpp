#include "batch/api/job_sender.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

namespace holdform::batch::api {

namespace {

/// A refusal may point at one request, as "requests.3.params" or "requests[3].request" do.
std::map<std::size_t, Reply> blamed_in(std::string_view message, const Reply& reply) {
  for (const std::string_view opening : {"requests.", "requests["}) {
    const std::size_t at = message.rfind(opening);
    if (at == std::string_view::npos) continue;
    const std::string_view digits = message.substr(at + opening.size());
    std::size_t place = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), place).ec == std::errc()) {
      return {{place, reply}};
    }
  }
  return {};
}

/// Makes a reply without an `id` a failure.
void require_id(Response& response, std::string_view id) {
  if (response.failure || !id.empty()) return;
  response.failure = {provider::FailureKind::overload, true, "the reply names no id"};
}

}  // namespace

bool JobSender::takes(const std::string& model) {
  if (!held_back_.contains(model) && admission_.allows(model)) return true;
  held_back_.insert(model);
  return false;
}

JobSender::Draft& JobSender::draft_for(const std::string& model) {
  if (const auto found = drafts_.find(model); found != drafts_.end()) return found->second;
  // Beside the output, since the folder for temporary files may be in memory. Once it is open, it
  // needs no name, and no kill leaves it behind.
  const auto path = std::filesystem::path(remote_.state.path()) += ".holdform-new";
  std::filesystem::remove(path);
  Draft draft{{.name = fmt::format("holdform-{:016x}", random_seed()), .model = model},
              LineFile(path)};
  std::filesystem::remove(path);
  return drafts_.emplace(model, std::move(draft)).first->second;
}

void JobSender::add(const std::string& id, Replay::Wanted request) {
  const Service& service = *remote_.services.at(request.model);
  // In JSON, a line end can only be white space.
  std::ranges::replace_if(
      request.body, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  while (takes(request.model)) {
    Draft& draft = draft_for(request.model);
    const std::size_t place = draft.job.requests.size();
    std::string line =
        service.line_for(request_name(draft.job.name, place), request.body, place == 0);
    const std::uint64_t bytes = draft.job.bytes + line.size() + 1;
    if (place == 0 ||
        (place < service.limits().requests && bytes <= admission_.most_bytes(service))) {
      draft.lines.append(std::move(line));
      draft.job.bytes = bytes;
      draft.job.requests.emplace_back(id, std::move(request.asker));
      return;
    }
    send_draft(request.model);
  }
}

void JobSender::end_round() {
  while (!drafts_.empty()) send_draft(drafts_.begin()->first);
}

void JobSender::send_draft(const std::string& model) {
  auto draft = drafts_.extract(model);
  if (takes(draft.key()) && !send(*remote_.services.at(draft.key()), draft.mapped())) {
    held_back_.insert(draft.key());
  }
}

bool JobSender::send(const Service& service, Draft& draft) {
  NewJob& job = draft.job;
  Post post = service.post_for(job.name);
  std::string file_id;
  if (service.needs_upload()) {
    Response uploaded = remote_.connection.post(service.target(), post, &draft.lines);
    file_id = uploaded.root()["id"].text();
    require_id(uploaded, file_id);
    if (uploaded.failure) {
      take_failure(service, job, nullptr, uploaded);
      return false;
    }
    if (remote_.is_stopping()) return false;
    post = service.post_for_file(job.name, file_id);
  }
  job.mark = service.mark_of(job.name, file_id);
  const JobState* opened = nullptr;
  Response made = remote_.connection.post(service.target(), post,
                                          file_id.empty() ? &draft.lines : nullptr, [&] {
                                            if (opened == nullptr)
                                              opened = &remote_.state.open_job(job);
                                          });
  const std::string id = service.read_status(made.root()).id;
  require_id(made, opened != nullptr ? id : "");
  if (made.failure || opened == nullptr) {
    take_failure(service, job, opened, made);
    return false;
  }
  remote_.state.confirm_job(*opened, id);
  admission_.note_made();
  watcher_.note_sent();
  remote_.tell(job.model,
               fmt::format("sent job {} with {}", id, requests_in_words(job.requests.size())));
  return true;
}

void JobSender::take_failure(const Service& service, const NewJob& job, const JobState* opened,
                             const Response& response) {
  // Only a refusal shows that no job was made. A gateway gives up with 408 or 5xx while the
  // provider goes on.
  const bool is_refusal = response.status >= 300 && response.status < 500 && response.status != 408;
  if (opened != nullptr && !is_refusal) {
    watcher_.note_doubt(*opened, response.status);
  } else if (!response.failure.value().retry) {
    return take_lasting_failure(service, job, opened, response);
  } else if (opened != nullptr) {
    remote_.close(*opened);
  }
  admission_.note_failure(service, response, job.requests.size(), job.bytes);
}

void JobSender::take_lasting_failure(const Service& service, const NewJob& job,
                                     const JobState* opened, const Response& response) {
  using provider::FailureKind;
  const provider::Failure& failure = response.failure.value();
  const bool is_too_large = response.status == 413;
  const bool is_about_requests =
      failure.kind == FailureKind::unknown_model ||
      ((response.status == 400 || response.status == 422) && failure.kind != FailureKind::bad_key &&
       failure.kind != FailureKind::spent_quota);
  const bool is_halved =
      is_too_large && admission_.halve(job.model, job.requests.size(), job.bytes);
  if (!is_halved && (is_too_large || (is_about_requests && !service.needs_upload()))) {
    const Reply reply{response.status, response.body};
    return admission_.take_refusal(opened != nullptr ? *opened : remote_.state.open_job(job), reply,
                                   blamed_in(failure.message, reply));
  }
  if (opened != nullptr) remote_.close(*opened);
  if (is_halved) return;
  exchange::Error error = remote_.error_of(service, "send a job", response);
  if (response.status == 404) error.message += " (check that the base URL has a batch API)";
  remote_.supervisor.stop(error);
}

}  // namespace holdform::batch::api
