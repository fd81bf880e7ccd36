#include "recover/encoded_value.hpp"

#include "json/builder.hpp"
#include "recover/text.hpp"

namespace holdform::recover {

std::optional<json::Value> EncodedValueReader::read_once(std::string_view content) {
  deviations_.clear();
  return read_into(documents_[0], content);
}

std::optional<json::Value> EncodedValueReader::read(std::string_view content) {
  // Quotes of several kinds can nest without growing, so the levels need a limit.
  constexpr std::size_t most_levels = 32;
  std::optional<json::Value> value = read_once(content);
  for (std::size_t level = 1; value && value->is_string(); ++level) {
    if (level == most_levels) return std::nullopt;
    value = read_into(documents_.at(level % 2), value->string());
  }
  // "True" is wrong for being a string, and needs no second finding.
  if (value && !value->is_container())
    std::erase_if(deviations_, [](const Deviation& one) { return one.is_recoverable(); });
  return value;
}

std::optional<json::Value> EncodedValueReader::read_into(json::Document& document,
                                                         std::string_view content) {
  json::Builder builder(document);
  const Reading reading = reader_.read(content, skip_space(content, 0), builder, deviations_);
  const bool is_all =
      reading.state == State::whole && skip_space(content, reading.end) == content.size();
  return is_all ? std::optional(document.root()) : std::nullopt;
}

}  // namespace holdform::recover
