// SHA-256 and HMAC from OpenSSL, which is loaded when a request is first signed. Linking it would
// slow every start of the program.
#pragma once

#include "provider/aws_signature.hpp"

namespace holdform::program {

/// Each throws std::runtime_error if the library cannot be loaded.
[[nodiscard]] provider::Hashes hashes_of_libcrypto();

}  // namespace holdform::program
