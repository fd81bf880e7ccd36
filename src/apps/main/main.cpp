#include "cli/main.hpp"

int main(int argc, char** argv) {
  return holdform::cli::run_program(argc, argv);
}
