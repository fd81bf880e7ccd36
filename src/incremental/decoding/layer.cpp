#include "decoding/layer.hpp"

#include "decoding/lexicon.hpp"

namespace holdform::decoding {

Layer::Layer(const Lexicon& lexicon, automaton::State state, bool is_pending, std::vector<Run> runs)
    : lexicon_(lexicon), state_(state), is_pending_(is_pending), runs_(std::move(runs)) {
  for (const Run run : runs_) size_ += run.last - run.first;
  // Setting one bit takes about as long as merging eight words.
  if (8 * size_ <= lexicon.mask_words()) return;
  std::vector<std::uint32_t> words(lexicon.mask_words());
  add_to(Mask(words));
  words_ = std::move(words);
}

void Layer::add_to(Mask mask) const {
  if (!words_.empty()) return mask.add_words(words_);
  const std::span<const Token> tokens = lexicon_.trie().under(Trie::root);
  for (const Run run : runs_) mask.add(tokens.subspan(run.first, run.last - run.first));
}

const std::vector<std::vector<Token>>& Layer::by_count() const {
  std::call_once(sorted_, [this] {
    const std::span<const Token> tokens = lexicon_.trie().under(Trie::root);
    for (const Run run : runs_) {
      for (std::uint32_t place = run.first; place < run.last; ++place) {
        const std::int32_t characters = lexicon_.characters_at(place) + run.surplus;
        const auto count = static_cast<std::size_t>(characters);
        if (by_count_.size() <= count) by_count_.resize(count + 1);
        by_count_[count].push_back(tokens[place]);
      }
    }
  });
  return by_count_;
}

std::size_t Layer::memory() const {
  return sizeof(Layer) + runs_.capacity() * sizeof(Run) + (words_.size() + size_) * sizeof(Token);
}

}  // namespace holdform::decoding
