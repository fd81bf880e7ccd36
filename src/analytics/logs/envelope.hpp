// What SDKs, frameworks and loggers wrap around a model's answer.
//
// An envelope that is judged gives a confident and wrong report, and so does an answer that is
// taken for an envelope. So it takes several marks together to make one, and fewer where a logger
// is known to put envelopes than where a person may have put anything.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "logs/call.hpp"

namespace holdform::logs {

enum class Place : std::uint8_t { anywhere, output_of_logger };

/// Takes the answers in `value`, or says why there are none. False, and nothing taken, if it is no
/// envelope.
[[nodiscard]] bool take_envelope(Call& call, const Cursor& value, Place place);

/// Takes messages or choices that are known to be a call's answers, whether or not they say so.
void take_messages(Call& call, const std::vector<Cursor>& messages);

/// False for nearly every answer of a model, which is spared a second parse.
[[nodiscard]] bool may_be_envelope(std::string_view text);

/// Whether `text` opens as a reply or a message does, and as no answer of a model would.
[[nodiscard]] bool opens_like_an_envelope(std::string_view text);

}  // namespace holdform::logs
