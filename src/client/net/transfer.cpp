#include "net/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <stdexcept>

#include "text/strings.hpp"

namespace holdform::net {

namespace {

bool would_fail_again(CURLcode code) {
  return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
         code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL;
}

std::string part_of(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl().url(),
                                                                   curl().url_cleanup);
  char* text = nullptr;
  if (curl().url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl().url_get(parsed.get(), part, &text, 0) != CURLUE_OK) {
    return {};
  }
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl().free).get();
}

bool is_on_this_machine(const std::string& url) {
  const std::string host = part_of(url, CURLUPART_HOST);
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]";
}

}  // namespace

template <typename Value>
void Transfer::set(CURLoption option, Value value) {
  if (const CURLcode code = curl().easy_setopt(handle(), option, value); code != CURLE_OK) {
    if (code == CURLE_UNKNOWN_OPTION) {
      throw std::runtime_error("calling a model needs libcurl 7.80 or later; this one is older");
    }
    throw std::runtime_error(fmt::format("libcurl: {}", curl().easy_strerror(code)));
  }
}

Transfer::Transfer(const Limits& limits, std::vector<Transfer*>& with_parts)
    : limits_(limits),
      with_parts_(with_parts),
      headers_(nullptr, curl().slist_free_all),
      handle_(curl().easy_init(), curl().easy_cleanup) {
  if (!handle_) throw std::bad_alloc();
  // The library that is loaded may be older than these headers, and lack CURLOPT_PROTOCOLS_STR.
  set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
  if (!limits.ca_file.empty()) set(CURLOPT_CAINFO, limits.ca_file.c_str());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  set(CURLOPT_USERAGENT, "holdform");
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  set(CURLOPT_CONNECTTIMEOUT_MS, long(limits.connect.count()));
  set(CURLOPT_TIMEOUT_MS, long(limits.total.count()));
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_READFUNCTION, give_body);
  set(CURLOPT_PREREQFUNCTION, before_sending);
  for (const auto option : {CURLOPT_PRIVATE, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA,
                            CURLOPT_READDATA, CURLOPT_PREREQDATA}) {
    set(option, static_cast<void*>(this));
  }
}

Transfer& Transfer::of(CURL* handle) {
  void* self = nullptr;
  curl().easy_getinfo(handle, CURLINFO_PRIVATE, &self);
  return *static_cast<Transfer*>(self);
}

void Transfer::prepare(std::size_t tag, HttpRequest request) {
  request_ = std::move(request);
  arrival_ = {.tag = tag};
  received_ = 0;
  error_.front() = '\0';
  set(CURLOPT_URL, request_.url.c_str());
  // A proxy from the environment would reach its own machine, and be shown the key.
  set(CURLOPT_PROXY, is_on_this_machine(request_.url) ? "" : nullptr);
  // Over TLS the first handshake tells whether all calls can share one connection.
  set(CURLOPT_PIPEWAIT, request_.url.starts_with("https:") ? 1L : 0L);
  // llama-server closes after a stream without saying so, which would fail the next call.
  // Without TLS a new connection costs next to nothing.
  set(CURLOPT_FORBID_REUSE, request_.streamed && request_.url.starts_with("http:") ? 1L : 0L);
  set_body();
  set_headers();
}

void Transfer::set_body() {
  const bool is_upload = request_.upload.size > 0;
  set(CURLOPT_POSTFIELDSIZE_LARGE,
      curl_off_t(is_upload ? request_.upload.size : request_.body.size()));
  // Without these fields, libcurl asks `give_body`.
  set(CURLOPT_POSTFIELDS, is_upload ? nullptr : request_.body.data());
  set(request_.is_get ? CURLOPT_HTTPGET : CURLOPT_POST, 1L);
}

void Transfer::set_headers() {
  // Without this, libcurl waits for leave to send a large body.
  headers_.reset(curl().slist_append(nullptr, "Expect:"));
  for (const auto& [name, value] : request_.headers) {
    const std::string line = value.empty() ? name + ";" : fmt::format("{}: {}", name, value);
    if (!headers_ || curl().slist_append(headers_.get(), line.c_str()) == nullptr) {
      throw std::bad_alloc();
    }
  }
  set(CURLOPT_HTTPHEADER, headers_.get());
}

int Transfer::before_sending(void* self, char*, char*, int, int) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  if (std::exchange(transfer.sent_, true)) {
    // When a reused connection drops, libcurl would send again, outside any budget.
    transfer.arrival_.fault = "the connection was closed without a reply";
    return CURL_PREREQFUNC_ABORT;
  }
  transfer.last_heard_ = Clock::now();
  return CURL_PREREQFUNC_OK;
}

std::size_t Transfer::give_body(char* buffer, std::size_t, std::size_t size, void* self) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  const std::size_t count = transfer.request_.upload.read({buffer, size});
  // No reply is due while the server still takes the request.
  transfer.last_heard_ = Clock::now();
  return count > 0 ? count : CURL_READFUNC_ABORT;
}

bool Transfer::admit(std::size_t bytes) {
  last_heard_ = Clock::now();
  received_ += bytes;
  if (received_ <= limits_.reply_bytes) return true;
  arrival_.fault = fmt::format("the reply is over the limit of {} bytes", limits_.reply_bytes);
  arrival_.lasting = true;
  return false;
}

std::size_t Transfer::take_header(char* data, std::size_t, std::size_t size, void* self) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  if (!transfer.admit(size)) return 0;
  const std::string_view line(data, size);
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    std::string name(line.substr(0, colon));
    name = text::lowered(name);
    transfer.arrival_.headers.emplace_back(std::move(name), text::trimmed(line.substr(colon + 1)));
  }
  return size;
}

std::size_t Transfer::take_body(char* data, std::size_t, std::size_t size, void* self) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  if (!transfer.admit(size)) return 0;
  if (transfer.request_.streamed && transfer.arrival_.body.empty()) {
    transfer.with_parts_.push_back(&transfer);
  }
  transfer.arrival_.body.append(data, size);
  return size;
}

bool Transfer::give_up_if_idle(Clock::time_point now) {
  const auto allowed = request_.streamed ? limits_.stream_idle : limits_.plain_idle;
  if (!sent_ || now - last_heard_ < allowed) return false;
  arrival_.fault = fmt::format("timed out: nothing arrived for {:g} s",
                               std::chrono::duration<double>(allowed).count());
  return true;
}

int Transfer::status() const {
  long status = 0;
  curl().easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  return int(status);
}

std::optional<Arrival> Transfer::take_part() {
  if (!sent_ || status() < 200) return std::nullopt;
  return Arrival{.tag = arrival_.tag,
                 .is_last = false,
                 .continues = std::exchange(arrival_.continues, true),
                 .status = status(),
                 .headers = std::exchange(arrival_.headers, {}),
                 .body = std::exchange(arrival_.body, {})};
}

Arrival Transfer::finish(CURLcode code) {
  arrival_.status = status();
  if (code != CURLE_OK && arrival_.fault.empty()) {
    arrival_.fault = error_.front() != '\0' ? error_.data() : curl().easy_strerror(code);
    arrival_.lasting = would_fail_again(code);
  }
  sent_ = false;
  return std::move(arrival_);
}

}  // namespace holdform::net
