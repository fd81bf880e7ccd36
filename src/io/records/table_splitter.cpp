#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "files/file_kind.hpp"
#include "holdform/files.hpp"
#include "json/cursor.hpp"
#include "json/pointer.hpp"
#include "records/csv_parser.hpp"
#include "records/splitter.hpp"
#include "records/totals.hpp"
#include "text/utf8.hpp"

namespace holdform::records {

namespace {

using json::same_name;
using Names = std::vector<std::string>;

constexpr std::size_t header_search_bytes = std::size_t{1} << 16;
constexpr std::size_t header_search_lines = 100;

struct Header {
  Row row;
  char separator = ',';
  bool has_response = false;
  std::size_t known_columns = 0;
};

/// The column that a source of `--field` reads.
std::string column_of(std::string_view source) {
  if (!source.starts_with('/')) return std::string(source);
  return json::unescape_token(source.substr(1, source.find('/', 1) - 1));
}

Names known_columns(const FieldMap& fields) {
  Names names = response_columns(fields);
  for (const auto* name : {"id", "model", "task", "schema", "finish_reason", "question_id",
                           "run_id", "step", "attempt", "feedback"}) {
    names.emplace_back(name);
  }
  for (const auto& mapping : fields) names.push_back(column_of(mapping.second));
  return names;
}

bool is_among(std::string_view name, const Names& names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& other) { return same_name(name, other); });
}

/// Of the first rows under each separator, the one that names the most of what a log holds.
/// That passes over titles and a "sep=" line.
Header find_header(std::string_view head, const FieldMap& fields, Table kind) {
  const Names responses = response_columns(fields);
  const Names known = known_columns(fields);
  const auto rank = [](const Header& header) {
    const Names& cells = header.row.cells;
    const auto named = cells.size() - std::size_t(std::count(cells.begin(), cells.end(), ""));
    return std::tuple(header.has_response, header.known_columns, named);
  };
  Header best;
  for (const char separator : std::string_view(kind == Table::sheet ? "," : ",;\t|")) {
    CsvParser parser(separator, [&](const Row& row) {
      if (row.line > header_search_lines || !row.well_quoted) return;
      Header header{row, separator};
      for (const std::string& cell : row.cells) {
        if (cell.find_first_of("{}") != std::string::npos) return;
        header.has_response = header.has_response || is_among(cell, responses);
        header.known_columns += is_among(cell, known) ? 1 : 0;
      }
      if (rank(header) > rank(best)) best = header;
    });
    parser.feed(head.substr(0, header_search_bytes));
    parser.finish();
  }
  return best;
}

