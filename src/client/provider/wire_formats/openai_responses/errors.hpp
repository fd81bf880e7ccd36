// The errors of OpenAI's Responses API.
#pragma once

#include "provider/error_classification.hpp"

namespace holdform::provider {

// Most are those of Chat Completions, whose signs are tried on every error.

/// A response that has failed still comes with the status 200, and no wait mends these.
inline constexpr ErrorSign responses_codes[] = {
    {FailureKind::other,
     "data_residency_mismatch|invalid_image|invalid_image_format|invalid_base64_image|"
     "invalid_image_url|image_too_large|image_too_small|image_parse_error|invalid_image_mode|"
     "image_file_too_large|unsupported_image_media_type|empty_image_file|"
     "failed_to_download_image|image_file_not_found"}};

inline constexpr FilterSigns responses_filter{
    .codes = "bio_policy|misalignment_policy_violation|image_content_policy_violation"};

inline constexpr RequestPhrases responses_phrases{.token_cap = "max_output_tokens",
                                                  .mode = "text.format"};

inline constexpr ErrorSigns openai_responses_errors{
    .codes = responses_codes, .filter = responses_filter, .request_phrases = responses_phrases};

}  // namespace holdform::provider
