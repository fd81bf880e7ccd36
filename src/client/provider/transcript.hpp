// Makes messages that were written for one API fit another, so that a wire format has only to spell
// them. docs/extract/transcripts.md lists the changes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "provider/message.hpp"
#include "provider/target.hpp"

namespace holdform::provider {

/// Throws ConfigError unless `target` can be sent these messages and asked for an answer.
void check_messages(const Target& target, std::span<const Message> messages);

/// Messages that meet the TranscriptRules of the target. They must have passed `check_messages`.
[[nodiscard]] std::vector<Message> fit_messages(const Target& target,
                                                std::span<const Message> messages);

/// A sentence for each kind of thing in the messages that the target will not get.
[[nodiscard]] std::vector<std::string> what_is_left_out(const Target& target,
                                                        std::span<const Message> messages);

/// Whether `error` may be the refusal of reasoning that these messages hold. Claude binds its
/// reasoning to the system prompt and the tools that it had, which a request here changes.
[[nodiscard]] bool blames_reasoning(std::string_view error, const Target& target,
                                    std::span<const Message> messages);
[[nodiscard]] std::vector<Message> without_reasoning(std::span<const Message> messages);

/// The name of each tool that the messages call, as they write it and as it may be sent. Sorted.
[[nodiscard]] std::vector<std::string> tools_called_in(std::span<const Message> messages);

}  // namespace holdform::provider
