#pragma once

#include <string_view>

#include "html/html.hpp"

namespace holdform::html {

/// All that comes before the body: the colours and type that every page has, then `own_style`, and
/// a policy under which the page loads nothing. It may run only the script whose SHA-256 hash, in
/// base64, is `script_hash`.
void write_head(Html& html, std::string_view title, Literal own_style,
                std::string_view script_hash = {});
/// That script, which comes last.
void write_script(Html& html, Literal script);

}  // namespace holdform::html
