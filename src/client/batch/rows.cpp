#include "batch/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "files/encoding.hpp"
#include "records/nan_cells.hpp"
#include "records/no_table.hpp"
#include "records/totals.hpp"

namespace holdform::batch {

namespace {

/// The reader knows a header by the column that it takes for "response".
records::FieldMap as_fields(const std::vector<std::string>& columns) {
  records::FieldMap fields{{"response", columns.at(0)}};
  for (const std::string& name : columns) fields.emplace("/" + name, name);
  return fields;
}

std::size_t filled_cells(json::Value row) {
  return std::size_t(std::ranges::count_if(
      row.members(), [](json::Member cell) { return !records::is_blank_cell(cell.value); }));
}

}  // namespace

Rows::Rows(const std::filesystem::path& path, std::string name,
           const std::vector<std::string>& columns, const std::string& encoding)
    : name_(std::move(name)), reader_(path, as_fields(columns), {}, encoding) {}

std::optional<json::Value> Rows::next() {
  while (has_entry()) {
    const json::Value row = read_entry();
    const std::string_view reason = why_left_out(row);
    if (reason.empty()) {
      filled_before_ = filled_cells(row);
      return row;
    }
    left_out_.emplace_back(
        fault(fmt::format("left out as {}; to send it, give it an id", reason)).what());
  }
  return std::nullopt;
}

FileError Rows::fault(const std::string& problem) const {
  return {place_, fmt::format("line {}: {}", line_, problem)};
}

std::vector<std::string> Rows::left_out() const {
  std::vector<std::string> messages = left_out_;
  for (const std::string& sheet : reader_.other_sheets()) {
    messages.push_back(fmt::format("{}[{}]: left out, as it has other columns", name_, sheet));
  }
  return messages;
}

bool Rows::has_entry() {
  if (next_entry_ < entries_.entries.size()) return true;
  next_entry_ = 0;
  try {
    return reader_.next(entries_);
  } catch (const records::NoTable& error) {
    throw FileError(
        name_, error.problem() + "; name the columns to use in --template or the plan's prompts");
  } catch (const FileError& error) {
    // The reader may know the file by the name of its copy.
    const std::string message = error.what();
    throw FileError(name_, message.substr(message.find(": ", reader_.name().size()) + 2));
  }
}

json::Value Rows::read_entry() {
  const records::Entry& entry = entries_.entries[next_entry_++];
  place_.assign(name_).append(entry.file.substr(reader_.name().size()));
  line_ = entry.line;
  if (entry.form == records::Entry::Form::broken) throw fault(std::string(entry.text));
  text_ = records::with_nan_as_null(entry.text);
  if (const auto error = document_.read(text_)) {
    throw fault(error->fault == json::Fault::bad_utf8
                    ? fmt::format("not UTF-8; {}", files::encoding_advice)
                    : fmt::format("not JSON: {}", json::describe(error->fault)));
  }
  if (!document_.root().is_object()) throw fault("not a JSON object");
  return document_.root();
}

std::string_view Rows::why_left_out(json::Value row) {
  if (row.size() > 1 && filled_cells(row) == 0) return "an empty row";
  if (filled_before_ == 0 && records::looks_like_units(row)) return "a row of units";
  return is_totals(row) ? "a row of totals" : "";
}

/// Among the other rows, "total,12" may be a word and its count.
bool Rows::is_totals(json::Value row) {
  if (filled_before_ == 0 || !records::looks_like_totals(row)) return false;
  const std::shared_ptr<const std::string> sheet = entries_.file;
  return filled_cells(row) < filled_before_ || !has_entry() || entries_.file != sheet;
}

}  // namespace holdform::batch
