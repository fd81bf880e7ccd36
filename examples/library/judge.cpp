// Usage: judge SCHEMA_FILE RESPONSE
#include <holdform/diagnose.hpp>
#include <holdform/files.hpp>

#include <exception>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: judge SCHEMA_FILE RESPONSE\n";
    return 2;
  }
  try {
    const holdform::Schema schema = holdform::load_schema(argv[1]);
    const holdform::Verdict verdict = holdform::diagnose(schema, argv[2]);

    std::cout << name(verdict.outcome()) << '\n';
    std::cout << (verdict.value() ? verdict.value_text() : verdict.feedback()) << '\n';
    return verdict.value() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
