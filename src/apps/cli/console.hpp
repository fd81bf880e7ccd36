// Standard output and standard error, as every command uses them.
#pragma once

#include <cstdio>
#include <string_view>

#include "terminal/text.hpp"

namespace holdform::cli {

/// Whether the stream is a terminal that can colour and erase.
[[nodiscard]] bool obeys_escapes(std::FILE* stream);
/// Colour on a terminal, unless NO_COLOR is set.
[[nodiscard]] terminal::Palette palette_for(std::FILE* stream);

/// JSON is indented for a person, and on one line for a program.
[[nodiscard]] int json_indent();
/// Writes JSON text and a line end to standard output.
void print_json(std::string_view json);

/// Writes printable text to standard error.
void print_diagnostics(std::string_view text);
/// These write one line to standard error. The message may hold anything.
void print_note(std::string_view message);
void print_warning(std::string_view message);
void print_error(std::string_view message);

}  // namespace holdform::cli
