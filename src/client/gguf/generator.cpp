#include "gguf/generator.hpp"

#include <algorithm>
#include <stdexcept>

#include "gguf/prompt.hpp"
#include "text/strings.hpp"

namespace holdform::gguf {

namespace {

constexpr std::string_view thinking_start = "<think>";
constexpr std::string_view thinking_end = "</think>";

[[noreturn]] void refuse_prompt(const std::string& size, std::size_t context) {
  throw Failure(Failure::Kind::too_long, "the prompt is too long: it has " + size +
                                             ", and the model's context holds " +
                                             std::to_string(context) + " tokens with the answer");
}

decoding::Thinking thinking_after(std::span<const Token> prompt,
                                  std::span<const std::string> pieces, const Traits& traits) {
  if (traits.chat_template.find(thinking_end) == std::string::npos) return decoding::Thinking::none;
  std::string tail;
  for (const Token token : prompt.last(std::min(prompt.size(), thinking_start.size() + 2))) {
    tail += pieces[token];
  }
  return text::trim_end(tail).ends_with(thinking_start) ? decoding::Thinking::open
                                                        : decoding::Thinking::optional;
}

/// The masks of one answer, for as long as they allow any token.
class Masks {
 public:
  explicit Masks(decoding::Matcher matcher) : matcher_(std::move(matcher)) {}

  /// At a dead end the model goes on freely. Its answer is then whole, so the verdict can name
  /// the check that it fails, and the feedback can help.
  void apply(std::span<float> scores) { lifted_ = lifted_ || !matcher_.mask_logits(scores); }

  /// What `token` adds to the answer, of which a thinking block is no part.
  std::string_view advance(Token token, std::string_view piece) {
    if (lifted_) return piece;
    const std::size_t before = matcher_.text().size();
    if (!matcher_.advance(token)) {
      throw Failure(Failure::Kind::unavailable, "the model gave no usable scores");
    }
    return matcher_.text().substr(before);
  }

  [[nodiscard]] std::vector<Forced> forced() const { return matcher_.forced(); }

 private:
  decoding::Matcher matcher_;
  bool lifted_ = false;
};

}  // namespace

Generator::Generator(std::unique_ptr<Model> model)
    : model_(std::move(model)), pieces_(model_->traits().pieces) {
  if (model_->traits().end_tokens.empty()) {
    throw Failure(Failure::Kind::unusable_model, "the model has no token to end an answer with");
  }
  for (const Control& control : model_->traits().controls) {
    if (control.spelling == thinking_start || control.spelling == thinking_end) {
      pieces_[control.token] = control.spelling;
    }
  }
  for (const Token token : model_->traits().end_tokens) pieces_[token].clear();
  for (const std::string& piece : pieces_) longest_piece_ = std::max(longest_piece_, piece.size());
}

std::vector<Token> Generator::read_prompt(const GenerationRequest& request) const {
  const Traits& traits = model_->traits();
  std::size_t bytes = 0;
  for (const Turn& turn : request.turns) bytes += turn.content.size();
  // Counting the tokens of so much text would take long.
  if (bytes / longest_piece_ > traits.context) {
    refuse_prompt(std::to_string(bytes) + " bytes", traits.context);
  }
  std::vector<Token> prompt = prompt_tokens(
      *model_, request.chat_template.empty() ? traits.chat_template : request.chat_template,
      request.turns);
  if (prompt.size() >= traits.context) {
    refuse_prompt(std::to_string(prompt.size()) + " tokens", traits.context);
  }
  return prompt;
}

decoding::Matcher Generator::make_matcher(const GenerationRequest& request, const Schema& schema,
                                          std::span<const Token> prompt, std::size_t budget) {
  const Traits& traits = model_->traits();
  if (!vocabulary_) vocabulary_.emplace(pieces_, traits.end_tokens);
  decoding::Options options{
      .key_order =
          request.keys_in_schema_order ? decoding::KeyOrder::schema : decoding::KeyOrder::any,
      .thinking = thinking_after(prompt, pieces_, traits),
      // A mask could only bar the closing brace, and so draw out fields that were not meant.
      .match = {.rules = false},
      .enforce_limits = request.enforce_limits};
  const auto within = [&](std::size_t tokens) {
    options.max_tokens = tokens;
    return decoding::Matcher(schema, *vocabulary_, options);
  };
  try {
    return within(budget);
  } catch (const std::invalid_argument&) {
    // This throws in turn unless only the prompt is to blame.
    within(request.max_tokens);
    refuse_prompt(std::to_string(prompt.size()) + " tokens", traits.context);
  }
}

Generation Generator::generate(const GenerationRequest& request, const Schema& schema,
                               const Listener& listener, const Checkpoint& checkpoint) {
  const Traits& traits = model_->traits();
  std::vector<Token> sequence = read_prompt(request);
  const std::size_t budget = std::min(request.max_tokens, traits.context - sequence.size());
  std::optional<Masks> masks;
  if (request.masked)
    masks.emplace(make_matcher(request, request.mask_schema.value_or(schema), sequence, budget));
  model_->begin(request, sequence.size() + budget);

  Generation made{.capped = true, .usage = {.input_tokens = sequence.size()}};
  while (made.capped && made.usage.output_tokens < budget) {
    checkpoint();
    const std::span<float> scores = model_->predict(sequence, checkpoint);
    if (masks) masks->apply(scores);
    const Token token = sequence.emplace_back(model_->sample());
    ++made.usage.output_tokens;
    listener(masks ? masks->advance(token, pieces_[token]) : pieces_[token]);
    made.capped = std::ranges::find(traits.end_tokens, token) == traits.end_tokens.end();
  }
  if (masks) made.forced = masks->forced();
  for (const Forced& place : made.forced) made.capped |= place.limit == "max_tokens";
  return made;
}

}  // namespace holdform::gguf
