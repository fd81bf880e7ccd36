// Each target takes any bytes, and throws Broken if holdform fails a promise on them.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace holdform::fuzz {

class Broken : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void require(bool holds, const char* promise) {
  if (!holds) throw Broken(promise);
}

/// The first line, and the rest.
inline std::pair<std::string_view, std::string_view> split_first_line(std::string_view input) {
  const std::size_t end = input.find('\n');
  if (end == std::string_view::npos) return {input, {}};
  return {input.substr(0, end), input.substr(end + 1)};
}

/// JSON text.
void fuzz_tokenizer(std::string_view input);
/// A byte that picks a schema, a byte that picks options, and a response.
void fuzz_recovery(std::string_view input);
/// A schema on the first line, and then a response.
void fuzz_schemas(std::string_view input);
/// A pattern on the first line, and then a subject.
void fuzz_patterns(std::string_view input);
/// A rule on the first line, and then the JSON of `self`.
void fuzz_rules(std::string_view input);
/// The bytes of a log file.
void fuzz_logs(std::string_view input);
/// A byte that picks a dialect and a depth, a schema on the first line, and then a value.
void fuzz_compile(std::string_view input);
/// A schema on the first line, and then a text, which also steers a walk through the masks.
void fuzz_matcher(std::string_view input);
/// A string on the first line, and then a source.
void fuzz_evidence(std::string_view input);
/// The bytes of a provider's stream, or the names and payloads of binary frames on a line each.
void fuzz_streams(std::string_view input);

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

inline constexpr auto targets = std::to_array<Target>({
    {"tokenizer", fuzz_tokenizer},
    {"recovery", fuzz_recovery},
    {"schemas", fuzz_schemas},
    {"patterns", fuzz_patterns},
    {"rules", fuzz_rules},
    {"logs", fuzz_logs},
    {"compile", fuzz_compile},
    {"matcher", fuzz_matcher},
    {"evidence", fuzz_evidence},
    {"streams", fuzz_streams},
});

}  // namespace holdform::fuzz
