#include "provider/wire_formats/bedrock/frame_reader.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "support/event_frames.hpp"

namespace holdform::provider {
namespace {

using FrameEvents = std::vector<std::pair<std::string, std::string>>;

const FrameEvents only_damage{{"", ""}};

FrameEvents events_of_frames(std::string_view bytes, std::size_t piece_size = std::string::npos) {
  FrameReader reader;
  FrameEvents events;
  while (!bytes.empty()) {
    std::string_view piece = bytes.substr(0, piece_size);
    bytes.remove_prefix(piece.size());
    while (const auto event = reader.next(piece)) events.emplace_back(event->name, event->data);
    EXPECT_TRUE(piece.empty());
  }
  EXPECT_FALSE(reader.finish());
  return events;
}

/// Frames with any bytes as their payloads, and headers of every type around those that count.
struct RandomFrames {
  explicit RandomFrames(unsigned seed) : random(seed) {
    for (auto left = 1 + random() % 4; left > 0; --left) {
      const auto& [type, payload] =
          events.emplace_back("event" + any_bytes(random() % 5), any_bytes(1 + random() % 60));
      std::string headers = other_header();
      headers += testing::string_header(":event-type", type) + other_header();
      bytes += testing::frame(headers + testing::string_header(":message-type", "event"), payload);
      ends.push_back(bytes.size());
    }
  }

  std::string any_bytes(std::size_t count) {
    std::string made;
    while (made.size() < count) made += char(random());
    return made;
  }

  std::string other_header() {
    constexpr std::size_t sizes[] = {0, 0, 1, 2, 4, 8, 3, 5, 8, 16};
    const std::size_t type = random() % std::size(sizes);
    const std::string count =
        type == 6 || type == 7 ? testing::big_endian_bytes(sizes[type], 2) : "";
    return std::string("\1x") + char(type) + count + any_bytes(sizes[type]);
  }

  /// The events of the frames that lie within the first `size` bytes.
  [[nodiscard]] FrameEvents before(std::size_t size) const {
    return {events.begin(), events.begin() + (std::ranges::upper_bound(ends, size) - ends.begin())};
  }

  std::mt19937 random;
  std::string bytes;
  FrameEvents events;
  std::vector<std::size_t> ends;
};

TEST(Frames, TheChecksumIsCrc32) {
  EXPECT_EQ(frame_checksum("123456789"), 0xCBF43926);
  EXPECT_EQ(frame_checksum(""), 0U);
}

TEST(Frames, GiveTheirEventsWhereverTheyAreSplit) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const RandomFrames made(seed);
    for (const std::size_t size : {1U, 2U, 11U, 12U, 13U, 14 + seed, 100'000U}) {
      ASSERT_EQ(events_of_frames(made.bytes, size), made.events) << seed << " " << size;
    }
  }
}

TEST(Frames, ThatAreCutGiveOnlyTheWholeOnes) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const RandomFrames made(seed);
    for (std::size_t at = 0; at < made.bytes.size(); ++at) {
      ASSERT_EQ(events_of_frames(made.bytes.substr(0, at)), made.before(at)) << seed << " " << at;
    }
  }
}

TEST(Frames, EndAtAnyChangedByte) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    RandomFrames made(seed);
    for (std::size_t at = 0; at < made.bytes.size(); ++at) {
      std::string changed = made.bytes;
      changed[at] = char(changed[at] ^ char(1 + made.random() % 255));
      FrameEvents expected = made.before(at);
      const bool opens_as_text = static_cast<unsigned char>(changed[0]) >= '\t';
      if (!opens_as_text) expected.push_back(only_damage[0]);
      ASSERT_EQ(events_of_frames(changed, 7), expected) << seed << " " << at;
    }
  }
}

TEST(Frames, WithImpossibleLengthsAreNotWaitedFor) {
  using testing::frame_prelude;
  constexpr std::size_t payload = FrameReader::most_payload_bytes;
  constexpr std::size_t headers = FrameReader::most_header_bytes;
  EXPECT_EQ(events_of_frames(frame_prelude(16 + headers + payload, headers)), FrameEvents());
  for (const std::string& prelude :
       {frame_prelude(0, 0), frame_prelude(15, 0), frame_prelude(20, 5),
        frame_prelude(17 + payload, 0), frame_prelude(17 + headers, headers + 1),
        frame_prelude(16, 0xFFFFFFFF)}) {
    EXPECT_EQ(events_of_frames(prelude), only_damage);
  }
}

TEST(Frames, WithHeadersThatOverrunOrHaveNoTypeAreDamaged) {
  const std::string header = testing::string_header(":event-type", "metadata");
  for (std::size_t size = 1; size < header.size(); ++size) {
    EXPECT_EQ(events_of_frames(testing::frame(header.substr(0, size), "{}")), only_damage) << size;
  }
  EXPECT_EQ(events_of_frames(testing::frame("\1x\12", "{}")), only_damage);
}

TEST(Frames, OfEveryKindOfErrorBecomeOneKindOfEvent) {
  using testing::string_header;
  const FrameEvents expected{{"error", R"({"type":"throttlingException","message":"Wait."})"}};
  const std::string exception = string_header(":message-type", "exception") +
                                string_header(":exception-type", "throttlingException");
  const std::string error = string_header(":error-message", "Wait.") +
                            string_header(":error-code", "throttlingException") +
                            string_header(":message-type", "error");
  for (const std::string& bytes :
       {testing::frame(exception, R"({"message":"Wait."})"),
        testing::frame(exception, R"({"Message":"Wait."})"), testing::frame(exception, "Wait."),
        testing::frame(error, ""),
        testing::event_frame("throttlingException", R"({"message":"Wait."})")}) {
    EXPECT_EQ(events_of_frames(bytes), expected);
  }
}

TEST(Frames, AreNotSoughtInText) {
  FrameReader reader;
  for (std::string_view piece : {"", "\n{", R"("message":"No."})"})
    EXPECT_FALSE(reader.next(piece));
  EXPECT_EQ(reader.stray_text(), "\n{\"message\":\"No.\"}");
}

}  // namespace
}  // namespace holdform::provider
