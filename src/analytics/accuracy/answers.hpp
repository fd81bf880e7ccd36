// A file of right answers, by id.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"
#include "records/log_reader.hpp"

namespace holdform::accuracy {

/// The same for 2, 2.0 and "2". Empty for what can be no id.
[[nodiscard]] std::string id_key(json::Value id);

/// Immutable, so threads may share it. Every fault throws FileError, which names the line.
class RightAnswers {
 public:
  struct Row {
    /// An object.
    std::string text;
    std::size_t line = 0;
    bool is_table = false;
  };
  /// Where `answer` keeps what it returns.
  struct Buffers {
    json::Document row;
    json::Document answer;
  };

  /// If `fields` map "expected", that column holds each answer. Else each row's form decides.
  RightAnswers(records::LogReader& reader, const records::FieldMap& fields);
  [[nodiscard]] static RightAnswers from_file(const std::filesystem::path& path,
                                              const records::FieldMap& fields,
                                              const std::string& encoding);

  /// Null if there is none.
  [[nodiscard]] json::Value answer(std::string_view id, const Schema& schema,
                                   Buffers& buffers) const;
  [[nodiscard]] const std::map<std::string, Row, std::less<>>& rows() const { return rows_; }
  /// The ids of rows that stand twice. Two different rows with one id are a fault.
  [[nodiscard]] const std::set<std::string>& repeated() const { return repeated_; }

 private:
  void add_entry(json::Value entry, Row origin);
  void add(std::string id, Row row);
  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const;

  std::string file_;
  std::string column_;
  std::map<std::string, Row, std::less<>> rows_;
  std::set<std::string> repeated_;
};

}  // namespace holdform::accuracy
