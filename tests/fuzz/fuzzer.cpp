// The entry points for libFuzzer, which leaves options with two dashes to the program.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.hpp"

namespace {
const holdform::fuzz::Target* chosen = nullptr;
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const holdform::fuzz::Target& target : holdform::fuzz::targets) {
    if (*count > 1 && (*arguments)[1] == "--" + std::string(target.name)) chosen = &target;
  }
  if (chosen != nullptr) return 0;
  std::fputs("usage: fuzzer --TARGET [libFuzzer's options]\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
