// Writes answers with one model, under token masks or freely.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gguf/model.hpp"
#include "holdform/decoding.hpp"
#include "holdform/forced.hpp"
#include "provider/reply.hpp"

namespace holdform::gguf {

struct Generation {
  /// Whether the token cap, and not the model, ended it.
  bool capped = false;
  std::vector<Forced> forced;
  provider::Usage usage;
};

/// Takes the answer's next bytes, which may end inside a character.
using Listener = std::function<void(std::string_view)>;

class Generator {
 public:
  explicit Generator(std::unique_ptr<Model> model);

  /// Throws Failure, or std::invalid_argument if no valid value fits under the token cap.
  [[nodiscard]] Generation generate(const GenerationRequest& request, const Schema& schema,
                                    const Listener& listener, const Checkpoint& checkpoint);

 private:
  [[nodiscard]] std::vector<Token> read_prompt(const GenerationRequest& request) const;
  [[nodiscard]] decoding::Matcher make_matcher(const GenerationRequest& request,
                                               const Schema& schema, std::span<const Token> prompt,
                                               std::size_t budget);

  std::unique_ptr<Model> model_;
  /// The model's pieces, and the tags of a thinking block even where those are control tokens.
  std::vector<std::string> pieces_;
  std::size_t longest_piece_ = 1;
  /// Made when masks are first needed.
  std::optional<decoding::Vocabulary> vocabulary_;
};

}  // namespace holdform::gguf
