#pragma once

#include <string_view>

#include "format/text_reader.hpp"

namespace holdform::format {

// RFC 3339.
bool is_date(std::string_view text);
bool is_time(std::string_view text);
bool is_date_time(std::string_view text);
/// Wider than RFC 3339 in two ways that ISO 8601 allows and Pydantic writes: any unit may be left
/// out ("PT1H2S"), and seconds may have a fraction ("PT1.5S").
bool is_duration(std::string_view text);

// RFC 2673, 4291, 5321 and 6531.
bool is_ipv4(std::string_view text);
bool is_ipv6(std::string_view text);
bool is_email(std::string_view text, Alphabet alphabet);

/// RFC 1123 and 5890. Unicode's general categories stand in for the IDNA tables, and
/// normalisation is not checked.
bool is_hostname(std::string_view text, Alphabet alphabet);

// RFC 3986, 3987 and 6570.
bool is_uri(std::string_view text, Alphabet alphabet);
bool is_uri_reference(std::string_view text, Alphabet alphabet);
bool is_uri_template(std::string_view text);

}  // namespace holdform::format
