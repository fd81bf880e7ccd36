#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "holdform/diagnose.hpp"
#include "io/line_reader.hpp"

namespace holdform::io {

/// Where a log keeps its fields: for each name, a JSON Pointer or a top-level key. A name that
/// is not listed stands for itself.
using FieldMap = std::map<std::string, std::string, std::less<>>;

/// One attempt in a log. Reading another reuses the memory, so keep one for each thread.
class Record {
 public:
  /// `fields` must outlive the record.
  explicit Record(const FieldMap& fields) : fields_(&fields) {}

  /// Reads a line of JSONL, which must outlive the use of response(). Returns what is wrong
  /// with it, if it holds no attempt.
  [[nodiscard]] std::optional<std::string> read(const Line& line);

  [[nodiscard]] std::string_view response() const { return response_; }
  [[nodiscard]] Finish finish() const { return finish_; }
  /// A key in another letter case counts where the exact one is absent.
  [[nodiscard]] std::optional<json::Value> field(std::string_view name) const;

 private:
  [[nodiscard]] std::string_view source_of(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> read_response(std::string_view line);

  const FieldMap* fields_;
  json::Document document_;
  std::string_view response_;
  Finish finish_ = Finish::unknown;
};

}  // namespace holdform::io
