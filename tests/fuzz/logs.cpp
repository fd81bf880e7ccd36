#include <algorithm>

#include "fuzz/targets.hpp"
#include "holdform/files.hpp"
#include "json/writer.hpp"
#include "logs/record.hpp"
#include "records/log_reader.hpp"
#include "support/scratch_folder.hpp"

namespace holdform::fuzz {
namespace {

/// All that a record tells of each attempt in `entry`.
std::string attempts_in(const records::Entry& entry, logs::Record& record) {
  std::string told;
  record.read(entry);
  do {
    require(record.line() >= entry.line, "an attempt lies in its entry");
    if (record.skip()) {
      require(record.skip()->kind == logs::Skip::Kind::not_a_call || !record.skip()->reason.empty(),
              "a skipped record has a reason");
      told += record.skip()->reason;
      continue;
    }
    told.append(record.response()).append(std::to_string(int(record.finish())));
    for (const char* name : {"id", "model", "schema", "attempt", "/meta/task"}) {
      told += record.text(name);
      const std::string field = json::to_string(record.field(name).value_or(json::Value()));
      require(!json::Document().read(field), "a field is JSON");
      told += field;
    }
  } while (record.next());
  return told;
}

}  // namespace

void fuzz_logs(std::string_view input) {
  static const testing::ScratchFolder scratch;
  static const records::FieldMap fields;
  static logs::Record reused(fields);
  try {
    records::LogReader reader(scratch.write("log", input), fields);
    // One batch: a small archive can unpack into very many.
    records::Batch batch;
    if (!reader.next(batch)) return;
    require(reader.bytes_consumed() <= input.size(), "no more is read than there is");
    batch.entries.resize(std::min<std::size_t>(batch.entries.size(), 200));
    std::size_t line = 1;
    for (const records::Entry& entry : batch.entries) {
      require(std::exchange(line, entry.line) <= entry.line, "entries come in the file's order");
      logs::Record fresh(fields);
      require(attempts_in(entry, fresh) == attempts_in(entry, reused),
              "a record keeps nothing of an earlier entry");
    }
  } catch (const FileError&) {
    return;
  }
}

}  // namespace holdform::fuzz
