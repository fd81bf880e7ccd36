// Names for the wire formats, which other code reaches only through a provider's row.
#pragma once

#include "provider/wire_format.hpp"

namespace holdform::provider {

extern const WireFormat anthropic_format;
extern const WireFormat bedrock_format;
extern const WireFormat gemini_format;
extern const WireFormat openai_chat_format;
extern const WireFormat openai_responses_format;

}  // namespace holdform::provider
