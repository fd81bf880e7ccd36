// Generated documents, read part by part by simulated models. The merged value must be the truth.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "judge/parts/reading.hpp"
#include "text/wording.hpp"

namespace holdform::parts {
namespace {

enum class Reader : std::uint8_t { perfect, fills_cut_rows, misses_shared_rows, shuffles };

/// What is extracted from a row.
enum class Form : std::uint8_t { name, fields, fields_backwards, tuple, with_heading, in_sections };

struct Text {
  std::string json;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool is_in(const Part& part) const {
    return part.begin <= begin && end <= part.end;
  }
  [[nodiscard]] std::string in(const Part& part) const { return is_in(part) ? json : "null"; }
};

struct Row {
  Text name, count, price;
};

struct Section {
  Text title;
  std::vector<Row> rows;
};

class Document {
 public:
  explicit Document(std::mt19937& random) : form(Form(random() % 6)) {
    const std::vector<std::string> names{"Green tea",  "Bolt", "Hex nut",
                                         "Café crème", "우유", "Rope"};
    const std::size_t layout = random() % 4;
    const std::string gap = std::vector<std::string>{"  ", " | ", "\n  ", "\r\n"}[layout];
    const std::string row_end =
        layout == 3 ? "\r\n\r\n" : (layout == 0 && random() % 3 == 0 ? "; " : "\n");
    const std::size_t repeats = std::vector<std::size_t>{0, 2, 5, 9}[random() % 4];
    const std::size_t rows_a_page = 5 + random() % 30;
    std::string name, count, price;
    for (std::size_t index = 0, rows = 10 + random() % 60; index < rows; ++index) {
      if (index % rows_a_page == 0) {
        text += (index > 0 ? "\fPage " : "Page ") + std::to_string(1 + index / rows_a_page);
        headings.push_back(add(", prices in ", "EUR", "\nName Count Price\n", "\""));
      }
      if (index == 0 || (form == Form::in_sections && random() % 12 == 0)) {
        sections.push_back({add("", "Shelf S" + std::to_string(index), "\n", "\"")});
      }
      if (index == 0 || random() % 10 >= repeats) {
        name = names[random() % names.size()];
        count = std::to_string(1 + random() % 4);
        price = std::to_string(10 + random() % 20) + ".25";
      }
      sections.back().rows.push_back(
          {add("", name, gap, "\""), add("", count, gap), add("", price, row_end)});
    }
  }

  [[nodiscard]] std::string item(const Row& row, const Part& part) const {
    const std::string name = R"("name":)" + row.name.in(part);
    const std::string count = R"("count":)" + row.count.in(part);
    const std::string price = R"("price":)" + row.price.in(part);
    if (form == Form::name) return row.name.in(part);
    if (form == Form::fields_backwards) return "{" + price + "," + name + "," + count + "}";
    if (form == Form::tuple) {
      return "[" + row.name.in(part) + "," + row.count.in(part) + "," + row.price.in(part) + "]";
    }
    return "{" + name + "," + count + "," + price +
           (form == Form::with_heading ? R"(,"currency":"EUR"})" : "}");
  }

  /// Whether every part can give what the form takes from a heading.
  [[nodiscard]] bool suits(const std::vector<Part>& parts) const {
    return form != Form::with_heading || std::ranges::all_of(parts, [&](const Part& part) {
             return std::ranges::any_of(headings, [&](auto& each) { return each.is_in(part); });
           });
  }

  [[nodiscard]] bool stands_once(const Row& row) const {
    std::size_t equals = 0;
    for (const Section& section : sections) {
      equals += std::ranges::count_if(section.rows, [&](const Row& other) {
        return other.name.json == row.name.json &&
               (form == Form::name || other.price.json == row.price.json);
      });
    }
    return equals == 1;
  }

  Form form;
  std::string text;
  std::vector<Text> headings;
  std::vector<Section> sections;

 private:
  Text add(const std::string& before, const std::string& value, const std::string& after,
           const std::string& quote = "") {
    const std::size_t begin = text.size() + before.size();
    text += before + value + after;
    return {quote + value + quote, begin, begin + value.size()};
  }
};

struct Reading {
  const Document& document;
  Reader reader;
  std::mt19937& random;

