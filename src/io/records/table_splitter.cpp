#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "holdform/files.hpp"
#include "json/cursor.hpp"
#include "json/pointer.hpp"
#include "records/csv_parser.hpp"
#include "records/splitter.hpp"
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

Names response_columns(const FieldMap& fields) {
  if (const auto mapped = fields.find("response"); mapped != fields.end()) {
    return {column_of(mapped->second)};
  }
  return {"response", "output", "outputs", "attributes", "gen_ai.output.messages"};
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
Header find_header(std::string_view head, const FieldMap& fields) {
  const Names responses = response_columns(fields);
  const Names known = known_columns(fields);
  const auto rank = [](const Header& header) {
    const Names& cells = header.row.cells;
    const auto named = cells.size() - std::size_t(std::count(cells.begin(), cells.end(), ""));
    return std::tuple(header.has_response, header.known_columns, named);
  };
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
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
  TableSplitter(Header header, std::string file)
      : header_(std::move(header.row)),
        file_(std::move(file)),
        parser_(header.separator, [this](const Row& row) { add(row); }) {}

  std::string_view cut(std::string_view text, bool last, Batch& batch) override {
    parser_.feed(text);
    if (last) parser_.finish();
    if (parser_.pending() > json::max_bytes) {
      throw FileError(file_, "a row is over 256 MiB; look for a quote that is never closed");
    }
    if (rows_.empty()) return {};

    batch.text.assign(objects_.begin(), objects_.end());
    std::size_t begin = 0;
    for (const Written& row : rows_) {
      batch.entries.push_back(
          {{batch.text.data() + begin, row.end - begin}, row.line, row.form, {}, row.lost_bytes});
      begin = row.end;
    }
    rows_.clear();
    objects_.clear();
    return {};
  }

 private:
  struct Written {
    std::size_t end;
    std::size_t line;
    Entry::Form form;
    std::size_t lost_bytes;
  };

  void add(const Row& row) {
    if (row.line <= header_.line || repeats_header(row)) return;
    Entry::Form form = Entry::Form::broken;
    std::size_t lost_bytes = 0;
    if (!row.well_quoted) {
      for (const std::string& cell : row.cells) lost_bytes += cell.size();
      objects_ += "a quoted cell is never closed, or holds a quote that is not doubled";
    } else if (row.cells.size() > header_.cells.size()) {
      objects_ += fmt::format("{} cells under {} columns; quote a cell that holds the separator",
                              row.cells.size(), header_.cells.size());
    } else {
      write_object(row);
      form = Entry::Form::row;
    }
    rows_.push_back({objects_.size(), row.line, form, lost_bytes});
  }

  /// As it does in tables that were joined with `cat`, perhaps behind a byte order mark.
  [[nodiscard]] bool repeats_header(const Row& row) const {
    return row.cells.size() == header_.cells.size() &&
           std::equal(row.cells.begin() + 1, row.cells.end(), header_.cells.begin() + 1) &&
           (row.cells[0] == header_.cells[0] || row.cells[0].starts_with("\xEF\xBB\xBF"));
  }

  void write_object(const Row& row) {
    for (std::size_t index = 0; index < std::min(row.width, header_.cells.size()); ++index) {
      objects_ += index == 0 ? '{' : ',';
      append_cell(objects_, header_.cells[index]);
      objects_ += ':';
      append_cell(objects_, index < row.cells.size() ? row.cells[index] : std::string_view());
    }
    objects_ += '}';
  }

  Row header_;
  std::string file_;
  std::string objects_;
  std::vector<Written> rows_;
  CsvParser parser_;
};

}  // namespace

std::unique_ptr<Splitter> table_splitter(std::string_view head, const FieldMap& fields,
                                         const std::string& file) {
  Header header = find_header(head, fields);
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
  return std::make_unique<TableSplitter>(std::move(header), file);
}

std::string why_no_table(std::string_view head, const FieldMap& fields) {
  const Names cells = find_header(head, fields).row.cells;
  if (cells.empty()) return "this is neither JSON nor a table with a header";
  std::string found;
  for (std::size_t index = 0; index < std::min<std::size_t>(cells.size(), 30); ++index) {
    found += fmt::format("{}{}", index == 0 ? "" : ", ", text::first_code_points(cells[index], 40));
  }
  return fmt::format("this is neither JSON nor a table with a column \"{}\" (columns found: {})",
                     response_columns(fields).front(), found);
}

}  // namespace holdform::records
