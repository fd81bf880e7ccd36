#include "study/questions.hpp"

#include <fmt/core.h>

#include <set>

#include "batch/results.hpp"
#include "batch/template.hpp"
#include "holdform/files.hpp"
#include "records/log_reader.hpp"

namespace holdform::study {

namespace {

using batch::RecordError;

Question read_question(const records::Entry& entry, std::size_t place) {
  if (entry.form == records::Entry::Form::broken) throw RecordError(std::string(entry.text));
  json::Document parsed;
  if (const auto error = parsed.read(entry.text)) {
    if (error->fault == json::Fault::bad_utf8) throw RecordError("save the file as UTF-8");
    throw RecordError(fmt::format("not JSON: {}", json::describe(error->fault)));
  }
  const json::Value record = parsed.root();
  if (!record.is_object()) throw RecordError("not a JSON object");
  json::Value id = batch::find_field(record, "id");
  if (id.is_null()) id = batch::find_field(record, "question_id");
  std::string name = id.is_null() ? std::to_string(place) : std::string(batch::id_text(id));
  if (name.empty()) throw RecordError("needs an id that is a string or a number");
  return {std::move(name), entry.line, json::Document::copy_of(record)};
}

}  // namespace

std::vector<Question> read_questions(const std::filesystem::path& path,
                                     const std::vector<std::string>& fields) {
  // The reader knows a header by the column that it takes for "response".
  records::FieldMap columns{{"response", fields.at(0)}};
  for (const std::string& name : fields) columns.emplace("/" + name, name);
  records::LogReader reader(path, columns);
  std::vector<Question> questions;
  std::set<std::string> ids;
  for (records::Batch part; reader.next(part);) {
    for (const records::Entry& entry : part.entries) {
      try {
        const std::string& id = questions.emplace_back(read_question(entry, ids.size() + 1)).id;
        if (!ids.insert(id).second) throw RecordError(fmt::format("duplicate id \"{}\"", id));
      } catch (const RecordError& error) {
        throw FileError(path, fmt::format("line {}: {}", entry.line, error.what()));
      }
    }
  }
  if (questions.empty()) throw FileError(path, "holds no questions");
  return questions;
}

}  // namespace holdform::study
