// Where a provider's error gets its FailureKind.
//
// Codes are trusted first, then a few telling phrases, the status, and the wording. Each wire
// format lists its own codes and phrases in its folder in wire_formats/, and only the wording that
// any service might use stands here. The signs of all formats are tried on every error, because a
// gateway that speaks one format passes on the errors of another.
//
// Most kinds of 400 differ in their wording alone, and one message may fit several. For example,
// "Invalid schema for response_format 'x': Missing 'max_tokens'" names the schema, the mode and the
// token cap. So the topics are tried in the fixed order of `request_topics`, and the first that
// fits wins: here the schema was rejected.
#include "provider/error_classification.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "provider/wire_format.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

struct RequestTopic {
  std::string_view RequestPhrases::*phrases;
  FailureKind kind;
};

constexpr RequestTopic request_topics[] = {
    {&RequestPhrases::points_into_schema, FailureKind::schema_rejected},
    {&RequestPhrases::bad_key, FailureKind::bad_key},
    {&RequestPhrases::spent_quota, FailureKind::spent_quota},
    {&RequestPhrases::token_cap, FailureKind::token_cap_rejected},
    {&RequestPhrases::input_too_long, FailureKind::input_too_long},
    {&RequestPhrases::schema_not_converted, FailureKind::schema_rejected},
    {&RequestPhrases::mode, FailureKind::mode_rejected},
    {&RequestPhrases::schema, FailureKind::schema_rejected},
    {&RequestPhrases::unknown_model, FailureKind::unknown_model},
    {&RequestPhrases::unknown_field, FailureKind::other},
    {&RequestPhrases::probably_schema, FailureKind::schema_rejected},
};

constexpr RequestPhrases common_phrases{
    .points_into_schema = "invalid schema|invalid json schema",
    .bad_key = "invalid api key",
    .input_too_long = "input is too long|context length|context window|context size",
    .mode =
        "tool choice|forced tool|forced function|structured output|json mode|function calling|"
        "support*tool|tools*not supported|tool use*not supported|unsupported*tools|json_schema*not "
        "supported",
    .schema = "schema|grammar",
    .unknown_model =
        "model*not found|model*does not exist|unknown model|invalid model|not a valid model"};

constexpr std::string_view forcing_phrases =
    "tool choice|forced tool|forced function|forcing*tool|forcing*function";

std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

bool lists(std::string_view codes, std::string_view code) {
  while (!codes.empty()) {
    if (take_until(codes, '|') == code) return true;
  }
  return false;
}

bool sentence_holds(std::string_view words, std::string_view phrase) {
  while (!phrase.empty()) {
    const std::string_view piece = take_until(phrase, '*');
    const std::size_t at = words.find(piece);
    if (at == std::string_view::npos) return false;
    words.remove_prefix(at + piece.size());
  }
  return true;
}

bool holds_phrase(std::string_view words, std::string_view phrase) {
  while (!words.empty()) {
    const std::string_view sentence = words.substr(0, words.find(". "));
    if (sentence_holds(sentence, phrase)) return true;
    words.remove_prefix(std::min(sentence.size() + 2, words.size()));
  }
  return false;
}

/// A link to help may name tools, schemas or models, whatever the error is about.
std::string without_links(std::string_view words) {
  std::string kept;
  for (std::size_t at = 0; (at = words.find("://")) != std::string_view::npos;) {
    kept += words.substr(0, at);
    const std::size_t end = std::min(words.find_first_of(" \n\"'", at), words.size());
    words.remove_prefix(words[end - 1] == '.' ? end - 1 : end);
  }
  return kept += words;
}

/// The status that an error names for itself, as a number or as text; or 0.
int status_named_in(const json::Cursor& error) {
  for (const auto* name : {"code", "status_code", "status"}) {
    const std::string_view digits = error[name].text();
    int status = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), status);
    if (status >= 400 && status < 600) return status;
  }
  return 0;
}

bool holds_any_phrase(std::string_view words, std::string_view phrases) {
  while (!phrases.empty()) {
    if (holds_phrase(words, take_until(phrases, '|'))) return true;
  }
  return false;
}

std::optional<FailureKind> by_phrase(std::string_view words,
                                     std::span<const ErrorSign> ErrorSigns::*signs) {
  for (const WireFormat* format : wire_formats()) {
    for (const ErrorSign& sign : format->errors.*signs) {
      if (holds_any_phrase(words, sign.patterns)) return sign.kind;
    }
  }
  return std::nullopt;
}

