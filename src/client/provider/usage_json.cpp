#include "provider/usage_json.hpp"

#include <algorithm>

namespace holdform::provider {

namespace {

struct UsageField {
  std::string_view name;
  std::uint64_t Usage::*count;
  bool is_always_written = false;
};

constexpr UsageField usage_fields[] = {{"input_tokens", &Usage::input_tokens, true},
                                       {"output_tokens", &Usage::output_tokens, true},
                                       {"cached_tokens", &Usage::cached_tokens},
                                       {"cache_write_tokens", &Usage::cache_write_tokens},
                                       {"reasoning_tokens", &Usage::reasoning_tokens}};

}  // namespace

Usage& Usage::operator+=(const Usage& other) {
  for (const UsageField& field : usage_fields) this->*field.count += other.*field.count;
  return *this;
}

void write_usage(json::Writer& out, const Usage& usage) {
  out.begin_object();
  for (const auto& [name, count, is_always_written] : usage_fields) {
    if (is_always_written || usage.*count > 0) out.key(name).integer(usage.*count);
  }
  out.end_object();
}

Usage read_usage(json::Value object) {
  Usage usage;
  for (const UsageField& field : usage_fields) {
    const auto count = object.find(field.name).value_or(json::Value()).to_integer();
    usage.*field.count = std::uint64_t(std::max<std::int64_t>(count.value_or(0), 0));
  }
  return usage;
}

}  // namespace holdform::provider
