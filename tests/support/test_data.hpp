#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace holdform::testing {

/// The folder of third-party test data, which is no part of the project.
inline std::filesystem::path test_data() {
  const char* const folder = std::getenv("HOLDFORM_TEST_DATA");
  return folder != nullptr ? folder : HOLDFORM_SOURCE_DIR "/../shared/data";
}

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace holdform::testing

/// Skips the test where the data is absent, except in CI, where that is a failure.
#define REQUIRE_TEST_DATA()                                                 \
  if (!std::filesystem::exists(holdform::testing::test_data())) {           \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs HOLDFORM_TEST_DATA"; \
    GTEST_SKIP() << "set HOLDFORM_TEST_DATA to run this test";              \
  }
