#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compile/plan.hpp"

namespace holdform::compile {

/// Decides which shapes are printed once, under `$defs`, and names them.
class Definitions {
 public:
  /// Without `references` there are none.
  Definitions(const Plan& plan, bool references);

  [[nodiscard]] bool includes(ShapeId id) const;
  const std::string& name_of(ShapeId id);
  /// Those that have been named, in that order.
  [[nodiscard]] const std::vector<ShapeId>& named() const { return named_; }

 private:
  const Plan& plan_;
  std::vector<std::size_t> uses_;
  std::map<ShapeId, std::string> names_;
  std::set<std::string> titles_;
  std::vector<ShapeId> named_;
};

}  // namespace holdform::compile