  /// `before` is the part before `part`, if there is one.
  [[nodiscard]] bool reports(const Row& row, const Part& part, const Part* before) const {
    // Out of order, nothing would show which of several equal names was left out.
    if (document.form == Form::name && reader == Reader::shuffles) return row.name.is_in(part);
    if (!row.name.is_in(part) || !row.price.is_in(part)) {
      return reader == Reader::fills_cut_rows &&
             (row.name.is_in(part) || (document.form != Form::name && row.price.is_in(part)));
    }
    return reader != Reader::misses_shared_rows || before == nullptr || !row.price.is_in(*before) ||
           !document.stands_once(row) || random() % 2 == 0;
  }

  [[nodiscard]] std::string list(std::vector<std::string> items) const {
    if (reader == Reader::shuffles) std::ranges::shuffle(items, random);
    return "[" + text::listing(items) + "]";
  }

  [[nodiscard]] std::string answer(const Part& part, const Part* before) const {
    std::vector<std::string> sections;
    for (const Section& section : document.sections) {
      std::vector<std::string> items;
      for (const Row& row : section.rows) {
        if (reports(row, part, before)) items.push_back(document.item(row, part));
      }
      if (document.form != Form::in_sections) return list(items);
      if (items.empty() && !section.title.is_in(part)) continue;
      sections.push_back(R"({"title":)" + section.title.in(part) + R"(,"rows":)" + list(items) +
                         "}");
    }
    return "[" + text::listing(sections) + "]";
  }
};

Schema schema_for(Form form) {
  const std::string row =
      R"({"type":["object","string","array"],"required":["name","count","price"],
    "prefixItems":[{},{},{}],"properties":{"name":{"type":"string"},"count":{"type":"integer"},
    "price":{"type":"number"}}})";
  const auto list_of = [](const std::string& item) {
    return R"({"type":"array","minItems":1,"items":)" + item + "}";
  };
  if (form != Form::in_sections) return Schema::parse(list_of(row));
  return Schema::parse(list_of(R"({"required":["title","rows"],"properties":{
    "title":{"type":"string"},"rows":)" +
                               list_of(row) + "}}"));
}

void expect_own_rows(const Verdict& verdict, const Document& document, const Source& source) {
  std::vector<std::size_t> found;
  for (const Evidence& each : verdict.evidence()) {
    const auto offset = std::size_t(each.text.data() - source.text().data());
    if (each.path.ends_with("name")) found.push_back(offset);
  }
  std::vector<std::size_t> expected;
  for (const Section& section : document.sections) {
    for (const Row& row : section.rows) expected.push_back(row.name.begin);
  }
  if (document.form != Form::name && document.form != Form::tuple) {
    EXPECT_TRUE(found == expected);
  }
}

void read_documents(Reader reader) {
  for (unsigned round = 0; round < 200; ++round) {
    SCOPED_TRACE("round " + std::to_string(round));
    std::mt19937 random(round);
    const Document document(random);
    const Source source(document.text);
    const std::vector<Part> parts = cut(source, 120 + random() % 500);
    if (!document.suits(parts)) continue;
    std::vector<std::string> answers;
    for (const Part& part : parts) {
      const Part* const before = answers.empty() ? nullptr : &part - 1;
      answers.push_back(Reading{document, reader, random}.answer(part, before));
    }
    const Verdict verdict = merge_answers(schema_for(document.form), source, parts, answers);
    const auto truth = json::Document::parse(Reading{document, Reader::perfect, random}.answer(
        {0, document.text.size(), source}, nullptr));
    EXPECT_TRUE(verdict.value() == truth.root()) << verdict.feedback();
    if (verdict.value()) expect_own_rows(verdict, document, source);
  }
}

TEST(Readers, APerfectOneGivesTheTruth) {
  read_documents(Reader::perfect);
}

TEST(Readers, OneThatReportsCutRowsGivesTheTruth) {
  read_documents(Reader::fills_cut_rows);
}

TEST(Readers, OneThatMissesRowsInTheOverlapGivesTheTruth) {
  read_documents(Reader::misses_shared_rows);
}

TEST(Readers, OneThatListsInAnotherOrderGivesTheTruth) {
  read_documents(Reader::shuffles);
}

}  // namespace
}  // namespace holdform::parts
