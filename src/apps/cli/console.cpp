#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "files/output.hpp"

namespace holdform::cli {

namespace {

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(std::FILE* stream) {
  return ::isatty(::fileno(stream)) != 0;
}

void print_labelled(terminal::Tone tone, std::string_view label, std::string_view message) {
  print_diagnostics(fmt::format("holdform: {} {}\n", palette_for(stderr).paint(tone, label),
                                terminal::printable(message)));
}

}  // namespace

bool obeys_escapes(std::FILE* stream) {
  return is_terminal(stream) && environment("TERM") != "dumb";
}

terminal::Palette palette_for(std::FILE* stream) {
  return {obeys_escapes(stream) && environment("NO_COLOR").empty()};
}

int json_indent() {
  return is_terminal(stdout) ? 2 : 0;
}

void print_json(std::string_view json) {
  files::write_standard_output(terminal::printable_lines(json) + "\n");
}

void print_diagnostics(std::string_view text) {
  // If this fails, there is nowhere left to say so.
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_note(std::string_view message) {
  print_diagnostics(terminal::printable(message) + "\n");
}

void print_warning(std::string_view message) {
  print_labelled(terminal::Tone::note, "warning:", message);
}

void print_error(std::string_view message) {
  print_labelled(terminal::Tone::bad, "error:", message);
}

}  // namespace holdform::cli
