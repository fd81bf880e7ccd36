#include <cstddef>

#include "fuzz/targets.hpp"
#include "provider/stream.hpp"
#include "provider/wire_format.hpp"
#include "support/event_frames.hpp"

namespace holdform::fuzz {
namespace {

provider::Streamed decoded_in_pieces(const provider::WireFormat& format, std::string_view bytes,
                                     std::size_t size) {
  provider::StreamDecoder decoder(format);
  for (std::size_t at = 0; at < bytes.size(); at += size) decoder.feed(bytes.substr(at, size));
  return decoder.finish();
}

void check_stream(std::string_view bytes) {
  for (const provider::WireFormat* format : provider::wire_formats()) {
    const provider::Streamed whole = decoded_in_pieces(*format, bytes, bytes.size());
    const provider::Streamed split = decoded_in_pieces(*format, bytes, 1 + bytes.size() % 13);
    require(whole.ending == split.ending && whole.body == split.body,
            "a stream means the same wherever it is split");
    if (whole.ending != provider::Ending::complete) continue;
    json::Document document;
    const auto fault = document.read(whole.body);
    require(!fault || fault->is_limit(), "a complete stream gives JSON");
    if (!fault) (void)provider::decode(*format, {document.root(), whole.body});
  }
}

}  // namespace

void fuzz_streams(std::string_view input) {
  check_stream(input);
  // A mutation hardly ever keeps a checksum, so the input is also put into frames that have one.
  check_stream(testing::frame(std::string(input), "{}"));
  std::string frames;
  while (!input.empty()) {
    const auto [type, after_type] = split_first_line(input);
    const auto [payload, rest] = split_first_line(after_type);
    frames += testing::event_frame(type, payload);
    input = rest;
  }
  check_stream(frames);
}

}  // namespace holdform::fuzz
