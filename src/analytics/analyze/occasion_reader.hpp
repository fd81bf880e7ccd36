#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyze/survey.hpp"
#include "changes/history.hpp"
#include "logs/record.hpp"
#include "statistics/schema_version.hpp"

namespace holdform::analyze {

/// Reads when a record was made, and under which settings. Keep one for each thread.
class OccasionReader {
 public:
  explicit OccasionReader(const Job& job);

  /// The result lives until the next call. Without a time it has only the model and the versions,
  /// as all the other fields could explain no change.
  [[nodiscard]] changes::Occasion read(const logs::Record& record,
                                       const std::optional<statistics::SchemaVersion>& schema);

 private:
  [[nodiscard]] std::optional<changes::Moment> time_of(const logs::Record& record) const;
  void add_all(const logs::Record& record);
  void add_versions(json::Value scope);

  bool time_is_mapped_;
  /// The names that the user gave to fields.
  std::vector<std::string> mapped_;
  changes::TraitReader traits_;
  std::vector<json::Value> scopes_;
  json::Document schema_name_;
};

}  // namespace holdform::analyze
