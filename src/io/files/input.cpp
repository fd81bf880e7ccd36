#include "files/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace holdform::files {

namespace fs = std::filesystem;

Input::Input(const fs::path& path)
    : name_(path == "-" ? "<stdin>" : path.string()),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw system_error(name_, "cannot read");
}

Input::~Input() {
  ::close(descriptor_);
}

std::optional<std::size_t> Input::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::size_t(status.st_size);
}

std::size_t Input::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return std::size_t(count);
    if (errno != EINTR) throw system_error(name_, "cannot read");
  }
}

void Input::append_to(std::string& bytes, std::size_t limit) {
  std::array<char, 1 << 16> block;
  while (bytes.size() <= limit) {
    const std::size_t count = read(block);
    if (count == 0) break;
    bytes.append(block.data(), count);
  }
}

std::string Input::read_text(std::size_t limit) {
  std::string text;
  append_to(text, limit + byte_order_mark.size());
  text.erase(0, text.size() - without_byte_order_mark(text, name_).size());
  return text;
}

void require_readable(const fs::path& path) {
  if (path != "-" && ::access(path.c_str(), R_OK) != 0) throw system_error(path, "cannot read");
}

std::string_view without_byte_order_mark(std::string_view text, const std::string& file) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw FileError(file, "the text is UTF-16; save it as UTF-8");
  }
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::optional<fs::path> file_inside(const fs::path& folder, std::string_view relative) {
  if (relative.find('\0') != std::string_view::npos) return std::nullopt;
  const fs::path file = folder / relative;
  std::error_code unreachable;
  if (!fs::is_regular_file(file, unreachable)) return std::nullopt;
  const fs::path root = fs::canonical(folder);
  const fs::path real = fs::canonical(file);
  if (std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first != root.end()) {
    return std::nullopt;
  }
  return file;
}

FileError system_error(const fs::path& file, std::string_view action) {
  const std::string reason = std::generic_category().message(errno);
  return {file, std::string(action) + ": " + reason};
}

}  // namespace holdform::files
