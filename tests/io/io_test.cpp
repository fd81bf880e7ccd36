#include <gtest/gtest.h>

#include <random>

#include "io/line_reader.hpp"
#include "io/output.hpp"
#include "io/record.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace holdform::io {
namespace {

namespace fs = std::filesystem;
using testing::read_file;
using testing::ScratchFolder;
using Lines = std::vector<std::pair<std::size_t, std::string>>;

Lines lines_of(std::string_view text, std::size_t max_line = json::max_bytes) {
  const ScratchFolder scratch;
  LineReader reader(scratch.write("log", text), max_line);
  Lines lines;
  while (const auto line = reader.next()) {
    lines.emplace_back(line->number, line->too_long ? "(too long)" : line->text);
  }
  return lines;
}

TEST(LineReader, PassesOverMarksAndBlankLinesButCountsThem) {
  EXPECT_EQ(lines_of("\xEF\xBB\xBFone\r\n\r\n \t\n\xEF\xBB\xBFtwo\nthree"),
            (Lines{{1, "one"}, {4, "two"}, {5, "three"}}));
  EXPECT_EQ(lines_of(""), Lines{});
}

TEST(LineReader, GivesBackLinesOfAnyLengthAndGoesOnAfterOneThatIsTooLong) {
  constexpr std::size_t max_line = 400'000;
  std::mt19937 random(7);
  std::string text;
  Lines expected;
  for (std::size_t number = 1; number <= 200; ++number) {
    const std::string line(1 + random() % (number % 10 == 0 ? 800'000 : 5'000),
                           char('a' + number % 26));
    text += line + "\n";
    expected.emplace_back(number, line.size() > max_line ? "(too long)" : line);
  }
  EXPECT_TRUE(lines_of(text, max_line) == expected);
}

TEST(Record, TakesAnObjectAsItIsWritten) {
  const FieldMap fields;
  Record record(fields);
  ASSERT_EQ(record.read({R"({"response": {"a": 1.50,  "a": "\n"}, "id": 1})"}), std::nullopt);
  EXPECT_EQ(record.response(), R"({"a": 1.50,  "a": "\n"})");
}

TEST(Record, FollowsTheFieldMapAndKeepsNothingOfTheRecordBefore) {
  const FieldMap fields = {{"response", "/out/0"}, {"finish_reason", "why"}};
  Record record(fields);
  ASSERT_EQ(record.read({R"({"out": ["hi"], "WHY": "max_tokens", "Id": 1, "id": 2})"}),
            std::nullopt);
  EXPECT_EQ(record.response(), "hi");
  EXPECT_EQ(record.finish(), Finish::length);
  EXPECT_EQ(record.field("id").value_or(json::Value()).digits(), "2");

  ASSERT_EQ(record.read({R"({"out": [""]})"}), std::nullopt);
  EXPECT_EQ(record.finish(), Finish::unknown);
  EXPECT_FALSE(record.field("id").has_value());
}

TEST(Record, SaysWhyALineHoldsNoAttempt) {
  const FieldMap fields;
  Record record(fields);
  for (const auto& [line, reason] : std::vector<std::pair<const char*, const char*>>{
           {R"({"respo)", "not a line of JSON"},
           {"[", "a JSON array"},
           {"{}\r{}", "carriage return"},
           {"[1]", "expected an object, found array"},
           {R"({"text": "", "model": "m"})", "fields found: text, model"},
           {R"({"response": 200})", "found number"},
           {R"({"response": null})", "found null"}}) {
    EXPECT_NE(record.read({line}).value_or("").find(reason), std::string::npos) << line;
  }
}

TEST(OutputFile, LeavesTheOldFileUntilCommitAndNoDraftAfter) {
  const ScratchFolder scratch;
  const auto target = scratch.write("out", "old");
  OutputFile(target).write("abandoned");
  EXPECT_EQ(read_file(target), "old");

  OutputFile output(target);
  output.write("new");
  EXPECT_EQ(read_file(target), "old");
  output.commit();
  EXPECT_EQ(read_file(target), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFile, KeepsALinkALinkAndAPrivateFilePrivate) {
  const ScratchFolder scratch;
  const auto target = scratch.write("out", "old");
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, scratch.path() / "link");

  OutputFile output(scratch.path() / "link");
  output.write("new");
  output.commit();
  EXPECT_EQ(read_file(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), owner_only);
}

}  // namespace
}  // namespace holdform::io
