// A request to a model in this process. It is written as Chat Completions has it, so that the
// exchange treats this provider like any other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/schema.hpp"
#include "provider/request.hpp"

namespace holdform::gguf {

/// Why there is no answer.
class Failure : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    unusable_model,  // No other prompt would fare better.
    too_long,
    unavailable,  // Another model might answer this prompt.
    other,
  };

  Failure(Kind why, const std::string& message) : std::runtime_error(message), kind(why) {}

  Kind kind;
};

struct Turn {
  std::string role;
  std::string content;
};

/// docs/constrain/gguf.md explains each. The defaults of sampling are those of llama.cpp's server.
struct GenerationRequest {
  std::string path;
  std::vector<Turn> turns;
  bool masked = false;
  /// What the masks follow in place of the user's schema, as when any field may be null.
  std::optional<Schema> mask_schema;
  bool enforce_limits = false;
  bool stream = false;
  std::size_t max_tokens = provider::default_max_tokens;

  double temperature = 0.8;
  int top_k = 40;
  double top_p = 0.95;
  double min_p = 0.05;
  std::optional<std::uint32_t> seed;

  bool keys_in_schema_order = false;
  std::string chat_template;
  std::optional<int> threads;
  std::optional<int> gpu_layers;
};

/// Throws Failure.
[[nodiscard]] GenerationRequest read_generation_request(std::string_view url,
                                                        std::string_view body);

}  // namespace holdform::gguf
