#include "review/page.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "json/writer.hpp"

namespace holdform::review {
namespace {

/// What a browser would take for the content of that element.
json::Document data_in(const std::string& page, const std::string& id) {
  const std::string opening = "id=\"" + id + "\">";
  const std::size_t start = page.find(opening) + opening.size();
  return json::Document::parse(page.substr(start, page.find('<', start) - start));
}

std::string rows_of(std::string_view result) {
  Page page;
  page.add("name", json::Document::parse(result).root(), "");
  return json::to_string(data_in(page.render(), "data").root().at("/0/rows").value());
}

TEST(ReviewPage, NamesFieldsAsAProgramWouldAndKeepsEmptyLists) {
  EXPECT_EQ(rows_of(R"({"value": {"a/b": [{"~": 1.50}], "": []}})"),
            R"([{"field":"a/b[0].~","value":"1.50"},{"field":"[\"\"]","value":"[]"}])");
}

TEST(ReviewPage, GivesAPlaceOneRowForAllItsFaultsAndLeavesOutWhatWasRecovered) {
  EXPECT_EQ(rows_of(R"({"findings": [
              {"path": "", "category": "markdown_wrap", "recovered": true},
              {"path": "/a", "category": "item_count", "message": "1"},
              {"path": "/a", "category": "duplicate_item", "message": "2"}]})"),
            R"([{"field":"a","faults":[{"category":"item_count","message":"1"},)"
            R"({"category":"duplicate_item","message":"2"}]}])");
}

TEST(ReviewPage, NoTextCanEndTheElementThatHoldsIt) {
  const std::vector<std::string> pieces = {"</script>", "<!--", "\\", "\"",   "\r",
                                           "\x01",      "&lt;", "é",  "u003c"};
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string text;
    for (int count = 0; count < 8; ++count) text += pieces[random() % pieces.size()];
    Page page;
    page.add(text, json::Document::parse("{\"value\":" + json::quoted(text) + "}").root(), text);
    const std::string html = page.render();

    EXPECT_EQ(data_in(html, "source-0").root().string(), text);
    const json::Document results = data_in(html, "data");
    EXPECT_EQ(results.root().at("/0/name").value().string(), text);
    EXPECT_EQ(results.root().at("/0/rows/0/value").value().string(), text);
  }
}

}  // namespace
}  // namespace holdform::review
