#include "text/edit_distance.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace holdform::text {
namespace {

std::size_t edits_by_trying_all(std::string_view left, std::string_view right) {
  if (left.empty() || right.empty()) return left.size() + right.size();
  return std::min(
      {edits_by_trying_all(left.substr(1), right) + 1,
       edits_by_trying_all(left, right.substr(1)) + 1,
       edits_by_trying_all(left.substr(1), right.substr(1)) + std::size_t(left[0] != right[0])});
}

TEST(EditDistance, IsExactUpToItsLimit) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto word = [&] {
    std::string letters(random() % 7, 'a');
    for (char& letter : letters) letter = char('a' + random() % 3);
    return letters;
  };
  for (int round = 0; round < 1000; ++round) {
    const std::string left = word();
    const std::string right = word();
    const std::size_t most = random() % 6;
    ASSERT_EQ(std::min(edit_distance<char>(left, right, most), most + 1),
              std::min(edits_by_trying_all(left, right), most + 1))
        << left << " " << right;
  }
}

}  // namespace
}  // namespace holdform::text
