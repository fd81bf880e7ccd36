#include "batch/api/job_search.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace holdform::batch::api {

namespace {

/// Whether the listed job was made before ours was sent.
bool is_older(const JobStatus& listed, const JobState& job, std::int64_t server_date) {
  using namespace std::chrono_literals;
  // Our clock may be wrong, and the server's own date shows by how much.
  const std::int64_t ahead = server_date > 0 ? server_date - unix_milliseconds() / 1000 : 0;
  const std::chrono::seconds lead(job.sent_at / 1000 + ahead - listed.created);
  // The provider may date a job by the start of a long upload. A job that is over 30 days old would
  // be archived, so such a date is wrong, and shows nothing.
  return lead > (server_date > 0 ? 1h : 24h) && lead < 30 * 24h;
}

bool may_have_size_of(const JobStatus& listed, const JobState& job) {
  return listed.total == 0 || listed.total == job.requests.size();
}

}  // namespace

JobSearch::Finding JobSearch::look(Remote& remote, const JobState& job) {
  const Service& service = *remote.services.at(job.model);
  Finding finding;
  std::set<std::string> pages_read;
  for (std::string url = service.list_url(); !url.empty() && pages_read.insert(url).second;) {
    Response response = remote.connection.get(service.target(), url);
    if (response.failure) {
      const int status = response.status;
      const bool lacks_list =
          pages_read.size() == 1 && (status == 404 || status == 405 || status == 501);
      return {.failed = std::move(response), .lacks_list = lacks_list};
    }
    JobPage page = service.read_page(response.root());
    for (const JobStatus& listed : page.jobs) {
      if (!listed.mark.empty()) {
        if (listed.mark == job.mark) finding.id = listed.id;
      } else if (may_be(remote, job, listed, response.date)) {
        examine(remote, job, listed.id, finding);
      }
      if (!finding.id.empty()) return {.id = finding.id};
    }
    url = std::move(page.next_url);
  }
  return finding;
}

bool JobSearch::may_be(const Remote& remote, const JobState& job, const JobStatus& listed,
                       std::int64_t server_date) const {
  const auto is_listed = [&](const JobState& known) { return known.id == listed.id; };
  return may_have_size_of(listed, job) && !listed.is_archived &&
         !is_older(listed, job, server_date) && !ruled_out_.contains(listed.id) &&
         std::ranges::none_of(remote.state.jobs(), is_listed);
}

void JobSearch::examine(Remote& remote, const JobState& job, const std::string& id,
                        Finding& finding) {
  const Service& service = *remote.services.at(job.model);
  json::Document document;
  std::optional<bool> is_ours;
  bool is_cut = false;
  const auto take_first = [&](std::string_view text) {
    if (is_ours.has_value()) return false;
    is_cut = document.read(text).has_value();
    if (is_cut) return true;
    is_ours = job.place_of(service.read_result({document.root(), text}).request_name).has_value();
    return false;
  };
  // A list may lag behind the job itself, and say less.
  Response response = remote.connection.get(service.target(), service.status_url(id), take_first);
  if (response.failure) {
    // It was listed a moment ago, so the next list will show whether it is gone.
    if (response.status == 404) response.failure->retry = true;
    finding.failed = std::move(response);
    return;
  }
  JobStatus status = service.read_status(response.root());
  if (!may_have_size_of(status, job)) is_ours = false;
  if (!status.mark.empty()) is_ours = status.mark == job.mark;
  for (const std::string& url : status.result_urls) {
    if (is_ours.has_value() || response.failure) break;
    response = remote.download(service, url, take_first);
  }
  if (is_cut && !response.failure) {
    response.failure = {provider::FailureKind::overload, true, "the results were cut off"};
  }
  if (is_ours.value_or(false)) {
    finding.id = id;
  } else if (is_ours.has_value() || response.status == 404) {
    ruled_out_.insert(id);
  } else if (response.failure) {
    finding.failed = std::move(response);
  } else if (!status.has_ended) {
    status.id = id;
    finding.undecided = std::move(status);
  }
}

}  // namespace holdform::batch::api
