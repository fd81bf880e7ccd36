#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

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

  [[nodiscard]] const files::Input& input() const { return input_; }
  [[nodiscard]] bool is_packed() const { return decompressor_ != nullptr; }
  [[nodiscard]] std::uint64_t bytes_consumed() const { return bytes_read_ - unread_.size(); }

 private:
  [[nodiscard]] std::size_t read_stored(std::span<char> buffer);
  void refill();

  files::Input input_;
  std::uint64_t bytes_read_ = 0;
  bool ended_ = false;
  std::vector<char> block_;
  std::string_view unread_;  // Of the block.
  std::unique_ptr<Decompressor> decompressor_;
};

}  // namespace holdform::records
