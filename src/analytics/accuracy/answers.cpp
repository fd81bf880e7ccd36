#include "accuracy/answers.hpp"

#include <algorithm>
#include <utility>

#include "accuracy/cells.hpp"
#include "holdform/files.hpp"
#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "schema/program.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::accuracy {
namespace {

bool is_blank_row(json::Value row) {
  return std::all_of(row.members().begin(), row.members().end(), [](json::Member cell) {
    return cell.value.is_null() || (cell.value.is_string() && cell.value.string().empty());
  });
}

/// Whether `object` is {ID: ANSWER, ...}, and not one row that lacks its id.
bool is_by_id(json::Value object) {
  return !object.find("expected") &&
         std::all_of(object.members().begin(), object.members().end(), [](json::Member member) {
           return member.value.is_container() || member.value.is_null();
         });
}

}  // namespace

std::string id_key(json::Value id) {
  if (const auto whole = id.to_integer()) return std::to_string(*whole);
  std::string_view written = id.is_number() ? id.digits() : text::trimmed(id.string());
  // Data frames save a column of whole numbers with gaps as 1.0, 2.0 and so on.
  if (written.size() > 2 && written.ends_with(".0") &&
      std::all_of(written.begin(), written.end() - 2, text::is_digit)) {
    written.remove_suffix(2);
  }
  return std::string(written);
}

RightAnswers::RightAnswers(records::LogReader& reader, const records::FieldMap& fields)
    : file_(reader.name()) {
  if (const auto column = fields.find("expected"); column != fields.end()) column_ = column->second;
  json::Document parsed;
  for (records::Batch batch; reader.next(batch);) {
    for (const records::Entry& entry : batch.entries) {
      if (entry.form == records::Entry::Form::broken) refuse(entry.line, std::string(entry.text));
      if (const auto error = parsed.read(entry.text)) {
        refuse(entry.line, error->fault == json::Fault::bad_utf8
                               ? "save the file as UTF-8"
                               : "not JSON: " + std::string(json::describe(error->fault)));
      }
      const Row origin{.line = entry.line, .is_table = entry.form == records::Entry::Form::row};
      if (!parsed.root().is_array()) add_entry(parsed.root(), origin);
      for (const json::Value item : parsed.root().items()) add_entry(item, origin);
    }
  }
  if (rows_.empty()) throw FileError(file_, "holds no right answers");
}

RightAnswers RightAnswers::from_file(const std::filesystem::path& path,
                                     const records::FieldMap& fields, const std::string& encoding) {
  // The reader knows a header by the column that it takes for "response".
  records::LogReader reader(path, {{"response", "id"}}, {}, encoding);
  return {reader, fields};
}

void RightAnswers::add_entry(json::Value entry, Row origin) {
  if (!entry.is_object()) refuse(origin.line, "not a JSON object");
  if (is_blank_row(entry)) return;
  origin.text = json::to_string(entry);
  const json::Cursor row(entry, origin.text);
  const json::Cursor id = row["id"].exists() ? row["id"] : row["question_id"];
  if (id.exists() || !is_by_id(entry)) return add(id_key(id.value()), origin);
  column_.clear();
  for (const json::Member member : entry.members()) {
    origin.text = R"({"expected":)" + json::to_string(member.value) + "}";
    add(id_key(member.key), origin);
  }
}

void RightAnswers::add(std::string id, Row row) {
  if (id.empty()) refuse(row.line, "needs an \"id\" that is a string or a number");
  const auto known = rows_.find(id);
  if (known == rows_.end()) {
    rows_.emplace(std::move(id), std::move(row));
    return;
  }
  if (json::Document::parse(known->second.text).root() != json::Document::parse(row.text).root()) {
    refuse(row.line, "duplicate id " + json::quoted(id) + ", which has another row on line " +
                         std::to_string(known->second.line));
  }
  repeated_.insert(std::move(id));
}

json::Value RightAnswers::answer(std::string_view id, const Schema& schema,
                                 Buffers& buffers) const {
  const auto found = rows_.find(id);
  if (found == rows_.end()) return {};
  const Row& row = found->second;
  static_cast<void>(buffers.row.read(row.text));  // It was written from a document.
  const json::Cursor cells(buffers.row.root(), row.text);
  const auto is_field = [&](std::string_view name) {
    return schema.program().declares_at_root(name) && !cells[name]->is_object();
  };
  try {
    const auto in_cell = [&](json::Value cell) {
      return answer_in_cell(cell, schema, buffers.answer);
    };
    if (column_.starts_with('/')) return in_cell(cells->at(column_).value_or(json::Value()));
    if (!column_.empty()) return in_cell(cells[column_].value());
    // A line of `extract --output`, which has no value if its prompt failed.
    if (cells["outcome"]->is_string() && cells["findings"]->is_array()) {
      return cells["value"].value();
    }
    if (cells["expected"].exists() && !is_field("expected")) {
      return in_cell(cells["expected"].value());
    }
    if (cells["value"]->is_container() && !schema.program().declares_at_root("value")) {
      return cells["value"].value();
    }
    buffers.answer = json::Document::parse(answer_in_columns(cells.value(), row.is_table, schema));
    return buffers.answer.root();
  } catch (const BadAnswer& error) {
    refuse(row.line, error.what());
  }
}

void RightAnswers::refuse(std::size_t line, const std::string& problem) const {
  throw FileError(file_, "line " + std::to_string(line) + ": " + problem);
}

}  // namespace holdform::accuracy
