// Generated documents, read part by part by simulated models. The merged list must be the truth.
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

enum class Reader : std::uint8_t { perfect, fills_cut_rows, misses_shared_rows, reverses };

struct Row {
  std::string name;
  std::string count;
  std::string price;
  /// Where each of the three begins, and where the row ends.
  std::size_t name_at = 0, count_at = 0, price_at = 0, end = 0;

  [[nodiscard]] bool is_in(const Part& part) const {
    return part.begin <= name_at && end <= part.end;
  }

  /// With null for what `part` does not show.
  [[nodiscard]] std::string json(const Part& part, bool is_scalar) const {
    const auto seen = [&](std::size_t at, std::size_t size, const std::string& value) {
      return part.begin <= at && at + size <= part.end ? value : "null";
    };
    const std::string quoted = '"' + name + '"';
    if (is_scalar) return quoted;
    return R"({"name":)" + seen(name_at, name.size(), quoted) + R"(,"count":)" +
           seen(count_at, count.size(), count) + R"(,"price":)" +
           seen(price_at, price.size(), price) + "}";
  }
};

struct Document {
  explicit Document(std::mt19937& random) : is_scalar(random() % 5 == 0) {
    const std::vector<std::string> names{"Green tea",  "Bolt", "Hex nut",
                                         "Café crème", "우유", "Rope"};
    const std::size_t layout = random() % 4;
    const std::string gap = std::vector<std::string>{"  ", " | ", "\n  ", "\r\n"}[layout];
    const std::string row_end =
        layout == 3 ? "\r\n\r\n" : (layout == 0 && random() % 3 == 0 ? "; " : "\n");
    const std::size_t repeats = std::vector<std::size_t>{0, 2, 5, 9}[random() % 4];
    const std::size_t rows_a_page = 5 + random() % 30;
    for (std::size_t index = 0, count = 10 + random() % 60; index < count; ++index) {
      if (index % rows_a_page == 0) {
        text += (index > 0 ? "\f" : "") + std::string("Stock list, page ") +
                std::to_string(1 + index / rows_a_page) + "\nName Count Price\n";
      }
      Row row{names[random() % names.size()], std::to_string(1 + random() % 4),
              std::to_string(10 + random() % 20) + ".25"};
      if (index > 0 && random() % 10 < repeats) row = rows.back();
      row.name_at = text.size();
      row.count_at = (text += row.name + gap).size();
      row.price_at = (text += row.count + gap).size();
      row.end = (text += row.price).size();
      text += row_end;
      rows.push_back(row);
    }
  }

  bool is_scalar;
  std::string text;
  std::vector<Row> rows;
};

std::string answer_about(const Document& document, const std::vector<Part>& parts,
                         std::size_t index, Reader reader, std::mt19937& random) {
  const Part& part = parts[index];
  std::vector<std::string> items;
  for (const Row& row : document.rows) {
    const bool is_cut = !row.is_in(part) && row.name_at < part.end && part.begin < row.end;
    const std::string item = row.json(part, document.is_scalar);
    if (is_cut && reader == Reader::fills_cut_rows && !document.is_scalar &&
        item != R"({"name":null,"count":null,"price":null})") {
      items.push_back(item);
    }
    // Of equal rows, nothing shows which one a model has left out.
    const auto is_equal = [&](const Row& other) {
      return other.name == row.name && (document.is_scalar || other.price == row.price);
    };
    const bool is_missed = reader == Reader::misses_shared_rows && index > 0 &&
                           row.is_in(parts[index - 1]) && random() % 2 == 0 &&
                           std::ranges::count_if(document.rows, is_equal) == 1;
    if (row.is_in(part) && !is_missed) items.push_back(item);
  }
  if (reader == Reader::reverses) std::ranges::reverse(items);
  return "[" + text::listing(items) + "]";
}

/// Returns how many documents gave no value. No document may give a wrong one.
int read_documents(Reader reader, int rounds) {
  const Schema schema = Schema::parse(R"({"type":"array","items":{"type":["object","string"],
    "required":["name","count","price"],"properties":{"name":{"type":"string"},
    "count":{"type":"integer"},"price":{"type":"number"}}}})");
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::mt19937 random(round);
    const Document document(random);
    const Source source(document.text);
    const std::vector<Part> parts = cut(source, 120 + random() % 500);
    if (parts.size() == 1) continue;
    std::vector<std::string> answers;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      answers.push_back(answer_about(document, parts, index, reader, random));
    }
    const Verdict verdict = merge_answers(schema, source, parts, answers);
    if (getenv("ROUND") && atoi(getenv("ROUND")) == round) { for (size_t i=0;i<parts.size();++i) std::cout << "== " << parts[i].begin << " " << parts[i].end << "\n" << parts[i].source.text() << "\n" << answers[i] << "\n"; std::cout << verdict.value_text() << verdict.feedback() << "\n"; } //DBG
    if (!verdict.value()) {
      ++refused;
      std::cout << "round " << round << ": R" << (document.is_scalar?"s":"") << "\n"; //DBG
      continue;
    }
    const Part all{0, document.text.size(), source};
    const auto truth =
        json::Document::parse(answer_about(document, {all}, 0, Reader::perfect, random));
    EXPECT_TRUE(*verdict.value() == truth.root())
        << "round " << round << ": " << verdict.value()->size() << " of " << document.rows.size();
    if (reader != Reader::perfect || *verdict.value() != truth.root()) continue;
    for (const Evidence& found : verdict.evidence()) {
      if (!document.is_scalar && !found.path.ends_with("name")) continue;
      const Row& row = document.rows[std::stoul(found.path.substr(1))];
      EXPECT_EQ(found.text.data() - source.text().data(), row.name_at) << "round " << round;
    }
  }
  return refused;
}

TEST(Readers, APerfectOneGivesTheTruth) {
  EXPECT_EQ(read_documents(Reader::perfect, 300), 0);
}

TEST(Readers, OneThatReportsCutRowsGivesTheTruth) {
  EXPECT_EQ(read_documents(Reader::fills_cut_rows, 300), 0);
}

TEST(Readers, OneThatMissesRowsInTheOverlapGivesTheTruth) {
  EXPECT_EQ(read_documents(Reader::misses_shared_rows, 300), 0);
}

TEST(Readers, OneThatListsBackwardsGivesTheTruth) {
  EXPECT_EQ(read_documents(Reader::reverses, 300), 0);
}

}  // namespace
}  // namespace holdform::parts
