// One HTTP call on one libcurl handle. Http runs many of them at once.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "net/http.hpp"
#include "net/libcurl.hpp"

namespace holdform::net {

/// One libcurl handle, which serves one call after another.
class Transfer {
 public:
  /// Both must outlive it. It adds itself to `with_parts` when a part of a stream has come.
  Transfer(const Limits& limits, std::vector<Transfer*>& with_parts);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  [[nodiscard]] static Transfer& of(CURL* handle);
  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  void prepare(std::size_t tag, HttpRequest request);
  /// Whether a call is under way and has been silent for too long. If so, that is its fault.
  [[nodiscard]] bool give_up_if_idle(Clock::time_point now);
  /// Nothing if the call has ended meanwhile.
  [[nodiscard]] std::optional<Arrival> take_part();
  [[nodiscard]] bool serves(std::size_t tag) const { return sent_ && arrival_.tag == tag; }
  [[nodiscard]] Arrival finish(CURLcode code);

 private:
  static std::size_t take_header(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t take_body(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t give_body(char* buffer, std::size_t, std::size_t size, void* self);
  static int before_sending(void* self, char*, char*, int, int);

  template <typename Value>
  void set(CURLoption option, Value value);
  void set_body();
  void set_headers();
  [[nodiscard]] bool admit(std::size_t bytes);
  [[nodiscard]] int status() const;

  const Limits& limits_;
  std::vector<Transfer*>& with_parts_;
  HttpRequest request_;
  Arrival arrival_;
  std::size_t received_ = 0;
  bool sent_ = false;
  Clock::time_point last_heard_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;
};

}  // namespace holdform::net
