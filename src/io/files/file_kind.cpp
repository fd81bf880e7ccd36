#include "files/file_kind.hpp"

#include <stdexcept>

#include "text/strings.hpp"

namespace holdform::files {
namespace {

constexpr FileKind pdf_kind{
    "pdf",
    "this program does not read PDFs. Use the holdform command of the Python package "
    "(pip install 'holdform[pdf]'), or give it the text, such as from pdftotext -layout"};

constexpr FileKind parquet_kind{
    "parquet",
    "this program does not read Parquet. Use the holdform command of the Python package "
    "(pip install 'holdform[parquet]'), or export the file as JSONL or CSV"};

constexpr FileKind xlsx_kind{
    "xlsx",
    "this program does not read xlsx workbooks or zip archives. Use the holdform command of the "
    "Python package (pip install 'holdform[xlsx]'), save the sheet as CSV, or unpack the archive"};

/// Viewers allow other bytes before the header. Text that only mentions it has no end mark.
bool is_pdf(std::string_view content) {
  constexpr std::size_t slack = 1024;
  const std::string_view end = text::trim_end(content);
  return content.starts_with("%PDF-") ||
         (text::holds(content.substr(0, slack), "%PDF-") && end.ends_with("%%EOF"));
}

}  // namespace

std::optional<FileKind> kind_of(std::string_view content) {
  return is_pdf(content) ? std::optional(pdf_kind) : std::nullopt;
}

Converter& host_converter() {
  static Converter converter = [](FileKind kind, std::string_view) -> std::string {
    throw std::invalid_argument(std::string(kind.advice));
  };
  return converter;
}

std::optional<FileKind> table_kind_of(std::string_view head) {
  if (head.starts_with("PAR1")) return parquet_kind;
  return head.starts_with("PK\x03\x04") ? std::optional(xlsx_kind) : std::nullopt;
}

TableReader& host_table_reader() {
  static TableReader reader = [](FileKind kind, const std::filesystem::path&) -> TablePieces {
    throw std::invalid_argument(std::string(kind.advice));
  };
  return reader;
}

}  // namespace holdform::files
