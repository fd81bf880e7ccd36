#include "records/splitter.hpp"

namespace holdform::records {

void Rewriter::end_entry(std::size_t line, Entry::Form form, std::size_t lost_bytes) {
  written_.push_back({text.size(), line, form, lost_bytes});
}

void Rewriter::move_to(Batch& batch) {
  if (written_.empty()) return;
  batch.text.assign(text.begin(), text.end());
  std::size_t begin = 0;
  for (const Written& entry : written_) {
    const std::string_view own(batch.text.data() + begin, entry.end - begin);
    batch.entries.push_back({own, entry.line, entry.form, {}, entry.lost_bytes});
    begin = entry.end;
  }
  written_.clear();
  text.clear();
}

}  // namespace holdform::records
