#pragma once

#include <string>
#include <utility>

namespace holdform::evidence {

/// What a Source holds.
class Index {
 public:
  explicit Index(std::string given) : text(std::move(given)) {}

  std::string text;
};

}  // namespace holdform::evidence
