#include "files/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <random>
#include <system_error>
#include <utility>

#include "files/input.hpp"

namespace holdform::files {

namespace fs = std::filesystem;

namespace {

std::atomic<OutputFile*> newest_output = nullptr;
std::mutex output_list_mutex;  // Among writers only: a signal handler cannot take it.

/// Flushes, so that a full disk shows before any other output of the run is committed.
bool put(std::string_view text, std::FILE* file) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

bool is_same_file(const fs::path& left, const fs::path& right) {
  std::error_code absent;
  return fs::equivalent(left, right, absent);
}

}  // namespace

fs::path with_links_followed(const fs::path& path) {
  constexpr int most_links = 40;
  std::error_code fault;
  fs::path target = fs::weakly_canonical(path, fault);
  for (int links = 0; !fault && fs::is_symlink(target); ++links) {
    if (links == most_links) throw FileError(path, "cannot write: its links form a loop");
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), fault);
  }
  if (fault) throw FileError(path, "cannot write: " + fault.message());
  return target;
}

FileSet::FileSet(std::span<const fs::path> paths) {
  for (const fs::path& path : paths) {
    struct stat file {};
    if ((path == "-" ? ::fstat(STDIN_FILENO, &file) : ::stat(path.c_str(), &file)) == 0) {
      inodes_.emplace(file.st_dev, file.st_ino);
    }
  }
}

bool FileSet::contains(const fs::path& path) const {
  struct stat file {};
  return ::stat(path.c_str(), &file) == 0 && inodes_.contains({file.st_dev, file.st_ino});
}

void write_standard_output(std::string_view text) {
  if (!put(text, stdout)) throw files::system_error("<stdout>", "cannot write");
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code absent;
  const fs::file_status status = fs::status(path_, absent);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_.reset(std::fopen(path_.c_str(), "w"));
  } else if (path_ == "-" || is_same_file(path_, "/dev/stdout")) {
    throw FileError(path_, "standard output takes the report; name another file");
  } else if (is_same_file(path_, "/dev/stderr")) {
    // Replacing it would lose what it holds, and every message of this run.
    target_ = path_;
    file_.reset(::fdopen(::dup(STDERR_FILENO), "w"));
  } else if (!fs::exists(status) || ::access(path_.c_str(), W_OK) == 0) {
    open_draft(status);
  }
  if (!file_) throw files::system_error(path_, "cannot write");
  const std::lock_guard lock(output_list_mutex);
  older_ = newest_output.load();
  newest_output = this;
}

void OutputFile::open_draft(fs::file_status target) {
  target_ = with_links_followed(path_);
  draft_ = target_.parent_path() / (".holdform-" + std::to_string(std::random_device()()) + ".tmp");
  // A file that its owner made private stays private.
  const auto mode = fs::exists(target) ? mode_t(target.permissions()) : mode_t{0666};
  const int descriptor = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return;
  // The umask is for new files, but the group's rights must not pass to another group.
  struct stat old {};
  if (::stat(target_.c_str(), &old) == 0 && ::fchown(descriptor, uid_t(-1), old.st_gid) == 0) {
    ::fchmod(descriptor, mode);
  }
  file_.reset(::fdopen(descriptor, "w"));
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
  const std::lock_guard lock(output_list_mutex);
  std::atomic<OutputFile*>* link = &newest_output;
  while (*link != this) link = &link->load()->older_;
  *link = older_.load();
}

void OutputFile::remove_drafts() noexcept {
  for (const OutputFile* output = newest_output; output != nullptr; output = output->older_) {
    if (!output->draft_.empty()) ::unlink(output->draft_.c_str());
  }
}

void OutputFile::protect(const FileSet& inputs) const {
  if (inputs.contains(target_)) {
    throw FileError(path_, "is also an input; name another file for the output");
  }
}

void OutputFile::write(std::string_view text) {
  if (!put(text, file_.get())) throw files::system_error(path_, "cannot write");
}

void OutputFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) throw files::system_error(path_, "cannot write");
}

void OutputFile::commit() {
  close();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) {
    throw files::system_error(path_, "cannot write");
  }
  draft_.clear();
}

}  // namespace holdform::files
