// What OpenAI's two wire formats have in common.
#pragma once

#include "provider/request_fields.hpp"

namespace holdform::provider {

inline constexpr Route openai_routes[] = {{Mode::native, "openai-strict"},
                                          {Mode::tool, "openai-strict", true},
                                          {Mode::tool, "openai-tool"},
                                          {Mode::json},
                                          {Mode::prompt}};

/// The two differ only in how they write a part.
inline void write_openai_message(json::Writer& out, const Message& message,
                                 void (*write_part)(json::Writer&, const Part&)) {
  out.begin_object().key("role").string(name(message.role)).key("content");
  if (is_only_text(message)) {
    out.string(text_of(message));
  } else {
    out.begin_array();
    for (const Part& part : message.parts) write_part(out, part);
    out.end_array();
  }
  out.end_object();
}

}  // namespace holdform::provider
