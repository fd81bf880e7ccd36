#include "study/questions.hpp"

#include <fmt/core.h>

#include <set>

#include "batch/results.hpp"
#include "batch/rows.hpp"
#include "batch/template.hpp"
#include "holdform/files.hpp"
#include "records/totals.hpp"

namespace holdform::study {

namespace {

using batch::RecordError;

Question read_question(json::Value record, std::size_t line, std::size_t place) {
  json::Value id = batch::find_field(record, "id");
  if (records::is_blank_cell(id)) id = batch::find_field(record, "question_id");
  std::string name =
      records::is_blank_cell(id) ? std::to_string(place) : std::string(batch::id_text(id));
  if (name.empty()) throw RecordError("needs an id that is a string or a number");
  return {std::move(name), line, json::Document::copy_of(record)};
}

}  // namespace

std::vector<Question> read_questions(const std::filesystem::path& path,
                                     const std::vector<std::string>& fields,
                                     const std::string& encoding,
                                     std::vector<std::string>& left_out) {
  batch::Rows rows(path, path.string(), fields, encoding);
  std::vector<Question> questions;
  std::set<std::string> ids;
  while (const auto record = rows.next()) {
    try {
      const std::string& id =
          questions.emplace_back(read_question(*record, rows.line(), ids.size() + 1)).id;
      if (!ids.insert(id).second) throw RecordError(fmt::format("duplicate id \"{}\"", id));
    } catch (const RecordError& error) {
      throw rows.fault(error.what());
    }
  }
  left_out = rows.left_out();
  if (questions.empty()) throw FileError(path, "holds no questions");
  return questions;
}

}  // namespace holdform::study
