#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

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

/// In the order of their names, so that every nth of them is always the same sample.
inline std::vector<std::filesystem::path> real_schema_files() {
  std::vector<std::filesystem::path> files;
  for (const auto& file : std::filesystem::directory_iterator(test_data() / "real-schemas")) {
    if (file.path().extension() == ".json") files.push_back(file.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace holdform::testing

/// Skips the test where the data is absent, except in CI, where that is a failure.
#define REQUIRE_TEST_DATA()                                                 \
  if (!std::filesystem::exists(holdform::testing::test_data())) {           \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs HOLDFORM_TEST_DATA"; \
    GTEST_SKIP() << "set HOLDFORM_TEST_DATA to run this test";              \
  }
