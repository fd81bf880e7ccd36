#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compile/changes.hpp"
#include "compile/constraints.hpp"
#include "compile/printer.hpp"
#include "json/writer.hpp"

namespace holdform::compile {

/// Writes each constraint as a keyword where the dialect takes it, and adds to `sentences` those
/// that it refuses or ignores, and the limits that are not to be enforced. Serves one schema, since
/// some limits are totals.
class ConstraintPrinter {
 public:
  ConstraintPrinter(const PrintJob& job, json::Writer& out, ChangeList& changes)
      : job_(job), out_(out), changes_(changes) {}

  void enumeration(const Shape& shape, std::string& sentences);
  void constraints(const Shape& shape, std::string& sentences);

  /// The values in the largest enum that was sent.
  [[nodiscard]] std::size_t largest_enum() const { return largest_enum_; }

 private:
  void describe(const Shape& shape, std::string& sentences, const std::string& words);
  Carried carry(const Shape& shape, const Constraint::Form& form,
                std::vector<std::string_view>& sent);

  const PrintJob& job_;
  json::Writer& out_;
  ChangeList& changes_;
  std::size_t largest_enum_ = 0;
  std::size_t items_sent_ = 0;
};

}  // namespace holdform::compile
