#pragma once

#include <filesystem>

#include "holdform/source.hpp"

namespace holdform::files {

/// "-" is standard input. Throws FileError for a file that cannot serve as a source.
[[nodiscard]] Source read_source(const std::filesystem::path& path);

}  // namespace holdform::files
