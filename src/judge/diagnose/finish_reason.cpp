#include "holdform/diagnose.hpp"

#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform {

Finish parse_finish_reason(std::string_view word) {
  // Letters alone, so that "max_tokens", "MAX-TOKENS" and "maxTokens" are one word. SDKs print
  // their enums as "FinishReason.STOP", and Gemini's compatible address adds a cause after a colon.
  word = word.substr(0, word.find(':'));
  std::string key;
  for (const char c : word.substr(word.rfind('.') + 1)) {
    if (text::is_letter(c)) key += text::to_lower(c);
  }
  using text::is_one_of;
  if (is_one_of(key, {"stop", "endturn", "stopsequence", "toolcalls", "toolcall", "tooluse",
                      "functioncall", "completed", "complete", "eos", "eostoken"})) {
    return Finish::stop;
  }
  if (is_one_of(key, {"length", "maxtokens", "maxoutputtokens", "maxcompletiontokens",
                      "modelcontextwindowexceeded", "modellength", "incomplete", "truncated",
                      "limit", "tokenlimit", "continuation", "pauseturn", "maxmessages",
                      "reasoningdeadlineexceeded", "compaction", "steered"})) {
    return Finish::length;
  }
  if (is_one_of(key, {"abort",
                      "aborted",
                      "insufficientsystemresource",
                      "error",
                      "errorlimit",
                      "networkerror",
                      "servererror",
                      "failed",
                      "cancelled",
                      "canceled",
                      "usercancel",
                      "interrupted",
                      "timeout",
                      "timelimit",
                      "repetition",
                      "other",
                      "finishreasonunspecified",
                      "servertimeout",
                      "imageother",
                      "noimage",
                      "puplimiteddisabled",
                      "missingthoughtsignature"})) {
    return Finish::aborted;
  }
  if (is_one_of(key,
                {"refusal", "refused", "contentfilter", "contentfiltered", "guardrailintervened",
                 "safety", "recitation", "language", "blocklist", "prohibitedcontent", "spii",
                 "escalation", "modelarmor", "jailbreak", "imagesafety", "imageprohibitedcontent",
                 "imagerecitation", "errortoxic", "sensitive"})) {
    return Finish::refusal;
  }
  return Finish::unknown;
}

}  // namespace holdform
