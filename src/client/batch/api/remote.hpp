// What the sending and the watching of jobs share: the services, the connection and the state.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "batch/api/connection.hpp"
#include "batch/api/service.hpp"
#include "batch/api/state_file.hpp"
#include "batch/supervisor.hpp"

namespace holdform::batch::api {

/// By the label of each model.
using Services = std::map<std::string, std::unique_ptr<Service>, std::less<>>;

struct Remote {
  const exchange::Plan& plan;
  const Services& services;
  StateFile& state;
  Supervisor& supervisor;
  Connection& connection;
  /// The usual time between two looks at a job.
  std::chrono::milliseconds poll;

  /// The jobs that this run cannot reach. They stay open for a later one.
  std::set<std::size_t> set_aside;
  /// Whether a prompt may have got further since the input was last read.
  bool has_news = true;

  [[nodiscard]] bool is_watched(const JobState& job) const {
    return job.is_open && !set_aside.contains(job.number);
  }
  /// Of that model; or of any, if it is empty.
  [[nodiscard]] bool has_watched_job(std::string_view model = {}) const;
  [[nodiscard]] bool is_stopping() const;

  /// One of JobStatus::result_urls. `take` gets each line, and returns whether it wants more.
  [[nodiscard]] Response download(const Service& service, const std::string& url,
                                  const std::function<bool(std::string_view)>& take);

  /// Without any key that it holds.
  void keep_reply(const JobState& job, std::size_t place, Reply reply);
  /// For each request that has none yet.
  void keep_for_the_rest(const JobState& job, const Reply& reply);
  void close(const JobState& job);

  /// Of a call that has failed, without a key.
  [[nodiscard]] std::string words_of(const Response& response) const;
  /// For a call that has failed. `doing` follows "cannot".
  [[nodiscard]] exchange::Error error_of(const Service& service, std::string_view doing,
                                         const Response& response) const;
  void tell(std::string_view model, std::string_view message) const;
};

/// Such as "1 request" or "2 requests".
[[nodiscard]] std::string requests_in_words(std::size_t count);

}  // namespace holdform::batch::api
