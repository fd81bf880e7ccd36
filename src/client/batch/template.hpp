// A prompt with places for the fields of a record.
//
//   Template("Summarise {title}: {{ body }}").fill(record);
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::batch {

/// What is wrong with one record. The reader of the file adds where it stands.
class RecordError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The member of that name, else the one that differs only in case, spaces, hyphens and
/// underscores. Null if there is none; throws RecordError if there are two.
[[nodiscard]] json::Value find_field(json::Value record, std::string_view name);

/// Braces around what does not begin with a name, or around an object, a list or a formula, are
/// text. So is `\{name}`. All else names a field, also `{Price (EUR)}` and `{items[0]}`.
class Template {
 public:
  explicit Template(std::string_view text);

  /// In the order written, with repeats.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }

  /// A string goes in as it is, and any other value as JSON; "a.b" reaches into an object.
  /// Throws RecordError if a field is missing or null.
  [[nodiscard]] std::string fill(json::Value record) const;

 private:
  std::vector<std::string> texts_;  // One before each field, and one after the last.
  std::vector<std::string> fields_;
};

}  // namespace holdform::batch
