// The HTTP calls to a batch API, one at a time. Neither body is ever whole in memory.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "batch/api/service.hpp"
#include "batch/api/splitters.hpp"
#include "batch/line_file.hpp"
#include "net/authoriser.hpp"
#include "net/http.hpp"
#include "provider/failure.hpp"

namespace holdform::batch::api {

/// A signal has cut a call off.
class Interrupted : public std::exception {};

struct Response {
  /// 0 if no reply began.
  int status = 0;
  /// Its message may quote a key.
  std::optional<provider::Failure> failure;
  /// Seconds since 1970 by the server's clock, or 0.
  std::int64_t date = 0;
  /// Of an error, or a JSON object without any inline results.
  std::string body;
  json::Document document;

  [[nodiscard]] Cursor root() const { return {document.root(), body}; }
};

/// Every address is built from the target's own, and no redirect is followed, so its key goes
/// nowhere else. A call may throw Interrupted, and whatever its callbacks throw.
class Connection {
 public:
  /// `attend` is called many times a second. Limits::reply_bytes holds for each result.
  Connection(net::Limits limits, std::function<void()> attend);

  /// The reply is a JSON object. `take_inline` gets each result that it holds.
  [[nodiscard]] Response get(
      const provider::Target& target, std::string url,
      const TakeText& take_inline = [](std::string_view) {});
  /// `take` gets each line, and returns whether it wants more.
  [[nodiscard]] Response download(const provider::Target& target, std::string url,
                                  const std::function<bool(std::string_view)>& take);
  /// `lines` may be null. Until `before_last_bytes` has returned, the server cannot have the whole
  /// request, and so cannot have acted on it. It is called again if a refused key is renewed.
  [[nodiscard]] Response post(
      const provider::Target& target, const Post& post, const LineFile* lines,
      const std::function<void()>& before_last_bytes = [] {});

 private:
  /// Takes the next bytes of a successful reply, and returns whether it wants more.
  using TakeBytes = std::function<bool(std::string_view)>;

  [[nodiscard]] Response call_for_json(const provider::Target& target,
                                       const net::HttpRequest& request,
                                       std::string_view content_type, const TakeText& take_inline);
  [[nodiscard]] Response call(const provider::Target& target, const net::HttpRequest& request,
                              std::string_view content_type, const TakeBytes& take);
  [[nodiscard]] std::optional<provider::Failure> authorise(provider::Authorisation& authorisation,
                                                           provider::Request& request,
                                                           std::string_view method);
  [[nodiscard]] Response send(net::HttpRequest request, const TakeBytes& take);
  [[nodiscard]] Response receive(const TakeBytes& take);
  void attend();
  [[nodiscard]] provider::Failure too_large() const;

  net::Limits limits_;
  std::size_t most_held_;
  std::function<void()> attend_;
  net::Authoriser authoriser_;
  std::map<const provider::Target*, provider::Authorisation> authorisations_;
  std::optional<net::Http> http_;
  std::optional<net::Clock::time_point> cut_off_at_;
  /// What was thrown while libcurl read the body.
  std::exception_ptr upload_fault_;
};

}  // namespace holdform::batch::api
