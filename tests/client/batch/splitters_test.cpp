#include "batch/api/splitters.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.hpp"

namespace holdform::batch::api {

namespace {

/// A JSON string of what could be taken for structure.
std::string misleading_string(std::mt19937& random) {
  const std::vector<std::string> pieces = {"\"", "\\", "{", "}",  "[",
                                           "]",  " ",  ",", "\n", R"("inlinedResponses":[)"};
  std::string text;
  for (auto count = random() % 8; count > 0; --count) text += pieces[random() % pieces.size()];
  return json::quoted(text);
}

template <typename Splitter>
void feed_in_pieces(Splitter& splitter, std::string_view text, std::mt19937& random) {
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, 1 + random() % 9);
    splitter.feed(piece);
    text.remove_prefix(piece.size());
  }
}

TEST(BatchApiSplitters, InlineResultsComeOutWholeWhateverTheyHoldAndWhereverTheyAreCut) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> items(random() % 4);
    std::string list;
    for (std::string& item : items) {
      item = R"({"a": [)" + misleading_string(random) + R"(, {"inlinedResponses": [{}]}]})";
      list += (list.empty() ? "" : ",\n ") + item;
    }
    const std::string name = misleading_string(random);
    std::vector<std::string> taken;
    InlineSplitter splitter([&](std::string_view item) { taken.emplace_back(item); });
    feed_in_pieces(splitter,
                   R"({"name": )" + name + R"(, "inlinedResponses": {"inlinedResponses" : [ )" +
                       list + R"( ]}, "other": [{}]})",
                   random);

    ASSERT_EQ(taken, items) << seed;
    ASSERT_EQ(splitter.rest(), R"({"name":)" + name +
                                   R"(,"inlinedResponses":{"inlinedResponses":[]},"other":[{}]})");
  }
}

TEST(BatchApiSplitters, LinesComeOutWholeAndTheLastNeedsNoEnd) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> lines(random() % 5);
    std::string text;
    for (std::string& line : lines) {
      line = misleading_string(random);
      text += (random() % 2 == 0 ? "\n" : "\n\r\n") + line;
    }
    std::vector<std::string> taken;
    LineSplitter splitter([&](std::string_view line) { taken.emplace_back(line); });
    feed_in_pieces(splitter, text, random);
    splitter.finish();

    ASSERT_EQ(taken, lines) << seed;
  }
}

}  // namespace

}  // namespace holdform::batch::api
