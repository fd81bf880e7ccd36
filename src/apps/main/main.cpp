#include "cli/main.hpp"

#include "main/libcrypto.hpp"

int main(int argc, char** argv) {
  holdform::provider::host_hashes() = holdform::program::hashes_of_libcrypto();
  return holdform::cli::run_program(argc, argv);
}
