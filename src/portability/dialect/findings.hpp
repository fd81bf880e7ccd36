#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dialect/check.hpp"

namespace holdform::dialect {

/// Gathers problems by the value or key at which they stand.
class Findings {
 public:
  /// Paths may be long and many, so a list stops at this size, with a count of the rest.
  static constexpr std::size_t max_path_bytes = std::size_t{32} << 20;

  void add(Level level, std::string_view rule, json::Value where, std::string message,
           std::string fix);
  /// Adds nothing for what is enforced.
  void add(Support support, std::string_view rule, json::Value where, std::string message,
           std::string fix);

  /// In the order of the text. One that stands outside `root` has the empty path.
  [[nodiscard]] std::vector<Problem> problems(json::Value root) &&;

 private:
  struct Placed {
    json::Value where;
    Problem problem;
  };

  std::vector<Placed> placed_;
};

}  // namespace holdform::dialect
