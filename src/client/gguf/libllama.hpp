// libllama, loaded on first use: it is large, and most runs never need it. Its structures change
// from one version to the next, so only the very file whose headers we were built with will do.
#pragma once

#include <llama.h>

#include <string>

namespace holdform::gguf {

/// Converts to a pointer to the function of that name. Throws Failure if it cannot be loaded.
class LlamaSymbol {
 public:
  explicit LlamaSymbol(const char* name);

  template <typename Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address_);
  }

 private:
  void* address_;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is declared.
#define HOLDFORM_LLAMA(name) decltype(&llama_##name) name = LlamaSymbol("llama_" #name)

struct Libllama {
  Libllama();

  HOLDFORM_LLAMA(model_default_params);
  HOLDFORM_LLAMA(model_load_from_file);
  HOLDFORM_LLAMA(model_free);
  HOLDFORM_LLAMA(model_get_vocab);
  HOLDFORM_LLAMA(model_n_ctx_train);
  HOLDFORM_LLAMA(model_has_encoder);
  HOLDFORM_LLAMA(model_chat_template);
  HOLDFORM_LLAMA(chat_apply_template);
  HOLDFORM_LLAMA(vocab_n_tokens);
  HOLDFORM_LLAMA(vocab_get_attr);
  HOLDFORM_LLAMA(vocab_get_text);
  HOLDFORM_LLAMA(vocab_get_add_bos);
  HOLDFORM_LLAMA(vocab_bos);
  HOLDFORM_LLAMA(vocab_is_eog);
  HOLDFORM_LLAMA(token_to_piece);
  HOLDFORM_LLAMA(tokenize);
  HOLDFORM_LLAMA(context_default_params);
  HOLDFORM_LLAMA(init_from_model);
  HOLDFORM_LLAMA(free);
  HOLDFORM_LLAMA(n_ctx);
  HOLDFORM_LLAMA(set_n_threads);
  HOLDFORM_LLAMA(set_abort_callback);
  HOLDFORM_LLAMA(get_memory);
  HOLDFORM_LLAMA(memory_seq_rm);
  HOLDFORM_LLAMA(memory_clear);
  HOLDFORM_LLAMA(batch_get_one);
  HOLDFORM_LLAMA(decode);
  HOLDFORM_LLAMA(get_logits_ith);
  HOLDFORM_LLAMA(sampler_chain_default_params);
  HOLDFORM_LLAMA(sampler_chain_init);
  HOLDFORM_LLAMA(sampler_chain_add);
  HOLDFORM_LLAMA(sampler_init_greedy);
  HOLDFORM_LLAMA(sampler_init_top_k);
  HOLDFORM_LLAMA(sampler_init_top_p);
  HOLDFORM_LLAMA(sampler_init_min_p);
  HOLDFORM_LLAMA(sampler_init_temp);
  HOLDFORM_LLAMA(sampler_init_dist);
  HOLDFORM_LLAMA(sampler_sample);
  HOLDFORM_LLAMA(sampler_free);
};

#undef HOLDFORM_LLAMA

[[nodiscard]] const Libllama& llama();

/// The first error that libllama logged on this thread since the last call. Nothing is printed.
[[nodiscard]] std::string take_logged_error();

}  // namespace holdform::gguf
