#ifdef HOLDFORM_LIBLLAMA
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

#include "gguf/libllama.hpp"
#include "gguf/model.hpp"

namespace holdform::gguf {

namespace {

/// The tokens of a prompt that are read at once.
constexpr std::size_t batch_tokens = 512;
/// A context grows by whole steps, so that prompts of like length share one.
constexpr std::size_t context_step = 2048;
/// Scores are divided by the temperature, and near zero they overflow.
constexpr double least_temperature = 1e-6;

template <typename Thing>
using Owned = std::unique_ptr<Thing, void (*)(Thing*)>;

[[noreturn]] void fail_with_log(Failure::Kind kind, const std::string& what) {
  const std::string detail = take_logged_error();
  throw Failure(kind, detail.empty() ? what : what + " (" + detail + ")");
}

/// Nothing may be thrown through libllama. Whoever asked passes the checkpoint again afterwards.
bool should_abort(void* checkpoint) {
  try {
    (*static_cast<const Checkpoint*>(checkpoint))();
    return false;
  } catch (const Failure&) {
    return true;
  }
}

/// libllama fills a buffer, or says with a negative number how large it must be.
template <typename Buffer, typename Fill>
Buffer filled(std::size_t guess, const Fill& fill) {
  Buffer buffer(guess, {});
  std::int32_t size = fill(buffer.data(), std::int32_t(buffer.size()));
  if (size < 0) {
    buffer.resize(std::size_t(-size));
    size = fill(buffer.data(), -size);
  }
  buffer.resize(std::size_t(size));
  return buffer;
}

void require_gguf_file(const std::filesystem::path& path) {
  const auto refuse = [](const std::string& why) {
    throw Failure(Failure::Kind::unusable_model, why);
  };
  if (path.native().find('\0') != std::string::npos) refuse("the path holds a NUL character");
  std::error_code fault;
  if (!std::filesystem::exists(path, fault) && !fault) {
    const bool lacks_slash = path.is_relative() && std::filesystem::exists("/" / path, fault);
    refuse("there is no such file" +
           (lacks_slash ? "; an absolute path takes a second slash: gguf//" + path.string() : ""));
  }
  if (!fault && !std::filesystem::is_regular_file(path, fault)) refuse("this is not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("the file cannot be read: " + std::generic_category().message(errno));
  std::string magic(4, '\0');
  file.read(magic.data(), std::streamsize(magic.size()));
  if (magic != "GGUF") refuse("this is not a GGUF file");
}

Owned<llama_model> load_weights(const GenerationRequest& request, Checkpoint checkpoint) {
  require_gguf_file(request.path);
  llama_model_params params = llama().model_default_params();
  params.n_gpu_layers = request.gpu_layers.value_or(params.n_gpu_layers);
  params.progress_callback = [](float, void* data) { return !should_abort(data); };
  params.progress_callback_user_data = &checkpoint;
  static_cast<void>(take_logged_error());
  Owned<llama_model> model(llama().model_load_from_file(request.path.c_str(), params),
                           llama().model_free);
  checkpoint();
  if (!model) fail_with_log(Failure::Kind::unusable_model, "libllama cannot load the file");
  if (llama().model_has_encoder(model.get())) {
    throw Failure(Failure::Kind::unusable_model, "a model with an encoder cannot chat");
  }
  return model;
}

Traits traits_of(const llama_model* model, const llama_vocab* vocabulary) {
  Traits traits{.context = std::size_t(llama().model_n_ctx_train(model))};
  for (llama_token token = 0; token < llama().vocab_n_tokens(vocabulary); ++token) {
    const llama_token_attr kind = llama().vocab_get_attr(vocabulary, token);
    const bool ends = llama().vocab_is_eog(vocabulary, token);
    std::string& piece = traits.pieces.emplace_back();
    if (ends) traits.end_tokens.push_back(Token(token));
    if ((kind & (LLAMA_TOKEN_ATTR_CONTROL | LLAMA_TOKEN_ATTR_UNKNOWN)) != 0) {
      traits.controls.push_back({Token(token), llama().vocab_get_text(vocabulary, token),
                                 (kind & LLAMA_TOKEN_ATTR_LSTRIP) != 0,
                                 (kind & LLAMA_TOKEN_ATTR_RSTRIP) != 0});
    } else {
      piece = filled<std::string>(15, [&](char* buffer, std::int32_t size) {
        return llama().token_to_piece(vocabulary, token, buffer, size, 0, false);
      });
    }
  }
  if (llama().vocab_get_add_bos(vocabulary) && llama().vocab_bos(vocabulary) >= 0) {
    traits.first_token = Token(llama().vocab_bos(vocabulary));
  }
  if (const char* const text = llama().model_chat_template(model, nullptr)) {
    traits.chat_template = text;
  }
  return traits;
}

Owned<llama_sampler> sampler_for(const GenerationRequest& request) {
  Owned<llama_sampler> chain(llama().sampler_chain_init(llama().sampler_chain_default_params()),
                             llama().sampler_free);
  const auto add = [&](llama_sampler* step) { llama().sampler_chain_add(chain.get(), step); };
  if (request.temperature < least_temperature) {
    add(llama().sampler_init_greedy());
    return chain;
  }
  add(llama().sampler_init_top_k(request.top_k));
  add(llama().sampler_init_top_p(float(request.top_p), 1));
  add(llama().sampler_init_min_p(float(request.min_p), 1));
  add(llama().sampler_init_temp(float(request.temperature)));
  add(llama().sampler_init_dist(request.seed.value_or(LLAMA_DEFAULT_SEED)));
  return chain;
}

class LlamaModel final : public Model {
 public:
  explicit LlamaModel(Owned<llama_model> model)
      : model_(std::move(model)),
        vocabulary_(llama().model_get_vocab(model_.get())),
        traits_(traits_of(model_.get(), vocabulary_)) {}

  [[nodiscard]] const Traits& traits() const override { return traits_; }

  [[nodiscard]] std::string render(const std::string& chat_template,
                                   std::span<const Turn> turns) const override {
    std::vector<llama_chat_message> chat;
    for (const Turn& turn : turns) chat.push_back({turn.role.c_str(), turn.content.c_str()});
    const auto apply = [&](std::string& text) {
      return llama().chat_apply_template(chat_template.c_str(), chat.data(), chat.size(), true,
                                         text.data(), std::int32_t(text.size()));
    };
    std::string text;
    const std::int32_t size = apply(text);
    if (size < 0) {
      throw Failure(
          Failure::Kind::unusable_model,
          std::string(chat_template.empty() ? "the model has no chat template"
                                            : "libllama does not know the chat template") +
              R"(; name one that it knows in the extra body: {"chat_template": "chatml"})");
    }
    text.resize(std::size_t(size));
    apply(text);
    return text;
  }

  [[nodiscard]] std::vector<Token> tokenize(std::string_view text) const override {
    if (text.empty()) return {};
    const auto tokens =
        filled<std::vector<llama_token>>(text.size(), [&](llama_token* buffer, std::int32_t size) {
          return llama().tokenize(vocabulary_, text.data(), std::int32_t(text.size()), buffer, size,
                                  false, false);
        });
    return {tokens.begin(), tokens.end()};
  }

  void begin(const GenerationRequest& request, std::size_t tokens) override {
    if (!context_ || llama().n_ctx(context_.get()) < tokens) open_context(tokens);
    // Half, as two threads on one core only wait for each other.
    const int threads = request.threads.value_or(int(std::thread::hardware_concurrency() + 1) / 2);
    llama().set_n_threads(context_.get(), std::max(threads, 1), std::max(threads, 1));
    sampler_ = sampler_for(request);
  }

  [[nodiscard]] std::span<float> predict(std::span<const Token> sequence,
                                         const Checkpoint& checkpoint) override {
    // The last token is always read anew, for its scores.
    keep_shared_start(sequence.first(sequence.size() - 1));
    while (read_.size() < sequence.size()) {
      const std::span<const Token> rest = sequence.subspan(read_.size());
      read(rest.first(std::min(rest.size(), batch_tokens)), checkpoint);
    }
    float* const scores = llama().get_logits_ith(context_.get(), -1);
    if (scores == nullptr) fail_with_log(Failure::Kind::unusable_model, "the model writes no text");
    return {scores, traits_.pieces.size()};
  }

  [[nodiscard]] Token sample() override {
    return Token(llama().sampler_sample(sampler_.get(), context_.get(), -1));
  }

 private:
  void open_context(std::size_t tokens) {
    context_.reset();
    read_.clear();
    llama_context_params params = llama().context_default_params();
    params.n_ctx = std::uint32_t(
        std::min(traits_.context, (tokens + context_step - 1) / context_step * context_step));
    params.n_batch = params.n_ubatch = batch_tokens;
    context_.reset(llama().init_from_model(model_.get(), params));
    if (context_) return;
    fail_with_log(Failure::Kind::unavailable, "libllama cannot make room for " +
                                                  std::to_string(tokens) +
                                                  " tokens; a lower token cap needs less");
  }

  /// A batch's system prompt, and the turns before a retry, are read only once.
  void keep_shared_start(std::span<const Token> sequence) {
    const auto shared = std::ranges::mismatch(read_, sequence).in1 - read_.begin();
    if (std::size_t(shared) == read_.size()) return;
    read_.resize(std::size_t(shared));
    // A recurrent model cannot go back.
    if (!llama().memory_seq_rm(llama().get_memory(context_.get()), 0, llama_pos(shared), -1)) {
      forget();
    }
  }

  void forget() {
    read_.clear();
    llama().memory_clear(llama().get_memory(context_.get()), false);
  }

  void read(std::span<const Token> tokens, Checkpoint checkpoint) {
    std::vector<llama_token> batch(tokens.begin(), tokens.end());
    static_cast<void>(take_logged_error());
    llama().set_abort_callback(context_.get(), should_abort, &checkpoint);
    const std::int32_t status = llama().decode(
        context_.get(), llama().batch_get_one(batch.data(), std::int32_t(batch.size())));
    llama().set_abort_callback(context_.get(), nullptr, nullptr);
    if (status != 0) {
      forget();
      checkpoint();
      fail_with_log(Failure::Kind::unavailable, "libllama cannot run the model");
    }
    read_.insert(read_.end(), tokens.begin(), tokens.end());
  }

  Owned<llama_model> model_;
  const llama_vocab* vocabulary_;
  Traits traits_;
  Owned<llama_context> context_{nullptr, llama().free};
  Owned<llama_sampler> sampler_{nullptr, llama().sampler_free};
  /// The tokens that the context holds.
  std::vector<Token> read_;
};

}  // namespace

std::unique_ptr<Model> load_model(const GenerationRequest& request, const Checkpoint& checkpoint) {
  return std::make_unique<LlamaModel>(load_weights(request, checkpoint));
}

}  // namespace holdform::gguf
#endif
