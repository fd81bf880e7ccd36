#include <gtest/gtest.h>

#include <random>

#include "batch/results.hpp"
#include "batch/template.hpp"
#include "files/input.hpp"
#include "json/writer.hpp"
#include "support/scratch_folder.hpp"

namespace holdform::batch {
namespace {

std::string filled(std::string_view text, std::string_view record) {
  return Template(text).fill(json::Document::parse(record).root());
}

TEST(Template, FillsNamesAndLeavesOtherBracesAlone) {
  const std::string_view record = R"({"a": "x", "Unit Price": 1.50, "o": {"k": [1]}, "é": "y"})";
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"{a}{{a}} {{ a }}", "xx x"},
      {"{unit_price} {Unit Price} {é}", "1.50 1.50 y"},
      {"{o.k} {o}", R"([1] {"k":[1]})"},
      {R"({"a": {a}} {} { } {1} {a)", R"({"a": x} {} { } {1} {a)"},
      {R"(\{a} \{{a}} \n\)", R"({a} {{a}} \n\)"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(filled(text, record), expected);
}

TEST(Template, FillsNullAsABlank) {
  EXPECT_EQ(filled("<{ab}{ab.c}>", R"({"ab": null})"), "<>");
}

TEST(Template, RefusesAFieldThatIsMissingOrAmbiguous) {
  for (const char* record : {"{}", R"({"AB": 1, "a_b": 2})"}) {
    EXPECT_THROW(filled("{ab}", record), RecordError) << record;
  }
}

TEST(Template, RefusesThePlacesOfOtherTemplateLanguages) {
  for (const char* place :
       {"{a[0]}", R"({a["k"]})", "{a!r}", "{a:.2f}", "{a:,}", "{a:%H:%M}", "{a.upper()}", "{a/b}",
        R"({{ a | join(", ") }})", "{{.b}}", "{$a}", "{{#each a}}", "{% if a %}", "{a|upper}",
        "{len(a)}", "{', '.join(a)}", "{0}"}) {
    EXPECT_THROW(filled(place, R"({"a": [1]})"), RecordError) << place;
    EXPECT_EQ(filled(std::string("\\") + place, "{}"), place);
  }
}

TEST(Template, LeavesObjectsTypesListsAndFormulasAlone) {
  for (const char* text : {"{a: string}", "{a?: 1}", "{yes|no}", "{{yes/no}}", "{f(x)}", "{2x}",
                           "{a:1,b:2}", "{a:'x'}", "{'a': 1}", "{a, b}", "{a+b}", "x{2,3}", "{...}",
                           "{a\n}", "{$gt: 5}", "{a = 1;}"}) {
    EXPECT_EQ(filled(text, R"({"a": 1})"), text);
  }
}

TEST(Template, FillsAColumnWithAnOddName) {
  EXPECT_EQ(filled("{Price (EUR)} {In/Out} {2024_total}",
                   R"json({"Price (EUR)": 1, "In/Out": 2, "2024_total": 3})json"),
            "1 2 3");
}

TEST(Template, NeverExpandsAValue) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string value;
    while (random() % 12 != 0) value += "{}a\\ "[random() % 5];
    EXPECT_EQ(filled("<{a}>", "{\"a\":" + json::quoted(value) + "}"), "<" + value + ">");
  }
}

TEST(LineFile, ReadsLinesOfAnyLength) {
  const testing::ScratchFolder folder;
  LineFile file(folder.path() / "lines");
  std::mt19937 random(1);
  std::vector<std::string> written;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    file.append(written.emplace_back(random() % (1U << (random() % 19)), letter));
  }
  std::vector<std::string> read;
  file.for_each_line([&](const LineFile::Line& line) {
    EXPECT_EQ(file.read(line.offset, line.text.size()), read.emplace_back(line.text));
  });
  EXPECT_EQ(read, written);
}

void run_to_the_end(const std::filesystem::path& path) {
  const std::string ids[] = {"1", "2", "3"};
  Results results(path, {.model = "m"});
  for (const std::string& id : ids) ASSERT_TRUE(results.expect(id, Digest().add(id)));
  results.resume(nullptr);
  for (const std::string& id : ids) {
    if (!results.take(id, Digest().add(id))) continue;
    const std::string result = R"({"id":)" + id + R"(,"outcome":"valid","value":"é","attempts":1})";
    results.write(results.stamp(id, result), "valid");
  }
  EXPECT_EQ(results.tally().count("valid"), 3);
}

TEST(Results, ResumeAfterACutAtAnyByte) {
  const testing::ScratchFolder folder;
  const auto path = folder.path() / "out";
  run_to_the_end(path);
  const std::string whole = files::Input(path).read_text(json::max_bytes);
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    const std::string left = whole.substr(0, cut);
    run_to_the_end(folder.write("out", left));
    const std::string resumed = files::Input(path).read_text(json::max_bytes);
    EXPECT_EQ(resumed.size(), whole.size()) << cut;
    EXPECT_TRUE(resumed.starts_with(left.substr(0, left.rfind('\n') + 1))) << cut;
  }
}

}  // namespace
}  // namespace holdform::batch
