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

/// Braces around an object, a list or a formula, such as a JSON example, are text. So is `\{name}`.
class Template {
 public:
  explicit Template(std::string_view text);

  /// Those that every record must have: in the order written, with repeats.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// The text before the first place.
  [[nodiscard]] const std::string& opening() const { return texts_.front(); }

  /// A string goes in as it is, and any other value as JSON; "a.b" reaches into an object.
  /// Null is a blank, as an empty cell is. Throws RecordError if a field is missing.
  [[nodiscard]] std::string fill(json::Value record) const;

 private:
  struct Place {
    std::string name;
    /// What is sent if a record has no such field; empty if it must have one.
    std::string as_text;

    [[nodiscard]] std::string fill(json::Value record) const;
  };

  std::vector<std::string> texts_;  // One before each place, and one after the last.
  std::vector<Place> places_;
  std::vector<std::string> fields_;
};

}  // namespace holdform::batch
