#include "cli/review_file.hpp"

#include <array>

#include "cli/protection.hpp"
#include "files/output.hpp"

namespace holdform::cli {

Option ReviewFile::option() {
  return {"--html", "FILE", "Write a page to review the values beside their source", &path_};
}

void ReviewFile::keep_off(std::span<const std::filesystem::path> files) const {
  require_separate(std::array<std::filesystem::path, 1>{path_}, files);
}

void ReviewFile::require_writable() const {
  if (!is_wanted()) return;
  require_fit_for_page(path_);
  // Opening a pipe twice would end its reader.
  if (std::error_code absent; !std::filesystem::is_other(path_, absent)) {
    const files::OutputFile trial(path_);
  }
}

void ReviewFile::write(const review::Page& page) const {
  files::OutputFile file(path_);
  file.write(page.render());
  file.commit();
}

}  // namespace holdform::cli
