#include "io/log_reader.hpp"

#include "io/line_reader.hpp"

namespace holdform::io {

class ByteStream : public LineReader {
 public:
  using LineReader::LineReader;
  std::uint64_t consumed = 0;
};
class Splitter {};

LogReader::LogReader(const std::filesystem::path& path, const FieldMap&)
    : bytes_(std::make_unique<ByteStream>(path)),
      name_(std::make_shared<std::string>(bytes_->name())) {}
LogReader::~LogReader() = default;

bool LogReader::next(Batch& batch) {
  batch.entries.clear();
  batch.text.clear();
  batch.file = name_;
  std::vector<std::size_t> starts{0};
  while (batch.text.size() < (1U << 20)) {
    const auto line = bytes_->next();
    if (!line) break;
    batch.text.insert(batch.text.end(), line->text.begin(), line->text.end());
    starts.push_back(batch.text.size());
    batch.entries.push_back({{}, line->number, Entry::Form::json, *name_});
  }
  for (std::size_t i = 0; i < batch.entries.size(); ++i) {
    batch.entries[i].text = {batch.text.data() + starts[i], starts[i + 1] - starts[i]};
  }
  bytes_->consumed += batch.text.size();
  return !batch.entries.empty();
}
std::uint64_t LogReader::bytes_consumed() const {
  return bytes_->consumed;
}
std::optional<std::uint64_t> LogReader::total_bytes() const {
  return std::nullopt;
}

std::vector<std::filesystem::path> find_logs(const std::vector<std::filesystem::path>& paths) {
  for (const auto& path : paths) files::require_readable(path);
  return paths;
}

}  // namespace holdform::io
