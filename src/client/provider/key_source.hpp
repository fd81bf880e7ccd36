// Which source of changing keys, if any, serves a model.
#pragma once

#include <optional>

#include "provider/credentials.hpp"
#include "provider/target.hpp"

namespace holdform::provider {

/// The one that was given, or else the provider's key command in the environment, unless a key was
/// given. It outranks the variables that hold keys.
[[nodiscard]] std::optional<KeySource> chosen_key_source(const Provider& provider,
                                                         const Access& access,
                                                         const Environment& environment);

/// The keys in AWS's own variables. Throws ConfigError if only half of them is set.
[[nodiscard]] std::optional<IssuedKey> aws_keys_in(const Environment& environment);

/// For a target that has no key: the default credentials of its cloud, if the host has the library.
[[nodiscard]] std::optional<KeySource> default_key_source(const Target& target,
                                                          const Access& access);

}  // namespace holdform::provider
