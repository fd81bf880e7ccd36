#include "html/head.hpp"

namespace holdform::html {
namespace {

// The build turns theme.css into a string literal.
constexpr Literal theme =
#include <theme.css.inc>
    ;

}  // namespace

void write_head(Html& html, std::string_view title, Literal own_style,
                std::string_view script_hash) {
  html.markup(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none')");
  if (!script_hash.empty()) {
    html.markup("; require-trusted-types-for 'script'; script-src 'sha256-");
    html.text(script_hash);
    html.markup("'");
  }
  html.markup("\">\n");
  html.leaf("title", "", title);
  const auto style = html.open("style");
  html.markup(theme);
  html.markup(own_style);
}

void write_script(Html& html, Literal script) {
  const auto element = html.open("script", "", {{"type", "module"}});
  html.markup(script);
}

}  // namespace holdform::html
