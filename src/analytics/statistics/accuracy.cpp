#include "statistics/accuracy.hpp"

#include "json/writer.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::statistics {

std::vector<std::string> unmatched_notes(const Scoring& scoring) {
  std::vector<std::string> notes;
  const auto add = [&](const IdSample& sample, std::string_view noun, std::string_view rest) {
    if (sample.count == 0) return;
    std::string note = text::counted(sample.count, noun).append(rest);
    for (const std::string& id : sample.ids) {
      note +=
          (&id == sample.ids.data() ? ": id " : ", ") + json::quoted(text::clipped(id, 40, "…"));
    }
    const bool has_more = !sample.ids.empty() && sample.count > sample.ids.size();
    notes.push_back(has_more ? note + ", ..." : note);
  };
  add(scoring.without_answer, "record", " had no right answer, and went unscored");
  add(scoring.without_record, "right answer", " had no record");
  add(scoring.repeated, "right answer", " had a duplicate, and counted once");
  return notes;
}

}  // namespace holdform::statistics
