#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "compile/compilation.hpp"
#include "compile/plan.hpp"
#include "json/pointer.hpp"

namespace holdform::compile {

/// Collects each change once, at the subschema that its shape came from.
class ChangeList {
 public:
  /// `source` is the original schema.
  explicit ChangeList(json::Value source);

  /// Lists what `adapt` did to the shape, and the keywords of its subschemas that are gone.
  void add_rewrites(const Shape& shape);
  void add(const Shape& shape, std::string_view kind, std::string message);

  [[nodiscard]] std::vector<Change> take() { return std::move(changes_); }

 private:
  void add(json::Value subschema, std::string_view kind, std::string message);
  void add_keywords(json::Value subschema);

  json::Value source_;
  json::Locator locator_;
  std::vector<Change> changes_;
  std::set<std::tuple<const json::detail::Node*, std::string>> listed_;
  std::unordered_set<const json::detail::Node*> read_;
};

}  // namespace holdform::compile
