// Judges an answer for each part and merges them, as a task does with a model's answers.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "parts/merge.hpp"
#include "parts/question.hpp"

namespace holdform::parts {

inline Verdict judge_part(const Schema& relaxed, const Source& source, const std::string& answer,
                          const diagnosis::Options& whole = {}) {
  diagnosis::Options options = part_options(whole);
  options.source = source;
  return diagnose(relaxed, answer, options);
}

inline Verdict merge_answers(const Schema& schema, const Source& source,
                             const std::vector<Part>& parts,
                             const std::vector<std::string>& answers,
                             diagnosis::Options options = {}) {
  const Schema relaxed = part_schema(schema);
  std::vector<Verdict> verdicts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    verdicts.push_back(judge_part(relaxed, parts[index].source, answers[index], options));
    EXPECT_TRUE(verdicts.back().value()) << answers[index] << verdicts.back().feedback();
  }
  std::vector<const Verdict*> judged;
  judged.reserve(verdicts.size());
  for (const Verdict& verdict : verdicts) judged.push_back(&verdict);
  options.source = source;
  return merge(schema, parts, judged, options);
}

}  // namespace holdform::parts
