#include "files/source_file.hpp"

#include <stdexcept>

#include "files/input.hpp"

namespace holdform::files {

Source read_source(const std::filesystem::path& path) {
  Input input(path);
  try {
    return Source(input.read_text(max_source_bytes));
  } catch (const std::invalid_argument& error) {
    throw FileError(input.name(), error.what());
  }
}

}  // namespace holdform::files
