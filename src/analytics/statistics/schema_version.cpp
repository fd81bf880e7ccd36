#include "statistics/schema_version.hpp"

#include <cstdint>

#include "statistics/random.hpp"

namespace holdform::statistics {

namespace {

std::uint64_t content_fingerprint(json::Value value) {
  std::uint64_t sum = std::uint64_t(value.type()) * 2 + (value.is_true() ? 1 : 0);
  for (const json::Value item : value.items()) {
    sum = fingerprint(",", sum) ^ content_fingerprint(item);
  }
  for (const json::Member member : value.members()) {
    sum += fingerprint(member.name(), content_fingerprint(member.value));
  }
  return fingerprint(value.is_number() ? value.digits() : value.string(), sum);
}

}  // namespace

std::string mark_of(json::Value schema) {
  std::string mark(8, '0');
  std::uint64_t bits = content_fingerprint(schema);
  for (char& digit : mark) {
    digit = "0123456789abcdef"[bits % 16];
    bits /= 16;
  }
  return mark;
}

}  // namespace holdform::statistics
