#include "files/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "files/encoding.hpp"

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

std::string Input::read_text(std::size_t limit, std::string_view encoding) {
  std::size_t most_bytes = limit + byte_order_mark.size();
  std::string bytes;
  append_to(bytes, most_bytes);
  try {
    if (bytes.size() > most_bytes && Decoder::open(bytes, encoding)) {
      // No encoding takes more than four bytes for what is one in UTF-8.
      append_to(bytes, most_bytes *= 4);
    }
    return bytes.size() > most_bytes ? bytes : decoded(std::move(bytes), encoding);
  } catch (const std::invalid_argument& error) {
    throw FileError(name_, error.what());
  }
}

TemporaryCopy::TemporaryCopy(const std::string& name, std::string_view head,
                             const std::function<std::size_t(std::span<char>)>& read)
    : file_(std::tmpfile()) {
  const auto write = [&](std::string_view bytes) {
    if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0) {
      throw system_error(name, "cannot make a temporary copy");
    }
  };
  write(head);
  std::array<char, 1 << 16> block;
  while (const std::size_t count = read(block)) write({block.data(), count});
}

fs::path TemporaryCopy::rewound() const {
  ::lseek(::fileno(file_.get()), 0, SEEK_SET);
  return "/dev/fd/" + std::to_string(::fileno(file_.get()));
}

void require_readable(const fs::path& path) {
  if (path != "-" && ::access(path.c_str(), R_OK) != 0) throw system_error(path, "cannot read");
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