/// Unlike json::append_quoted, this keeps bytes that are not UTF-8, for the parser to refuse.
void append_cell(std::string& out, std::string_view cell) {
  out += '"';
  for (const char c : cell) {
    if (static_cast<unsigned char>(c) < ' ') {
      out += c < 16 ? "\\u000" : "\\u001";
      out += "0123456789abcdef"[c % 16];
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  out += '"';
}

/// Rewrites each row as an object of strings, so that one reader of records serves every log.
class TableSplitter final : public Splitter {
 public:
  TableSplitter(Header header, Names known, std::string file, Table kind)
      : header_(std::move(header.row)),
        known_(std::move(known)),
        kind_(kind),
        file_(std::move(file)),
        parser_(header.separator, [this](const Row& row) { add(row); }) {}

  std::string_view cut(std::string_view text, bool last, Batch& batch) override {
    parser_.feed(text);
    if (last) parser_.finish();
    if (parser_.pending() > json::max_bytes) {
      throw FileError(file_, "a row is over 256 MiB; look for a quote that is never closed");
    }
    rows_.move_to(batch);
    return {};
  }

 private:
  void add(const Row& row) {
    if (row.line <= header_.line || repeats_header(row)) return;
    const std::size_t place = kind_ == Table::sheet ? row.number : row.line;
    std::size_t lost_bytes = 0;
    if (!row.well_quoted) {
      for (const std::string& cell : row.cells) lost_bytes += cell.size();
      rows_.text += "a quoted cell is never closed, or holds a quote that is not doubled";
    } else if (kind_ == Table::sheet) {
      return add_of_sheet(row);
    } else if (row.cells.size() > header_.cells.size()) {
      rows_.text += fmt::format("{} cells under {} columns; quote a cell that holds the separator",
                                row.cells.size(), header_.cells.size());
    } else {
      write_object(row, rows_.text);
      return rows_.end_entry(place, Entry::Form::row);
    }
    rows_.end_entry(place, Entry::Form::broken, lost_bytes);
  }

  /// No separator can shift the cells here, so what stands beside the table is only a note. A cell
  /// without a value matters only in a column that is read.
  void add_of_sheet(Row row) {
    row.cells.resize(row.width = header_.cells.size());
    std::string fault;
    for (std::size_t index = 0; index < row.width; ++index) {
      std::string& cell = row.cells[index];
      if (!cell.starts_with(files::no_value_mark)) continue;
      if (is_among(header_.cells[index], known_)) fault = cell.substr(files::no_value_mark.size());
      cell.clear();
    }
    if (fault.empty() && std::ranges::all_of(row.cells, &std::string::empty)) return;
    std::string object;
    write_object(row, object);
    json::Document parsed;
    const bool is_usable =
        fault.empty() || (!parsed.read(object) && looks_like_totals(parsed.root()));
    rows_.text += is_usable ? object : fault;
    rows_.end_entry(row.number, is_usable ? Entry::Form::row : Entry::Form::broken);
  }

  /// As it does in tables that were joined with `cat`, perhaps behind a byte order mark.
  [[nodiscard]] bool repeats_header(const Row& row) const {
    return row.cells.size() == header_.cells.size() &&
           std::equal(row.cells.begin() + 1, row.cells.end(), header_.cells.begin() + 1) &&
           (row.cells[0] == header_.cells[0] || row.cells[0].starts_with("\xEF\xBB\xBF"));
  }

  void write_object(const Row& row, std::string& out) const {
    for (std::size_t index = 0; index < std::min(row.width, header_.cells.size()); ++index) {
      out += index == 0 ? '{' : ',';
      append_cell(out, header_.cells[index]);
      out += ':';
      append_cell(out, index < row.cells.size() ? row.cells[index] : std::string_view());
    }
    out += '}';
  }

  Row header_;
  Names known_;
  Table kind_;
  std::string file_;
  Rewriter rows_;
  CsvParser parser_;
};

}  // namespace

Names response_columns(const FieldMap& fields) {
  const auto mapped = fields.find("response");
  if (mapped == fields.end()) {
    return {"response",
            "output",
            "outputs",
            "attributes",
            "gen_ai.output.messages",
            "response_body",
            "messages",
            "spans",
            "span_attributes",
            "span_data",
            "choices",
            "attributes.llm.output_messages",
            "attributes.output.value",
            "attributes.gen_ai.output.messages"};
  }
  const std::string column = column_of(mapped->second);
  if (column == "prompt") return {column, "messages"};
  // "a.b" may lead into the JSON in column "a".
  return {column, column.substr(0, column.find('.', 1))};
}

std::unique_ptr<Splitter> table_splitter(std::string_view head, const FieldMap& fields,
                                         const std::string& file, Table kind) {
  Header header = find_header(head, fields, kind);
  if (!header.has_response) return nullptr;
  const Names& cells = header.row.cells;
  for (const std::string& name : known_columns(fields)) {
    const auto is_it = [&](const std::string& cell) { return same_name(cell, name); };
    if (std::count_if(cells.begin(), cells.end(), is_it) > 1 &&
        std::count(cells.begin(), cells.end(), name) != 1) {
      throw FileError(file, fmt::format("line {} has two columns named \"{}\"; rename one",
                                        header.row.line, name));
    }
  }
  return std::make_unique<TableSplitter>(std::move(header), known_columns(fields), file, kind);
}

std::string why_no_table(std::string_view head, const FieldMap& fields, Table kind) {
  const Names cells = find_header(head, fields, kind).row.cells;
  if (cells.empty()) return "this is neither JSON nor a table with a header";
  std::string found;
  for (std::size_t index = 0; index < std::min<std::size_t>(cells.size(), 30); ++index) {
    found += fmt::format("{}{}", index == 0 ? "" : ", ", text::first_code_points(cells[index], 40));
  }
  return fmt::format(
      "{} a column \"{}\" (columns found: {})",
      kind == Table::sheet ? "no sheet has" : "this is neither JSON nor a table with",
      response_columns(fields).front(), found);
}

}  // namespace holdform::records
