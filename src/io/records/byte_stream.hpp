#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/encoding.hpp"
#include "files/input.hpp"

namespace holdform::records {

class Decompressor;

/// The bytes of a file, unpacked if they are gzip or zstd. Every fault throws FileError.
class ByteStream {
 public:
  explicit ByteStream(const std::filesystem::path& path);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  ~ByteStream();

  /// Returns how many bytes it wrote: fewer than fit only at the end.
  [[nodiscard]] std::size_t fill(std::span<char> buffer);

  /// From now on, turns the text into UTF-8 if its mark or `encoding` says that it is not. `head`
  /// is all that was read so far, and will then be given again.
  void decode(std::string_view head, std::string_view encoding);

  [[nodiscard]] bool is_decoded() const { return decoder_ != nullptr; }
  [[nodiscard]] const files::Input& input() const { return input_; }
  [[nodiscard]] bool is_packed() const { return decompressor_ != nullptr; }
  [[nodiscard]] std::uint64_t bytes_consumed() const { return bytes_read_ - unread_.size(); }

 private:
  [[nodiscard]] std::size_t unpack(std::span<char> buffer);
  [[nodiscard]] std::size_t read_stored(std::span<char> buffer);
  void refill();

  files::Input input_;
  std::uint64_t bytes_read_ = 0;
  bool ended_ = false;
  std::vector<char> block_;
  std::string_view unread_;  // Of the block.
  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<files::Decoder> decoder_;
  std::string decoded_;  // Not yet given out.
  bool decoded_all_ = false;
};

}  // namespace holdform::records
