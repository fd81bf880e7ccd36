// JSON that stands inside a string, however often it was encoded: "[1]", "\"[1]\"" or "['a',]".
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "recover/deviation.hpp"
#include "recover/reader.hpp"

namespace holdform::recover {

/// Reuses its memory. A value and its deviations live until the next call.
class EncodedValueReader {
 public:
  /// The one value that is all of `content`. It may be a string again.
  [[nodiscard]] std::optional<json::Value> read_once(std::string_view content);
  /// The same, read again until it is no string.
  [[nodiscard]] std::optional<json::Value> read(std::string_view content);

  /// Their spans mean nothing in the response.
  [[nodiscard]] std::span<const Deviation> deviations() const { return deviations_; }

 private:
  [[nodiscard]] std::optional<json::Value> read_into(json::Document& document,
                                                     std::string_view content);

  Reader reader_;
  std::array<json::Document, 2> documents_;
  std::vector<Deviation> deviations_;
};

}  // namespace holdform::recover
