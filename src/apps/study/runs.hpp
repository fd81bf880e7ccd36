// How far each question has got in each arm. It changes only by the notes that go into the
// journal, so a resumed study stands exactly where the last one stopped.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "batch/journal.hpp"
#include "study/design.hpp"

namespace holdform::study {

/// Whether an answer's value breaks the schema, and whether a parser would have said so.
enum class Violation : std::uint8_t { none, seen, hidden };

/// The answers in which a category occurs, and those in which a parser would have missed it.
struct Occurrences {
  std::uint64_t any = 0;
  std::uint64_t hidden = 0;
};
using Mix = std::map<std::string, Occurrences>;

/// One question, through the steps of one arm.
struct Run {
  enum class State : std::uint8_t { open, completed, failed };

  std::string id;
  const Arm* arm = nullptr;
  const Question* question = nullptr;
  State state = State::open;
  /// As JSON, one for each step that is done.
  std::vector<std::string> values;
  /// The answers to the step that is not, and those of its lines that an earlier process wrote.
  unsigned attempts = 0;
  std::vector<std::string> earlier_lines;

  std::uint64_t calls = 0;
  std::uint64_t tokens = 0;
  Mix mix;
  /// Of the first answer to each step.
  std::vector<Violation> first_answers;

  void take(json::Value note);
};

/// The `study` member of an attempt's line in the journal.
[[nodiscard]] std::string note_on(const Design& design, const Run& run,
                                  const exchange::Attempt& attempt);

/// By question and then by arm, so that a study that is cut short has whole pairs.
[[nodiscard]] std::vector<Run> lay_out_runs(const Design& design);

/// Throws FileError if the journal at `path` is not this design's.
void replay(const batch::Journal& journal, const std::filesystem::path& path, const Design& design,
            std::vector<Run>& runs);

}  // namespace holdform::study
