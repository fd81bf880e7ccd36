#include "records/log_reader.hpp"

#include <algorithm>
#include <utility>

#include "files/encoding.hpp"
#include "files/file_kind.hpp"
#include "holdform/json.hpp"
#include "records/byte_stream.hpp"
#include "records/no_table.hpp"
#include "records/splitter.hpp"
#include "records/table_file.hpp"

namespace holdform::records {

namespace {

using namespace std::string_view_literals;

constexpr std::size_t batch_bytes = std::size_t{1} << 20;

struct OtherFormat {
  std::size_t offset;
  std::string_view magic;
  const char* advice;
};

constexpr OtherFormat other_formats[] = {
    {0, "ARROW1", "this is an Arrow file; export it as JSONL or CSV"},
    {0, "SQLite format 3", "this is an SQLite database; export the table as JSONL or CSV"},
    {0, "\xD0\xCF\x11\xE0", "this is an xls workbook; save it as xlsx or CSV"},
    {4, "1AY&SY", "this is a bzip2 archive; unpack it, or use gzip or zstd"},
    {1, "7zXZ\0"sv, "this is an xz archive; unpack it, or use gzip or zstd"},
    {0, "\x1F\x8B", "this is an archive inside an archive; unpack it once"},
    {257, "ustar\0"sv, "this is a tar archive; unpack it, and pass the folder"},
    {257, "ustar  \0"sv, "this is a tar archive; unpack it, and pass the folder"},
};

void refuse_other_formats(std::string_view head, const std::string& file) {
  for (const OtherFormat& format : other_formats) {
    if (head.substr(std::min(format.offset, head.size())).starts_with(format.magic)) {
      throw FileError(file, format.advice);
    }
  }
}

std::unique_ptr<Splitter> choose_splitter(std::string_view head, const FieldMap& fields,
                                          const std::string& file) {
  if (head.substr(0, 2).find('\0') != std::string_view::npos) {
    throw FileError(file,
                    "this is binary data, or UTF-16 with no byte order mark, which takes "
                    "--encoding utf-16le or utf-16be");
  }
  if (auto splitter = json_splitter(head, false)) {
    auto with_prefixes = splitter->cuts_at_lines() ? logger_splitter(head) : nullptr;
    return with_prefixes ? std::move(with_prefixes) : std::move(splitter);
  }
  if (auto splitter = table_splitter(head, fields, file, Table::text)) return splitter;
  if (auto splitter = logger_splitter(head)) return splitter;
  if (auto splitter = json_splitter(head, true)) return splitter;
  const std::string problem = why_no_table(head, fields, Table::text);
  if (files::well_formed_bytes(problem) < problem.size()) {
    throw FileError(file, "the text is not UTF-8; " + std::string(files::encoding_advice));
  }
  throw NoTable(file, problem);
}

}  // namespace

LogReader::LogReader(const std::filesystem::path& path, FieldMap fields,
                     const std::filesystem::path& folder, std::string encoding)
    : fields_(std::move(fields)),
      encoding_(std::move(encoding)),
      bytes_(std::make_unique<ByteStream>(folder / path)),
      name_(
          std::make_shared<std::string>(folder.empty() ? bytes_->input().name() : path.string())) {}

LogReader::LogReader(const Lines& lines)
    : lines_(lines.text),
      splitter_(line_splitter(lines.first_line)),
      name_(std::make_shared<std::string>(lines.name)) {}

LogReader::~LogReader() = default;

bool LogReader::next(Batch& batch) {
  batch.entries.clear();
  batch.file = name_;
  while (batch.entries.empty() && !ended_) {
    if (table_file_) {
      ended_ = !table_file_->read(fields_, batch);
    } else {
      cut_text(batch);
    }
  }
  for (Entry& entry : batch.entries) entry.file = *batch.file;
  return !batch.entries.empty();
}

void LogReader::cut_text(Batch& batch) {
  std::string_view text = !bytes_    ? take_lines()
                          : started_ ? read_on(batch.text)
                                     : read_head(batch.text);
  if (!splitter_) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return;
    splitter_ = choose_splitter(text, fields_, name());
  }
  left_over_ = splitter_->cut(text, ended_, batch);
  const bool is_whole_file = bytes_ && ended_ && !has_entries_ && batch.entries.size() == 1;
  if (is_whole_file) is_data_frame_ = unfold_data_frame(batch, fields_);
  has_entries_ = has_entries_ || !batch.entries.empty();
}

std::string_view LogReader::read_head(std::vector<char>& text) {
  started_ = true;
  std::string_view head = read_on(text);
  if (const auto kind = files::table_kind_of(head)) {
    table_file_ = std::make_unique<TableFile>(*kind, *bytes_, head, name());
    ended_ = false;
    return {};
  }
  refuse_other_formats(head, name());
  bytes_->decode(head, encoding_);
  if (bytes_->is_decoded()) head = read_on(text);
  return files::without_byte_order_mark(head);
}

std::string_view LogReader::read_on(std::vector<char>& text) {
  const std::size_t kept = left_over_.size();
  if (kept > json::max_bytes) {
    throw FileError(name(), "an object is over 256 MiB; split it into one record a line");
  }
  // Doubling keeps the work linear in the length of a long entry.
  const std::size_t size = std::min(kept + std::max(kept, batch_bytes), json::max_bytes + 1);
  text.resize(size);
  left_over_.copy(text.data(), kept);
  const std::size_t filled = kept + bytes_->fill(std::span(text).subspan(kept));
  ended_ = filled < size;
  return {text.data(), filled};
}

std::string_view LogReader::take_lines() {
  const std::size_t begin = lines_taken_;
  lines_taken_ = std::min(lines_.find('\n', begin + batch_bytes), lines_.size()) + 1;
  ended_ = lines_taken_ >= lines_.size();
  return lines_.substr(begin, lines_taken_ - begin);
}

bool LogReader::is_divisible() const {
  return bytes_ && !bytes_->is_packed() && !bytes_->is_decoded() && !is_data_frame_ && splitter_ &&
         splitter_->cuts_at_lines();
}

std::vector<std::string> LogReader::other_sheets() const {
  return table_file_ ? table_file_->other_sheets() : std::vector<std::string>();
}

std::uint64_t LogReader::bytes_consumed() const {
  return bytes_ ? bytes_->bytes_consumed() : lines_taken_;
}

std::optional<std::uint64_t> LogReader::total_bytes() const {
  return bytes_ ? bytes_->input().size() : lines_.size();
}

}  // namespace holdform::records
