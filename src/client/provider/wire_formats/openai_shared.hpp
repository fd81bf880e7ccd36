// What OpenAI's two wire formats have in common.
#pragma once

#include "provider/request_fields.hpp"

namespace holdform::provider {

inline constexpr Route openai_routes[] = {{Mode::native, "openai-strict"},
                                          {Mode::tool, "openai-strict", true},
                                          {Mode::tool, "openai-strict", true, false},
                                          {Mode::tool, "openai-tool"},
                                          {Mode::tool, "openai-tool", false, false},
                                          {Mode::json},
                                          {Mode::prompt}};

/// The two differ only in how they write a part.
inline void write_openai_content(json::Writer& out, std::span<const Part> parts,
                                 void (*write_part)(json::Writer&, const Part&)) {
  if (!has_file(parts) && !has_cache_mark(parts)) {
    out.string(text_of(parts));
    return;
  }
  out.begin_array();
  for (const Part& part : parts) write_part(out, part);
  out.end_array();
}

}  // namespace holdform::provider
