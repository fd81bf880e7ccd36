// What a wire format tells error_classification.cpp about its errors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/cursor.hpp"
#include "provider/failure.hpp"

namespace holdform::provider {

/// What a failed call says of itself, in no one API's layout.
struct ErrorReport {
  /// 2xx if the error came in a successful reply and names no status of its own.
  int status = 0;
  /// Names meant for programs, the most specific first.
  std::vector<std::string> codes;
  /// The message and the parameter that it blames, in lower case and without links.
  std::string words;
  /// The seconds of waiting that the body asks for, as written.
  std::string wait;
};

struct ErrorSign {
  FailureKind kind;
  /// Alternatives, parted by '|'. In a phrase, which is in lower case, '*' stands for any text
  /// within one sentence.
  std::string_view patterns;
};

/// The status that an error in mid-stream would have had.
struct ImpliedStatus {
  int status;
  std::string_view codes;
};

/// Patterns for the wording of a refused request, in the order in which they are tried.
struct RequestPhrases {
  /// These go first, as the message then quotes the schema's own names, which may be anything.
  std::string_view points_into_schema;
  std::string_view bad_key;
  std::string_view spent_quota;
  std::string_view token_cap;
  std::string_view input_too_long;
  /// The schema is at fault, though the message may name the mode as well.
  std::string_view schema_not_converted;
  std::string_view mode;
  std::string_view schema;
  std::string_view unknown_model;
  /// A field outside the schema, and so one that the user added.
  std::string_view unknown_field;
  /// A message without detail, which the API is known to give for a schema.
  std::string_view probably_schema;
};

/// Patterns by which an error says that a content filter stopped the prompt or its answer.
struct FilterSigns {
  std::string_view codes;
  std::string_view phrases;
};

/// Any part may be left out.
struct ErrorSigns {
  /// Whether a body from anywhere, which has an "error" with a "message", is this format's error.
  bool (*matches)(const json::Cursor& body) = nullptr;
  /// Adds what the format keeps outside the error's "message", "param", "code", "type" and
  /// "status".
  void (*read_details)(const json::Cursor& error, ErrorReport& report) = nullptr;
  /// Codes that settle the kind, whatever the status.
  std::span<const ErrorSign> codes;
  /// Wording that does so, where no code does.
  std::span<const ErrorSign> telling_phrases;
  FilterSigns filter;
  std::span<const ImpliedStatus> implied_statuses;
  /// Wording by which a 429 is no passing rate limit.
  std::span<const ErrorSign> limit_phrases;
  /// Wording by which a 5xx is no passing fault of the server.
  std::span<const ErrorSign> server_phrases;
  RequestPhrases request_phrases;
  /// Whether the words of an input that is "too long" show that only the token cap is.
  bool (*input_fits)(std::string_view words) = nullptr;
  /// See Failure::affordable_tokens.
  std::optional<std::uint64_t> (*affordable_tokens)(std::string_view words) = nullptr;
  /// The field that forces a tool call, as a message names it when the model cannot be forced.
  std::string_view forcing_field;
};

/// `message` is what `error` says, which may be absent.
[[nodiscard]] ErrorReport report_of(int status, const json::Cursor& error,
                                    std::string_view message);

[[nodiscard]] FailureKind kind_of(const ErrorReport& report);
[[nodiscard]] bool is_from_filter(const ErrorReport& report);

// See the members of Failure.
[[nodiscard]] bool blames_address(const ErrorReport& report);
[[nodiscard]] bool blames_forcing(const ErrorReport& report);
[[nodiscard]] std::optional<std::uint64_t> affordable_tokens(const ErrorReport& report);

}  // namespace holdform::provider
