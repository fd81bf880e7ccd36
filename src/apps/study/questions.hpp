#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::study {

struct Question {
  /// The record's `id`, or else its place among the records, from 1.
  std::string id;
  std::size_t line = 0;
  json::Document record;
};

/// `fields` help to find the header of a table. `left_out` gets a message for each row of totals
/// and each sheet that was passed over. Throws FileError, which names the line.
[[nodiscard]] std::vector<Question> read_questions(const std::filesystem::path& path,
                                                   const std::vector<std::string>& fields,
                                                   const std::string& encoding,
                                                   std::vector<std::string>& left_out);

}  // namespace holdform::study
