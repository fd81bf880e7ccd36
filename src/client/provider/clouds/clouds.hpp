// The clouds serve a wire format at paths of their own, and show their users an address in many
// forms. Each function here takes any of those forms, and makes of it the one for a request.
#pragma once

#include <string>
#include <string_view>

#include "provider/address.hpp"

namespace holdform::provider {

/// An address in the making.
struct AddressDraft {
  /// The row for this model, which may still be changed.
  Provider& row;
  const Access& access;
  const Environment& environment;
  /// Its target has the provider, the model, and the region if the row or a variable names one.
  Address address;
  BaseUrl base;
  /// The variable that gave `base`, or empty.
  std::string_view base_variable;
  /// Whether `base` is the row's own.
  bool is_default_base = false;

  /// The value of the first of the part's variables that is set, else the row's.
  [[nodiscard]] std::string value_of(const AddressPart& part) const;
  /// Throws ConfigError, which names the model.
  [[noreturn]] void refuse(const std::string& problem) const;
  /// Throws ConfigError, which says how to give the part that `noun` names.
  [[noreturn]] void refuse_part(std::string_view noun, const AddressPart& part,
                                std::string_view example) const;
  /// Sets the target's addresses to `base` and the path of the wire format.
  void use_path_of_wire_format();
};

// Each sets the target's addresses, and throws ConfigError.
void finish_aws_address(AddressDraft& draft);
void finish_azure_address(AddressDraft& draft);
void finish_google_address(AddressDraft& draft);

[[nodiscard]] bool is_aws_region(std::string_view region);
/// "" if `model` is no ARN, or names no region.
[[nodiscard]] std::string region_of_arn(std::string_view model);
/// Whether it can stand between two dots of a host.
[[nodiscard]] bool is_host_label(std::string_view label);

/// Whether a server would read the text, as a segment of a path, as "here" or "one up".
[[nodiscard]] inline bool is_only_dots(std::string_view text) {
  return text.find_first_not_of('.') == std::string_view::npos;
}

}  // namespace holdform::provider
