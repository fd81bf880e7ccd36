#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "json/cursor.hpp"

namespace holdform::provider {

/// Builds the body of a plain reply from the events of one wire format's stream. StreamDecoder
/// drives it, and stream.hpp says what each public member means.
class ReplyBuilder {
 public:
  virtual ~ReplyBuilder() = default;

  /// False if the event shows that an earlier one was lost.
  [[nodiscard]] virtual bool add(std::string_view type, const json::Cursor& event) = 0;
  /// Called for "[DONE]". Most formats ignore it: gateways add it even to a stream that broke off.
  virtual void mark_done() {}
  [[nodiscard]] virtual bool is_whole() const = 0;
  [[nodiscard]] virtual std::string body() const = 0;

  std::string text;
  std::string reasoning;
  std::string tool;
  std::string arguments;
  bool has_signed_reasoning = false;
  bool is_over = false;
};

template <typename Builder>
[[nodiscard]] std::unique_ptr<ReplyBuilder> make_builder() {
  return std::make_unique<Builder>();
}

/// An index that is left out is 0.
[[nodiscard]] inline std::int64_t index_of(const json::Cursor& index) {
  return index->to_integer().value_or(0);
}

}  // namespace holdform::provider
