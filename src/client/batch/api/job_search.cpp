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

}  // namespace

JobSearch::Finding JobSearch::look(Remote& remote, const JobState& job) {
  const Service& service = *remote.services.at(job.model);
  Finding finding;
  std::set<std::string> pages_read;
  for (std::string url = service.list_url(); !url.empty() && pages_read.insert(url).second;) {
    Response response = remote.connection.get(service.target(), url);
    if (response.failure) return {.failed = std::move(response)};
    JobPage page = service.read_page(response.root());
    for (const JobStatus& listed : page.jobs) {
      if (!job.mark.empty()) {
        if (listed.mark == job.mark) finding.id = listed.id;
      } else if (may_be(remote, job, listed, response.date)) {
        examine(remote, job, listed, finding);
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
  return listed.total == job.requests.size() && !listed.is_archived &&
         !is_older(listed, job, server_date) && !ruled_out_.contains(listed.id) &&
         std::ranges::none_of(remote.state.jobs(), is_listed);
}

void JobSearch::examine(Remote& remote, const JobState& job, JobStatus listed, Finding& finding) {
  if (!listed.has_ended) {
    // A list may lag behind the job itself.
    const Service& service = *remote.services.at(job.model);
    const Response response =
        remote.connection.get(service.target(), service.status_url(listed.id));
    JobStatus now = service.read_status(response.root());
    if (!response.failure && now.id == listed.id) listed = std::move(now);
  }
  if (!listed.has_ended) {
    finding.undecided = std::move(listed);
  } else if (!listed.is_archived) {
    read_first_result(remote, job, listed, finding);
  }
}

void JobSearch::read_first_result(Remote& remote, const JobState& job, const JobStatus& listed,
                                  Finding& finding) {
  const Service& service = *remote.services.at(job.model);
  json::Document document;
  bool has_result = false;
  bool is_cut = false;
  Response response = remote.connection.download(
      service.target(), listed.result_urls.at(0), [&](std::string_view line) {
        is_cut = document.read(line).has_value();
        if (is_cut) return true;
        has_result = true;
        const RequestResult result = service.read_result({document.root(), line});
        if (job.place_of(result.request_name)) finding.id = listed.id;
        return false;
      });
  if (is_cut && !response.failure) {
    response.failure = {provider::FailureKind::overload, true, "the results were cut off"};
  }
  if (has_result || response.status == 404) {
    ruled_out_.insert(listed.id);
  } else if (response.failure) {
    finding.failed = std::move(response);
  }
}

}  // namespace holdform::batch::api
