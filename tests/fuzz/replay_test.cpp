#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "support/test_data.hpp"

namespace holdform::fuzz {
namespace {

TEST(Fuzz, EverySeedAndEveryPastFindKeepsThePromises) {
  for (const Target& target : targets) {
    const auto folder = std::filesystem::path(HOLDFORM_SOURCE_DIR) / "tests/fuzz/corpus";
    for (const auto& file : std::filesystem::directory_iterator(folder / target.name)) {
      EXPECT_NO_THROW(target.run(testing::read_file(file.path()))) << file.path();
    }
  }
}

}  // namespace
}  // namespace holdform::fuzz
