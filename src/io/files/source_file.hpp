#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "files/file_kind.hpp"
#include "holdform/source.hpp"

namespace holdform::files {

/// For a file that is converted, such as a PDF, whose pictures may be far larger than its text.
inline constexpr std::size_t max_source_file_bytes = std::size_t{256} << 20;

/// "-" is standard input. Throws FileError for a file that cannot serve as a source.
[[nodiscard]] Source read_source(const std::filesystem::path& path, std::string_view encoding = {});

/// The text of a file with this content. Of a UTF-8 file, only the byte order mark is dropped, so
/// that offsets hold for the file. Throws std::invalid_argument, and what `convert` throws.
/// `advice` says how the caller can read a file that is not UTF-8.
[[nodiscard]] std::string source_text(std::string content, const Converter& convert,
                                      std::string_view advice, std::string_view encoding = {});

}  // namespace holdform::files
