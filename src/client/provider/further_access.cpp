// Two rows of one service share what the user gave. But one row may stand for two services: Claude
// on Azure or Vertex AI has variables of its own, which can name another resource or a gateway.
// Then the two addresses decide.
#include "provider/further_access.hpp"

#include <algorithm>
#include <vector>

#include "provider/address.hpp"

namespace holdform::provider {

namespace {

const Provider& row_for_model(std::string_view label, const ProviderTable* table) {
  const Provider& named = provider_of(label, table);
  const Provider* const variant = named.variant_for_model(label.substr(label.find('/') + 1));
  return variant != nullptr ? *variant : named;
}

/// Whether a variable that `other` does not read gives `row` its host.
bool has_own_host(const Provider& row, const Provider& other, const Environment& environment) {
  std::vector<std::string_view> names = row.base_url_variables;
  if (row.cloud == Cloud::azure) {
    names.insert(names.end(), row.project.variables.begin(), row.project.variables.end());
  }
  return std::ranges::any_of(names, [&](std::string_view name) {
    return std::ranges::count(other.base_url_variables, name) == 0 &&
           !read_variable(environment, name).empty();
  });
}

/// Equal for two hosts that take the same key: Google's own, or those of one Azure resource.
std::string recipient_of(std::string_view model, const Access& access,
                         const Environment& environment) {
  const BaseUrl base =
      parse_base_url(find_address(model, access, environment).target.url).value_or(BaseUrl());
  if (base.is_in("googleapis.com")) return "google";
  for (const std::string_view domain :
       {"openai.azure.com", "services.ai.azure.com", "cognitiveservices.azure.com"}) {
    if (base.is_in(domain)) return "azure " + split_at('.', base.host())[0];
  }
  return base.origin;
}

bool shares_access(std::string_view model, std::string_view first, const Access& given,
                   const Environment& environment) {
  const ProviderTable* const table = given.providers.get();
  if (!provider_of(model, table).is_same_service(provider_of(first, table))) return false;
  const Provider& row = row_for_model(model, table);
  const Provider& first_row = row_for_model(first, table);
  if (row.is_same_service(first_row)) return true;
  if (!given.base_url.empty() && !has_own_host(row, first_row, environment)) return true;
  Access own = given;
  own.base_url.clear();
  return recipient_of(model, own, environment) == recipient_of(first, given, environment);
}

}  // namespace

Access access_for(std::string_view model, std::span<const std::string> earlier, const Access& given,
                  const Environment& environment) {
  if (earlier.empty()) return given;
  Access access = shares_access(model, earlier.front(), given, environment)
                      ? given
                      : given.for_other_services();
  const ProviderTable* const table = given.providers.get();
  access.is_further_model = std::ranges::any_of(earlier, [&](const std::string& other) {
    return row_for_model(other, table).is_same_service(row_for_model(model, table)) &&
           other.substr(other.find('/')) != model.substr(model.find('/'));
  });
  return access;
}

}  // namespace holdform::provider
