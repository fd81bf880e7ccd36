// Files that are not text. The engine tells them apart, and leaves reading them to a host with
// libraries for that, such as the Python package.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::files {

struct FileKind {
  /// As in the name of the extra, `holdform[pdf]`.
  std::string_view name;
  /// What a user of a program with no converter is told.
  std::string_view advice;
};

/// By the first bytes, whatever the file is called. Nothing for text, and for unknown kinds.
[[nodiscard]] std::optional<FileKind> kind_of(std::string_view content);

/// Gives the UTF-8 text of a whole file, or throws std::invalid_argument with what to do instead.
/// Any thread may call it.
using Converter = std::function<std::string(FileKind kind, std::string_view content)>;

/// The one of this process. It refuses every kind with its advice, until a host replaces it, which
/// must be before any file is read.
[[nodiscard]] Converter& host_converter();

}  // namespace holdform::files
