#include "records/byte_stream.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <new>
#include <stdexcept>
#include <string>

namespace holdform::records {

class Decompressor {
 public:
  struct Step {
    std::size_t read = 0;
    std::size_t written = 0;
    std::string fault;
  };

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  [[nodiscard]] virtual Step run(std::string_view from, std::span<char> to) = 0;

  /// Whether a member has just ended, which is the only place where an archive may.
  bool between_members = false;
};

namespace {

Decompressor::Step corrupt(const char* detail) {
  return {.fault = std::string("the archive is corrupt: ") + detail};
}

class Gzip final : public Decompressor {
 public:
  Gzip() {
    constexpr int gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  Step run(std::string_view from, std::span<char> to) override {
    if (between_members) inflateReset(&stream_);
    stream_.next_in = reinterpret_cast<const Bytef*>(from.data());
    stream_.avail_in = uInt(from.size());
    stream_.next_out = reinterpret_cast<Bytef*>(to.data());
    stream_.avail_out = uInt(to.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    between_members = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      return corrupt(stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    return {from.size() - stream_.avail_in, to.size() - stream_.avail_out};
  }

 private:
  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() {
    if (context_ == nullptr) throw std::bad_alloc();
  }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  Step run(std::string_view from, std::span<char> to) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{to.data(), to.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_, &out, &in);
    between_members = status == 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      return {.fault =
                  "the archive needs over 128 MiB to unpack; pipe it in from zstd -dc --long=31"};
    }
    if (ZSTD_isError(status) != 0) return corrupt(ZSTD_getErrorName(status));
    return {in.pos, out.pos};
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

}  // namespace

ByteStream::ByteStream(const std::filesystem::path& path)
    : input_(path), block_(std::size_t{1} << 16) {
  refill();
  if (unread_.starts_with("\x1F\x8B")) decompressor_ = std::make_unique<Gzip>();
  // pzstd opens with a skippable frame.
  if (unread_.starts_with("\x28\xB5\x2F\xFD") || unread_.starts_with("\x50\x2A\x4D\x18")) {
    decompressor_ = std::make_unique<Zstd>();
  }
}

ByteStream::~ByteStream() = default;

void ByteStream::decode(std::string_view head, std::string_view encoding) {
  try {
    decoder_ = files::Decoder::open(head, encoding);
    if (decoder_) decoder_->append(decoded_, head, false);
  } catch (const std::invalid_argument& error) {
    throw FileError(input_.name(), error.what());
  }
}

std::size_t ByteStream::fill(std::span<char> buffer) {
  if (!decoder_) return unpack(buffer);
  try {
    while (decoded_.size() < buffer.size() && !decoded_all_) {
      std::array<char, 1 << 16> bytes;
      const std::size_t count = unpack(bytes);
      decoded_all_ = count < bytes.size();
      decoder_->append(decoded_, {bytes.data(), count}, decoded_all_);
    }
  } catch (const std::invalid_argument& error) {
    throw FileError(input_.name(), error.what());
  }
  const std::size_t filled = decoded_.copy(buffer.data(), buffer.size());
  decoded_.erase(0, filled);
  return filled;
}

std::size_t ByteStream::unpack(std::span<char> buffer) {
  std::size_t filled = 0;
  if (!decompressor_) {
    filled = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(filled);
    return filled + read_stored(buffer.subspan(filled));
  }
  while (filled < buffer.size()) {
    if (unread_.empty()) refill();
    if (unread_.empty() && decompressor_->between_members) break;
    const auto step = decompressor_->run(unread_, buffer.subspan(filled));
    if (!step.fault.empty()) throw FileError(input_.name(), step.fault);
    if (unread_.empty() && step.written == 0 && !decompressor_->between_members) {
      throw FileError(input_.name(), "the archive is cut short");
    }
    unread_.remove_prefix(step.read);
    filled += step.written;
  }
  return filled;
}

std::size_t ByteStream::read_stored(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size() && !ended_) {
    const std::size_t count = input_.read(buffer.subspan(filled));
    ended_ = count == 0;
    filled += count;
  }
  bytes_read_ += filled;
  return filled;
}

void ByteStream::refill() {
  unread_ = {block_.data(), read_stored(block_)};
}

}  // namespace holdform::records
