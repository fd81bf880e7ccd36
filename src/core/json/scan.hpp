// Finding the end of a run of ordinary string content, sixteen bytes at a time. SSE2 and NEON
// belong to the base of x86-64 and Arm64, so no choice is left for run time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

namespace holdform::json {

inline constexpr std::size_t chunk_bytes = 16;

using Chunk = signed char __attribute__((vector_size(chunk_bytes)));

[[nodiscard]] inline Chunk load_chunk(const char* at) {
  Chunk chunk;
  std::memcpy(&chunk, at, chunk_bytes);
  return chunk;
}

/// The index of the first lane that a comparison set, or `chunk_bytes`.
[[nodiscard]] inline std::size_t first_lane(Chunk lanes) {
#if defined(__SSE2__)
  const auto mask = unsigned(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes)));
  return std::size_t(std::countr_zero(mask | 1U << chunk_bytes));
#elif defined(__ARM_NEON)
  const uint8x8_t nibbles = vshrn_n_u16(std::bit_cast<uint16x8_t>(lanes), 4);
  return std::size_t(std::countr_zero(std::bit_cast<std::uint64_t>(nibbles))) / 4;
#else
  std::size_t lane = 0;
  while (lane < chunk_bytes && lanes[lane] == 0) ++lane;
  return lane;
#endif
}

/// The index of the first `quote`, backslash, control character or non-ASCII byte.
[[nodiscard]] inline std::size_t first_special(Chunk chunk, char quote = '"') {
  // Bytes are signed here, so "below a space" takes in all that is not ASCII.
  return first_lane((chunk == static_cast<signed char>(quote)) | (chunk == '\\') | (chunk < ' '));
}

/// Sets the lanes at which the text stops being UTF-8. It looks at the three bytes before `at`,
/// which must be well formed so far.
[[nodiscard]] inline Chunk malformed_lanes(const char* at) {
  using Bytes = unsigned char __attribute__((vector_size(chunk_bytes)));
  const Chunk c = load_chunk(at);
  const auto bytes = [&](int back) { return std::bit_cast<Bytes>(load_chunk(at - back)); };
  const Bytes lead = bytes(1);
  const Chunk must_continue = (lead >= 0xC0) | (bytes(2) >= 0xE0) | (bytes(3) >= 0xF0);
  // As signed bytes, continuations run from -128 to -65, with 0x90 at -112 and 0xA0 at -96.
  const Chunk below_90 = c < -112;
  const Chunk below_a0 = c < -96;
  const Chunk overlong =
      ((bytes(0) & 0xFE) == 0xC0) | ((lead == 0xE0) & below_a0) | ((lead == 0xF0) & below_90);
  const Chunk no_scalar =
      ((lead == 0xED) & ~below_a0) | ((lead == 0xF4) & ~below_90) | (bytes(0) >= 0xF5);
  return (must_continue ^ (c < -64)) | overlong | no_scalar;
}

/// The first special byte in [at, end), or `end`. Reads nothing past `end`.
[[nodiscard]] inline const char* find_special(const char* at, const char* end, char quote = '"') {
  for (; std::size_t(end - at) >= chunk_bytes; at += chunk_bytes) {
    const std::size_t lane = first_special(load_chunk(at), quote);
    if (lane != chunk_bytes) return at + lane;
  }
  while (at != end && *at != quote && *at != '\\' && static_cast<signed char>(*at) >= ' ') ++at;
  return at;
}

/// The bytes of well-formed text in any script that open `text`, up to `quote`, a backslash or a
/// control character. For ASCII alone, `find_special` is quicker.
[[nodiscard]] std::size_t printable_length(std::string_view text, char quote = '"');

}  // namespace holdform::json
