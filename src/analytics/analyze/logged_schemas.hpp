// The schemas in a log's requests.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "advice/enforcement.hpp"
#include "holdform/schema.hpp"
#include "logs/record.hpp"

namespace holdform::analyze {

/// The record's own `schema`, else the name in its request. Empty only if there is no schema
/// either.
[[nodiscard]] std::string_view schema_name_of(const logs::Record& record,
                                              const logs::Request& request);

/// How the call held the model to its schema, by the request or by holdform's journal.
[[nodiscard]] advice::Enforcement enforcement_of(const logs::Record& record);

/// Compiles each distinct schema once, and forgets those that have not come up for long.
/// Threads may share it.
class LoggedSchemas {
 public:
  struct Compiled {
    /// Nothing if it does not load, and then `problem` says why.
    std::optional<Schema> schema;
    std::string problem;
    std::string mark;
    std::string text;
    std::once_flag once;
  };

  /// No reference in a log leads to a file, since a log's text may come from anyone.
  LoggedSchemas(SchemaOptions options, bool is_strict);

  /// `request` must have a schema.
  [[nodiscard]] std::shared_ptr<const Compiled> find(const logs::Request& request);

 private:
  using Generation = std::map<std::string, std::shared_ptr<Compiled>, std::less<>>;

  [[nodiscard]] std::shared_ptr<Compiled> entry_for(std::string_view text);
  void compile(json::Value schema, Compiled& compiled) const;

  SchemaOptions options_;
  bool is_strict_;
  std::mutex mutex_;
  /// When the recent ones fill their room, they take the place of the earlier ones.
  Generation recent_;
  Generation earlier_;
  std::size_t recent_bytes_ = 0;
};

}  // namespace holdform::analyze
