// All that the provider needs of a language model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gguf/generation_request.hpp"

namespace holdform::gguf {

using Token = std::uint32_t;

/// A token such as <|im_end|>, which a chat template may write and a message may not.
struct Control {
  Token token = 0;
  std::string spelling;
  /// Whether it swallows the white space on that side.
  bool strips_left = false;
  bool strips_right = false;
};

struct Traits {
  /// The bytes that each token writes; none for a control token.
  std::vector<std::string> pieces;
  std::vector<Control> controls;
  std::vector<Token> end_tokens;
  /// What every prompt begins with.
  std::optional<Token> first_token;
  /// The tokens of a prompt and its answer together.
  std::size_t context = 0;
  std::string chat_template;
};

/// Throws if the work should end. It is called often, and from any thread.
using Checkpoint = std::function<void()>;

/// Its methods throw Failure.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual const Traits& traits() const = 0;
  /// The text of a conversation, up to where the answer begins.
  [[nodiscard]] virtual std::string render(const std::string& chat_template,
                                           std::span<const Turn> turns) const = 0;
  /// Never gives a control token.
  [[nodiscard]] virtual std::vector<Token> tokenize(std::string_view text) const = 0;

  /// Prepares for one answer, which with its prompt has at most `tokens`.
  virtual void begin(const GenerationRequest& request, std::size_t tokens) = 0;
  /// The score of each token to follow `sequence`. The caller may change them before `sample`.
  [[nodiscard]] virtual std::span<float> predict(std::span<const Token> sequence,
                                                 const Checkpoint& checkpoint) = 0;
  [[nodiscard]] virtual Token sample() = 0;
};

/// Through libllama. Throws Failure, as it always does in a build without that.
[[nodiscard]] std::unique_ptr<Model> load_model(const GenerationRequest& request,
                                                const Checkpoint& checkpoint);

}  // namespace holdform::gguf
