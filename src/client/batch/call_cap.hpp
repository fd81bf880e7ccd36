// `--max-calls`, for a net::Work:
//
//   bool may_send() override { return cap_.take(); }
//   std::optional<Exchange> next() override { if (cap_.is_spent()) return std::nullopt; ... }
//
// An exchange whose request is refused ends with Error::Kind::cancelled.
#pragma once

#include <cstdint>
#include <limits>

namespace holdform::batch {

class CallCap {
 public:
  explicit CallCap(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) : most_(most) {}

  /// Counts one request, unless that would pass the cap.
  [[nodiscard]] bool take() {
    if (is_spent()) return false;
    ++calls_;
    return true;
  }

  [[nodiscard]] bool is_spent() const { return calls_ == most_; }
  [[nodiscard]] std::uint64_t calls() const { return calls_; }

 private:
  std::uint64_t most_;
  std::uint64_t calls_ = 0;
};

}  // namespace holdform::batch
