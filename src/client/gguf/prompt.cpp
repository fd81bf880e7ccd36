// The template is filled with a mark in place of each message, and cut at its control tokens. The
// messages go into the stretches between those, which are tokenized as plain text.
#include "gguf/prompt.hpp"

#include <charconv>

#include "recover/text.hpp"
#include "text/strings.hpp"

namespace holdform::gguf {

namespace {

/// Two of these enclose a message's number. No template holds one.
constexpr char message_mark = '\x01';

const Control* control_opening(std::string_view text, std::span<const Control> controls) {
  const Control* longest = nullptr;
  for (const Control& control : controls) {
    const std::size_t to_beat = longest != nullptr ? longest->spelling.size() : 0;
    if (control.spelling.size() > to_beat && text.starts_with(control.spelling)) longest = &control;
  }
  return longest;
}

/// Removes the mark that opens `frame`.
const Turn& take_marked(std::string_view& frame, std::span<const Turn> turns) {
  std::size_t index = 0;
  const char* const end = std::from_chars(frame.data() + 1, frame.data() + frame.size(), index).ptr;
  frame.remove_prefix(std::size_t(end + 1 - frame.data()));
  return turns[index];
}

}  // namespace

std::vector<Token> prompt_tokens(const Model& model, const std::string& chat_template,
                                 std::span<const Turn> turns) {
  std::vector<Turn> marked;
  for (const Turn& turn : turns) {
    marked.push_back({turn.role, message_mark + std::to_string(marked.size()) + message_mark});
  }
  const std::string rendered = model.render(chat_template, marked);

  std::vector<Token> tokens;
  std::string stretch;
  const auto end_stretch = [&](bool trimmed) {
    const std::vector<Token> plain = model.tokenize(trimmed ? text::trim_end(stretch) : stretch);
    tokens.insert(tokens.end(), plain.begin(), plain.end());
    stretch.clear();
  };
  for (std::string_view frame = rendered; !frame.empty();) {
    if (frame[0] == message_mark) {
      stretch += take_marked(frame, turns).content;
    } else if (const Control* const control = control_opening(frame, model.traits().controls)) {
      end_stretch(control->strips_left);
      tokens.push_back(control->token);
      frame.remove_prefix(control->spelling.size());
      if (control->strips_right) frame.remove_prefix(recover::skip_space(frame, 0));
    } else {
      stretch += frame[0];
      frame.remove_prefix(1);
    }
  }
  end_stretch(false);

  const std::optional<Token> first = model.traits().first_token;
  if (first && (tokens.empty() || tokens[0] != *first)) tokens.insert(tokens.begin(), *first);
  return tokens;
}

}  // namespace holdform::gguf
