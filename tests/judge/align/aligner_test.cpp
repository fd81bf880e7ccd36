#include "align/aligner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace holdform::align {
namespace {

using json::Document;
using json::Value;

std::vector<Pair> pairs_of(const std::string& left, const std::string& right,
                           Equality equality = {}) {
  const Document ours = Document::parse(left);
  const Document theirs = Document::parse(right);
  return Aligner(std::move(equality)).pair(items_of(ours.root()), items_of(theirs.root()));
}

std::size_t total_of(const std::vector<Pair>& pairs) {
  std::set<std::size_t> lefts;
  std::set<std::size_t> rights;
  std::size_t total = 0;
  for (const Pair& pair : pairs) {
    EXPECT_TRUE(lefts.insert(pair.left).second && rights.insert(pair.right).second);
    total += pair.score;
  }
  return total;
}

bool within_one(Value left, Value right) {
  return left.is_number() && right.is_number() &&
         std::abs(*left.to_double() - *right.to_double()) <= 1;
}

std::string list_of(const std::vector<std::string>& items) {
  std::string text = "[";
  for (const std::string& item : items) text += (text.size() > 1 ? "," : "") + item;
  return text + "]";
}

std::string random_list(std::mt19937& random, int depth) {
  const auto digit = [&] { return random() % 8 == 0 ? "null" : std::to_string(random() % 4); };
  std::vector<std::string> items(random() % (depth > 0 ? 6 : 4));
  for (std::string& item : items) {
    if (random() % 4 == 0) {
      item = digit();
    } else {
      item = R"({"a":)" + digit();
      item += R"(,"b":)" + digit();
      item += R"(,"c":)" + (depth > 0 ? random_list(random, depth - 1) : digit()) + "}";
    }
  }
  return list_of(items);
}

std::size_t brute_score(Value left, Value right, bool tolerant) {
  std::size_t best = 0;
  if (left.is_object() && right.is_object()) {
    for (const json::Member member : left.members())
      best += brute_score(member.value, right.find(member.name()).value_or(Value()), tolerant);
  } else if (left.is_array() && right.is_array()) {
    std::vector<std::vector<std::size_t>> scores;
    for (const Value ours : left.items()) {
      scores.emplace_back();
      for (const Value theirs : right.items())
        scores.back().push_back(brute_score(ours, theirs, tolerant));
      scores.back().resize(std::max(left.size(), right.size()));
    }
    std::vector<std::size_t> order(std::max(left.size(), right.size()));
    std::iota(order.begin(), order.end(), std::size_t{0});
    do {
      std::size_t total = 0;
      for (std::size_t i = 0; i < scores.size(); ++i) total += scores[i][order[i]];
      best = std::max(best, total);
    } while (std::next_permutation(order.begin(), order.end()));
  } else if (left.is_number()) {
    best = left == right || (tolerant && within_one(left, right)) ? 1 : 0;
  }
  return best;
}

TEST(Aligner, ReachesTheTotalThatTryingEveryPairingDoes) {
  std::mt19937 random(15);
  for (int round = 0; round < 2000; ++round) {
    const std::string left = random_list(random, round % 2);
    const std::string right = random_list(random, round % 2);
    const bool tolerant = round % 4 < 2;
    Equality equality;
    if (tolerant) equality.is_near = within_one;
    ASSERT_EQ(total_of(pairs_of(left, right, equality)),
              brute_score(Document::parse(left).root(), Document::parse(right).root(), tolerant))
        << left << right;
  }
}

TEST(Aligner, PairsRepeatedItemsOneToOneAndInOrder) {
  EXPECT_EQ(pairs_of(R"(["a","b","a","a"])", R"(["A","x","a"])"),
            (std::vector<Pair>{{0, 0, 1}, {2, 2, 1}}));
}

TEST(Aligner, KeepsTheOrderWhereContentDoesNotDecide) {
  EXPECT_EQ(pairs_of("[[0,1],[0,2],[0,3]]", "[[0,4],[0,5],[0,6]]"),
            (std::vector<Pair>{{0, 0, 1}, {1, 1, 1}, {2, 2, 1}}));
}

TEST(Aligner, TakesNullAndEmptyForAbsent) {
  const Document values = Document::parse(
      R"([{"a":[1,2],"b":null,"c":[]}, {"a":[2.0,1]}, {"a":[1,2,2]}, {"b":[1,2]}])");
  const std::vector<Value> items = items_of(values.root());
  Aligner aligner;
  EXPECT_TRUE(aligner.same(items[0], items[1]));
  EXPECT_FALSE(aligner.same(items[1], items[2]));
  EXPECT_FALSE(aligner.same(items[1], items[3]));
}

TEST(Aligner, FindsEveryPartnerInLongShuffledListsWithLinearWork) {
  constexpr std::size_t size = 10'000;
  const auto row = [](std::size_t id, const std::string& note) {
    return R"({"id":)" + std::to_string(id) + R"(,"kind":)" + std::to_string(id % 3) +
           R"(,"parts":[{"n":1,"note":")" + note + R"("},{"n":2}]})";
  };
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::shuffle(order.begin(), order.end(), std::mt19937(15));
  std::vector<std::string> left;
  std::vector<std::string> right;
  for (std::size_t i = 0; i < size; ++i) {
    left.push_back(row(i, "ours"));
    right.push_back(row(order[i], "theirs"));
  }
  std::size_t comparisons = 0;
  const std::vector<Pair> pairs =
      pairs_of(list_of(left), list_of(right), {.is_near = [&](Value, Value) {
                 ++comparisons;
                 return false;
               }});
  ASSERT_EQ(pairs.size(), size);
  for (const Pair& pair : pairs) ASSERT_EQ(order[pair.right], pair.left);
  EXPECT_LT(comparisons, 50 * size);
}

TEST(Aligner, ScoresALargeListOnceHoweverDeepItStands) {
  const auto nested = [](int sign) {
    std::vector<std::string> items;
    items.reserve(1000);
    for (int i = 0; i < 1000; ++i) items.push_back(std::to_string(sign * i));
    return Document::parse(std::string(100, '[') + list_of(items) + std::string(100, ']'));
  };
  const Document left = nested(1);
  const Document right = nested(-1);
  std::size_t comparisons = 0;
  Aligner aligner({.is_near = [&](Value, Value) { return ++comparisons == 0; }});
  for (std::string path; path.size() < 200; path += "/0")
    ASSERT_EQ(
        aligner.pair(items_of(*left.root().at(path)), items_of(*right.root().at(path))).size(), 1U);
  EXPECT_LT(comparisons, 20'000U);
}

TEST(Aligner, PairsLongListsOfLikeItemsInOrder) {
  std::vector<std::string> left;
  std::vector<std::string> right;
  for (int i = 1; i <= 5000; ++i) {
    left.push_back("[0," + std::to_string(i) + "]");
    right.push_back("[0,-" + std::to_string(i) + "]");
  }
  const std::vector<Pair> pairs = pairs_of(list_of(left), list_of(right));
  ASSERT_EQ(pairs.size(), left.size());
  for (const Pair& pair : pairs) ASSERT_EQ(pair.left, pair.right);
}

}  // namespace
}  // namespace holdform::align
