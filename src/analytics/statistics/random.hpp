// The standard library's hashes and distributions differ between platforms. These do not, so a
// report is the same wherever its parts were made.
#pragma once

#include <cstdint>
#include <string_view>

namespace holdform::statistics {

/// Pass one result as the `seed` of the next to hash several texts.
[[nodiscard]] std::uint64_t fingerprint(std::string_view text, std::uint64_t seed = 0);

/// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// Above 0 and below 1.
  [[nodiscard]] double uniform();
  /// The successes in `trials`, in time that does not grow with them.
  [[nodiscard]] std::uint64_t binomial(std::uint64_t trials, double chance);

 private:
  [[nodiscard]] std::uint64_t by_inversion(std::uint64_t trials, double chance);
  [[nodiscard]] std::uint64_t by_rejection(double trials, double chance);

  std::uint64_t state_;
};

}  // namespace holdform::statistics
