// An answer as Chat Completions gives it: one object, or a stream of events.
#pragma once

#include <string>
#include <string_view>

#include "gguf/generator.hpp"

namespace holdform::gguf {

/// Each method returns the next bytes of the reply, which may be none.
class ReplyWriter {
 public:
  explicit ReplyWriter(bool stream = false) : stream_(stream) {}

  [[nodiscard]] std::string add(std::string_view text);
  [[nodiscard]] std::string finish(const Generation& generation);
  [[nodiscard]] std::string fail(Failure::Kind kind, std::string_view message) const;

 private:
  [[nodiscard]] std::string framed(const std::string& json) const;

  bool stream_;
  std::string unsent_;
};

}  // namespace holdform::gguf
