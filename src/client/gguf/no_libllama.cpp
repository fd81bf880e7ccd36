#ifndef HOLDFORM_LIBLLAMA
#include "gguf/model.hpp"

namespace holdform::gguf {

std::unique_ptr<Model> load_model(const GenerationRequest&, const Checkpoint&) {
  throw Failure(Failure::Kind::unusable_model,
                "this holdform was built without libllama. Build it with `make gguf`, or install "
                "the package with HOLDFORM_LLAMA set to the folder that llama.cpp is installed in "
                "(docs/constrain/gguf.md)");
}

}  // namespace holdform::gguf
#endif
