#include <algorithm>
#include <stdexcept>

#include "decoding/sequence.hpp"
#include "holdform/decoding.hpp"

namespace holdform::decoding {

Matcher::Matcher(const Schema& schema, const Vocabulary& vocabulary, const Options& options)
    : sequence_(std::make_unique<Sequence>(schema, vocabulary.lexicon_, options)) {}

Matcher::Matcher(const Matcher& other) : sequence_(std::make_unique<Sequence>(*other.sequence_)) {}
Matcher& Matcher::operator=(const Matcher& other) {
  return *this = Matcher(other);
}
Matcher::Matcher(Matcher&&) noexcept = default;
Matcher& Matcher::operator=(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

bool Matcher::allows(Token token) {
  const auto held = sequence_->lock();
  return sequence_->allows(token);
}

bool Matcher::fill_mask(std::span<std::uint32_t> mask) {
  const std::size_t words = sequence_->lexicon().mask_words();
  if (mask.size() < words) {
    throw std::invalid_argument("the mask has " + std::to_string(mask.size()) +
                                " words of 32 bits, but the vocabulary needs " +
                                std::to_string(words));
  }
  const auto held = sequence_->lock();
  sequence_->fill(mask.first(words));
  std::ranges::fill(mask.subspan(words), 0);
  return std::ranges::any_of(mask, [](std::uint32_t word) { return word != 0; });
}

bool Matcher::mask_logits(std::span<float> logits) {
  const auto held = sequence_->lock();
  return sequence_->mask_logits(logits);
}

void Matcher::prefer(Token token) {
  const auto held = sequence_->lock();
  sequence_->prefer(token);
}

bool Matcher::advance(Token token) {
  const auto held = sequence_->lock();
  return sequence_->advance(token);
}

void Matcher::rollback(std::size_t count) {
  const auto held = sequence_->lock();
  sequence_->rollback(count);
}

bool Matcher::is_complete() const {
  const auto held = sequence_->lock();
  return sequence_->machine().is_complete();
}

bool Matcher::is_finished() const {
  return sequence_->is_finished();
}

std::span<const Token> Matcher::tokens() const {
  return sequence_->tokens();
}

std::string_view Matcher::text() const {
  return sequence_->machine().text();
}

std::string Matcher::pointer() const {
  return sequence_->machine().pointer();
}

std::vector<Forced> Matcher::forced() const {
  return sequence_->forced();
}

std::vector<Deferral> Matcher::deferred() const {
  const auto held = sequence_->lock();
  return sequence_->machine().grammar().deferrals();
}

}  // namespace holdform::decoding