FailureKind by_request_topic(std::string_view words) {
  for (const auto& [phrases, kind] : request_topics) {
    if (holds_any_phrase(words, common_phrases.*phrases)) return kind;
    for (const WireFormat* format : wire_formats()) {
      if (holds_any_phrase(words, format->errors.request_phrases.*phrases)) return kind;
    }
  }
  return FailureKind::other;
}

std::optional<FailureKind> by_code(const ErrorReport& report) {
  for (const std::string& code : report.codes) {
    for (const WireFormat* format : wire_formats()) {
      for (const ErrorSign& sign : format->errors.codes) {
        if (lists(sign.patterns, code)) return sign.kind;
      }
    }
  }
  return std::nullopt;
}

/// An error in mid-stream whose codes imply no status is the server's fault.
int status_of(const ErrorReport& report) {
  if (report.status / 100 != 2) return report.status;
  for (const std::string& code : report.codes) {
    for (const WireFormat* format : wire_formats()) {
      for (const ImpliedStatus& implied : format->errors.implied_statuses) {
        if (lists(implied.codes, code)) return implied.status;
      }
    }
  }
  return 500;
}

FailureKind by_status(int status, std::string_view words) {
  if (status == 401) return FailureKind::bad_key;
  if (status == 402) return FailureKind::spent_quota;
  if (status == 403) {
    // A gateway's moderation forbids one prompt, which must not stop a batch.
    return holds_phrase(words, "flagged") ? FailureKind::other : FailureKind::bad_key;
  }
  if (status == 404) {
    if (holds_phrase(words, "support*tool")) return FailureKind::mode_rejected;
    return holds_phrase(words, "model") ? FailureKind::unknown_model : FailureKind::other;
  }
  if (status == 408 || status == 409 || status == 424) return FailureKind::overload;
  if (status == 413) return FailureKind::input_too_long;
  if (status == 429) {
    return by_phrase(words, &ErrorSigns::limit_phrases).value_or(FailureKind::rate_limit);
  }
  if (status >= 500) {
    return by_phrase(words, &ErrorSigns::server_phrases).value_or(FailureKind::overload);
  }
  return by_request_topic(words);
}

bool input_fits(std::string_view words) {
  return std::ranges::any_of(wire_formats(), [&](const WireFormat* format) {
    return format->errors.input_fits != nullptr && format->errors.input_fits(words);
  });
}

}  // namespace

ErrorReport report_of(int status, const json::Cursor& error, std::string_view message) {
  ErrorReport report{status, {}, std::string(message) + ' ' + std::string(error["param"].text())};
  if (const int own = status_named_in(error); own != 0 && status / 100 == 2) report.status = own;
  for (const WireFormat* format : wire_formats()) {
    if (format->errors.read_details != nullptr) format->errors.read_details(error, report);
  }
  for (const json::Cursor& code : {error["code"], error["type"], error["status"]}) {
    report.codes.emplace_back(code.text());
  }
  report.words = without_links(text::lowered(report.words));
  return report;
}

FailureKind kind_of(const ErrorReport& report) {
  if (report.status / 100 == 3) return FailureKind::redirect;
  const FailureKind usual = by_status(status_of(report), report.words);
  const FailureKind kind = by_code(report).value_or(
      by_phrase(report.words, &ErrorSigns::telling_phrases).value_or(usual));
  const bool blames_cap = kind == FailureKind::input_too_long && input_fits(report.words);
  return blames_cap ? FailureKind::token_cap_rejected : kind;
}

bool is_from_filter(const ErrorReport& report) {
  return std::ranges::any_of(wire_formats(), [&](const WireFormat* format) {
    const FilterSigns& signs = format->errors.filter;
    const auto is_listed = [&](const std::string& code) { return lists(signs.codes, code); };
    return std::ranges::any_of(report.codes, is_listed) ||
           holds_any_phrase(report.words, signs.phrases);
  });
}

bool blames_address(const ErrorReport& report) {
  return report.status == 404 && !by_phrase(report.words, &ErrorSigns::telling_phrases);
}

bool blames_forcing(const ErrorReport& report) {
  if (holds_any_phrase(report.words, forcing_phrases)) return true;
  return std::ranges::any_of(wire_formats(), [&](const WireFormat* format) {
    const std::string_view field = format->errors.forcing_field;
    return !field.empty() && text::holds(report.words, text::lowered(field));
  });
}

std::optional<std::uint64_t> affordable_tokens(const ErrorReport& report) {
  for (const WireFormat* format : wire_formats()) {
    if (format->errors.affordable_tokens == nullptr) continue;
    if (const auto count = format->errors.affordable_tokens(report.words)) return count;
  }
  return std::nullopt;
}

}  // namespace holdform::provider
