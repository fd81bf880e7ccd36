#include "files/source_file.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "files/encoding.hpp"
#include "files/input.hpp"
#include "holdform/json.hpp"

namespace holdform::files {
namespace {

void require_utf8_text(std::string_view content, std::string_view advice) {
  const auto place = [&](std::size_t offset) {
    const Position position = position_in(content, offset);
    return "line " + std::to_string(position.line) + ", column " + std::to_string(position.column);
  };
  const auto zeros = std::size_t(std::ranges::count(content, '\0'));
  const std::size_t good = well_formed_bytes(content);
  // Tools that take the text out of a PDF leave a stray NUL now and then.
  if (zeros > (good == content.size() ? content.size() / 100 : 0)) {
    throw std::invalid_argument("the source is binary, with a NUL byte at " +
                                place(content.find('\0')) +
                                "; export it as UTF-8 text or as a PDF");
  }
  if (good < content.size())
    throw std::invalid_argument("the source is not UTF-8 at " + place(good) + "; " +
                                std::string(advice));
}

}  // namespace

Source read_source(const std::filesystem::path& path, std::string_view encoding) {
  Input input(path);
  std::string content;
  input.append_to(content, max_source_bytes + byte_order_mark.size());
  // A terminal would wait for a second end of input.
  if (content.size() > max_source_bytes && kind_of(content))
    input.append_to(content, max_source_file_bytes);
  try {
    return Source(source_text(std::move(content), host_converter(), encoding_advice, encoding));
  } catch (const std::invalid_argument& error) {
    throw FileError(input.name(), error.what());
  }
}

std::string source_text(std::string content, const Converter& convert, std::string_view advice,
                        std::string_view encoding) {
  if (const std::optional<FileKind> kind = kind_of(content)) {
    if (content.size() > max_source_file_bytes)
      throw std::invalid_argument("the file is over 256 MiB; split it");
    return convert(*kind, content);
  }
  const bool is_whole = without_byte_order_mark(content).size() <= max_source_bytes;
  if (is_whole) content = decoded(std::move(content), encoding);
  if (content.size() > max_source_bytes)
    throw std::invalid_argument("the source is over 64 MiB; split it");
  require_utf8_text(content, advice);
  return content;
}

}  // namespace holdform::files
