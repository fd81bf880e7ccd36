#include "batch/line_file.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "files/encoding.hpp"
#include "files/input.hpp"
#include "holdform/json.hpp"

namespace holdform::batch {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16;

struct stat status_of(int descriptor, const fs::path& path) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) throw files::system_error(path, "cannot read");
  return status;
}

/// An editor may add a byte order mark, and joining files brings it to any line.
LineFile::Line unmarked(LineFile::Line line) {
  if (line.text.starts_with(files::byte_order_mark)) {
    line.text.remove_prefix(files::byte_order_mark.size());
    line.offset += files::byte_order_mark.size();
  }
  return line;
}

}  // namespace

LineFile::LineFile(fs::path path)
    : path_(std::move(path)),
      new_(::access(path_.c_str(), F_OK) != 0),
      regular_(new_ || fs::is_regular_file(path_)),
      file_(std::fopen(path_.c_str(), regular_ ? "a+e" : "ae")) {
  if (!file_) throw files::system_error(path_, "cannot write");
}

std::uint64_t LineFile::size() const {
  return regular_ ? std::uint64_t(status_of(descriptor(), path_).st_size) : 0;
}

void LineFile::lock() {
  while (regular_ && ::flock(descriptor(), LOCK_EX) != 0) {
    if (errno != EINTR) throw files::system_error(path_, "cannot lock");
  }
}

bool LineFile::try_lock() {
  if (!regular_) return true;
  if (::flock(descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw files::system_error(path_, "cannot lock");
    return false;
  }
  struct stat named {};
  return ::stat(path_.c_str(), &named) == 0 &&
         named.st_ino == status_of(descriptor(), path_).st_ino;
}

void LineFile::unlock() {
  ::flock(descriptor(), LOCK_UN);
}

std::string LineFile::read(std::uint64_t offset, std::size_t count) const {
  std::string text(count, '\0');
  const ssize_t got = regular_ ? ::pread(descriptor(), text.data(), count, off_t(offset)) : 0;
  if (got < 0) throw files::system_error(path_, "cannot read");
  text.resize(std::size_t(got));
  return text;
}

void LineFile::for_each_line(const std::function<void(const Line&)>& take) const {
  std::string pending;
  std::uint64_t offset = 0;  // Of `pending`.
  std::size_t number = 0;
  while (true) {
    const std::size_t searched = pending.size();
    if (searched > json::max_bytes) throw FileError(path_, "a line is over 256 MiB");
    pending += read(offset + searched, block_bytes);
    if (pending.size() == searched) break;
    std::size_t begin = 0;
    for (std::size_t end = pending.find('\n', searched); end != std::string::npos;
         end = pending.find('\n', begin)) {
      take(unmarked(
          {std::string_view(pending).substr(begin, end - begin), ++number, offset + begin, true}));
      begin = end + 1;
    }
    pending.erase(0, begin);
    offset += begin;
  }
  if (!pending.empty()) take(unmarked({pending, ++number, offset, false}));
}

std::string LineFile::unended_line() const {
  const std::uint64_t end = size();
  for (std::uint64_t count = 1;; count *= 16) {
    count = std::min(count, end);
    std::string tail = read(end - count, count);
    const std::size_t line_end = tail.rfind('\n');
    if (line_end != std::string::npos) return tail.substr(line_end + 1);
    if (count == end) return tail;
  }
}

void LineFile::append(std::string line) {
  line += '\n';
  unsynced_ = regular_;
  for (std::size_t written = 0; written < line.size();) {
    const ssize_t count = ::write(descriptor(), line.data() + written, line.size() - written);
    if (count >= 0) {
      written += std::size_t(count);
    } else if (const int cause = errno; cause != EINTR) {
      if (regular_ && written > 0) truncate(size() - written);
      errno = cause;
      throw files::system_error(path_, "cannot write");
    }
  }
}

void LineFile::sync() {
  if (std::exchange(unsynced_, false) && ::fsync(descriptor()) != 0) {
    throw files::system_error(path_, "cannot write");
  }
}

void LineFile::truncate(std::uint64_t size) {
  if (::ftruncate(descriptor(), off_t(size)) != 0) throw files::system_error(path_, "cannot write");
}

void LineFile::keep_lines(const std::function<bool(const Line&)>& wanted) {
  const fs::path target = fs::canonical(path_);
  // The lock makes one name enough, and the next run clears what a kill left under it.
  const fs::path name = target.parent_path() / ("." + target.filename().string() + ".holdform-new");
  ::unlink(name.c_str());
  LineFile draft(name);
  try {
    fs::permissions(name, fs::status(target).permissions());
    draft.lock();
    for_each_line([&](const Line& line) {
      if (wanted(line)) draft.append(std::string(line.text));
    });
    if (::fsync(draft.descriptor()) != 0 || std::rename(name.c_str(), target.c_str()) != 0) {
      throw files::system_error(path_, "cannot write");
    }
  } catch (...) {
    ::unlink(name.c_str());
    throw;
  }
  file_ = std::move(draft.file_);
}

std::vector<std::string_view> parts_between_zeros(std::string_view line) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0;
       (begin = line.find_first_not_of('\0', begin)) != std::string_view::npos;) {
    begin += parts.emplace_back(line.substr(begin, line.find('\0', begin) - begin)).size();
  }
  return parts;
}

bool is_torn(std::string_view text, std::string_view opening) {
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  // Zeros, or the line ends of another system, may stand between whole lines.
  if (text.find_first_of(std::string_view("\0\r", 2)) != std::string_view::npos) return false;
  return opening.starts_with(text.substr(0, opening.size())) && json::Document().read(text);
}

}  // namespace holdform::batch
