#include "net/http.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <tuple>

#include "net/transfer.hpp"

namespace holdform::net {

namespace {

using std::chrono::milliseconds;

constexpr milliseconds idle_check_interval{50};

void allow_open_files(std::size_t connections) {
  // While a name is resolved, a call holds a pair of sockets and the resolver's own.
  const rlim_t wanted = 64 + 3 * connections;
  const rlim_t needed = 32 + connections;
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted) return;
  const rlim_t before = files.rlim_cur;
  files.rlim_cur = std::min(wanted, files.rlim_max);
  const rlim_t allowed = ::setrlimit(RLIMIT_NOFILE, &files) == 0 ? files.rlim_cur : before;
  if (allowed < needed) {
    throw std::runtime_error(
        fmt::format("{} calls in flight need {} open files, and the limit (ulimit -n) is {}",
                    connections, needed, allowed));
  }
}

void require_ok(CURLMcode code) {
  if (code != CURLM_OK) {
    throw std::runtime_error(fmt::format("libcurl: {}", curl().multi_strerror(code)));
  }
}

}  // namespace

/// libcurl is told which sockets are ready, so a wake-up does no work for the calls that wait.
class Http::State {
 public:
  explicit State(Limits limits)
      : limits_(std::move(limits)), multi_(curl().multi_init(), curl().multi_cleanup) {
    if (!multi_) throw std::runtime_error("libcurl cannot start");
    allow_open_files(limits_.connections);
    curl().multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, long(limits_.connections));
    curl().multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl().multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
    curl().multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, set_timer);
    curl().multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this);
  }

  ~State() {
    for (const auto& transfer : transfers_) {
      curl().multi_remove_handle(multi_.get(), transfer->handle());
    }
  }

  void start(std::size_t tag, HttpRequest request) {
    if (spare_.empty()) {
      spare_.push_back(
          transfers_.emplace_back(std::make_unique<Transfer>(limits_, with_parts_)).get());
    }
    spare_.back()->prepare(tag, std::move(request));
    require_ok(curl().multi_add_handle(multi_.get(), spare_.back()->handle()));
    spare_.pop_back();
  }

  void close_stream(std::size_t tag) {
    for (const auto& transfer : transfers_) {
      if (transfer->serves(tag)) std::ignore = end(*transfer, CURLE_OK);
    }
  }

  std::vector<Arrival> wait(milliseconds longest) {
    longest = std::min(longest, idle_check_interval);
    if (timer_)
      longest = std::min(longest, std::chrono::ceil<milliseconds>(*timer_ - Clock::now()));
    if (::poll(sockets_.data(), sockets_.size(), std::max(0, int(longest.count()))) > 0) {
      serve_ready_sockets();
    }
    if (timer_ && *timer_ <= Clock::now()) {
      timer_.reset();
      act(CURL_SOCKET_TIMEOUT, 0);
    }
    std::vector<Arrival> arrived;
    int left = 0;
    while (const CURLMsg* message = curl().multi_info_read(multi_.get(), &left)) {
      arrived.push_back(end(Transfer::of(message->easy_handle), message->data.result));
    }
    end_idle_calls(arrived);
    for (Transfer* const transfer : std::exchange(with_parts_, {})) {
      if (auto part = transfer->take_part()) arrived.push_back(std::move(*part));
    }
    return arrived;
  }

 private:
  static int watch_socket(CURL*, curl_socket_t socket, int what, void* self, void*) {
    std::vector<pollfd>& sockets = static_cast<State*>(self)->sockets_;
    // Indexed by descriptor; poll passes over the negative ones.
    const auto index = std::size_t(socket);
    if (index >= sockets.size()) sockets.resize(index + 1, {-1, 0, 0});
    const int events =
        ((what & CURL_POLL_IN) != 0 ? POLLIN : 0) | ((what & CURL_POLL_OUT) != 0 ? POLLOUT : 0);
    sockets[index] = {what == CURL_POLL_REMOVE ? -1 : socket, short(events), 0};
    return 0;
  }

  static int set_timer(CURLM*, long delay, void* self) {
    static_cast<State*>(self)->timer_ =
        delay < 0 ? std::nullopt : std::optional(Clock::now() + milliseconds(delay));
    return 0;
  }

  void act(curl_socket_t socket, int events) {
    int running = 0;
    require_ok(curl().multi_socket_action(multi_.get(), socket, events, &running));
  }

  void serve_ready_sockets() {
    // Acting can add sockets, which moves the list.
    for (std::size_t index = 0, count = sockets_.size(); index < count; ++index) {
      const pollfd socket = sockets_[index];
      if (socket.revents == 0) continue;
      act(socket.fd, ((socket.revents & (POLLIN | POLLHUP | POLLERR)) != 0 ? CURL_CSELECT_IN : 0) |
                         ((socket.revents & POLLOUT) != 0 ? CURL_CSELECT_OUT : 0));
    }
  }

  void end_idle_calls(std::vector<Arrival>& arrived) {
    const auto now = Clock::now();
    if (now < next_idle_check_) return;
    next_idle_check_ = now + idle_check_interval;
    for (const auto& transfer : transfers_) {
      if (transfer->give_up_if_idle(now))
        arrived.push_back(end(*transfer, CURLE_OPERATION_TIMEDOUT));
    }
  }

  Arrival end(Transfer& transfer, CURLcode code) {
    require_ok(curl().multi_remove_handle(multi_.get(), transfer.handle()));
    spare_.push_back(&transfer);
    return transfer.finish(code);
  }

  Limits limits_;
  std::vector<pollfd> sockets_;
  std::optional<Clock::time_point> timer_;
  Clock::time_point next_idle_check_;
  std::vector<Transfer*> spare_;
  std::vector<Transfer*> with_parts_;
  std::vector<std::unique_ptr<Transfer>> transfers_;
  // Last, because closing its connections calls back into the members above.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_;
};

Http::Http(Limits limits) : state_(std::make_unique<State>(std::move(limits))) {}

Http::~Http() = default;

void Http::start(std::size_t tag, HttpRequest request) {
  state_->start(tag, std::move(request));
}

void Http::close_stream(std::size_t tag) {
  state_->close_stream(tag);
}

std::vector<Arrival> Http::wait(milliseconds longest) {
  return state_->wait(longest);
}

}  // namespace holdform::net
