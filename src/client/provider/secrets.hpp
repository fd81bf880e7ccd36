// Which of the user's settings are secret, and how they are kept out of what holdform prints.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::provider {

/// For a header, a query parameter or a field of a request, such as "X-Api-Key" or "accessToken".
[[nodiscard]] bool names_a_credential(std::string_view name);
/// By its name, by its form (a bearer token, or "sk-..."), or by a hint in the name of a random
/// value.
[[nodiscard]] bool is_credential(std::string_view name, std::string_view value);
/// Finds those that are part of a setting: of an address, a connection string, a list of cookies or
/// JSON in a string. `is_secret` says that the setting as a whole is a credential.
void add_credentials_within(std::string_view text, bool is_secret, std::vector<std::string>& found);
/// Finds the words of a text that are keys by their form alone.
void add_keys_of_known_form(std::string_view text, std::vector<std::string>& found);
/// The credentials in a JSON object that is merged into each request.
[[nodiscard]] std::vector<std::string> credentials_in(json::Value extra_body);

/// Whether a key is one that people type for a server that wants none, such as "EMPTY", "anything"
/// or "sk-no-key-required". It guards nothing, and may well occur in an answer.
[[nodiscard]] bool is_placeholder_key(std::string_view key);

// These three find a secret also where escapes spell it, in a string or in JSON inside strings.

[[nodiscard]] bool holds_a_secret(std::string_view text, std::span<const std::string> secrets);
/// Replaces each secret with "[redacted]". A JSON text stays JSON.
[[nodiscard]] std::string redact(std::string text, std::span<const std::string> secrets);
/// Puts a "*" for each character of a secret, so that no offset into a plain text moves.
[[nodiscard]] std::string masked(std::string_view text, std::span<const std::string> secrets);

}  // namespace holdform::provider
