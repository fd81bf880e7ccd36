#pragma once

#include <span>
#include <string>
#include <vector>

#include "gguf/model.hpp"

namespace holdform::gguf {

/// The conversation in the chat template. Only the template's own text can spell a control token.
[[nodiscard]] std::vector<Token> prompt_tokens(const Model& model, const std::string& chat_template,
                                               std::span<const Turn> turns);

}  // namespace holdform::gguf
