// Finds a row by its name. provider_table.cpp reads the rows.
#include "provider/providers.hpp"

#include <algorithm>

#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "provider/wire_format.hpp"
#include "text/edit_distance.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::provider {

namespace {

std::string letters_and_digits(std::string_view name) {
  std::string kept = text::lowered(name);
  std::erase_if(kept, [](char c) { return !text::is_alnum(c); });
  return kept;
}

/// Lower for a likelier guess at what `written` stands for; nothing if it is no guess at all.
std::optional<std::size_t> remoteness(std::string_view written, std::string_view name) {
  if (written == name) return 0;
  const std::size_t most = name.size() > 5 ? 2 : 1;
  if (const std::size_t edits = text::edit_distance(written, name, most); edits <= most) {
    return edits;
  }
  // Such as "azure_openai", "gpt-4o" and "open".
  const bool shares_start =
      written.starts_with(name) || (written.size() > 2 && name.starts_with(written));
  if (shares_start || std::ranges::is_permutation(written, name)) return 3;
  return std::nullopt;
}

const Provider* nearest_provider(std::string_view written, const ProviderTable& table) {
  const std::string wanted = letters_and_digits(written);
  const Provider* nearest = nullptr;
  std::size_t least = SIZE_MAX;
  for (const Provider& row : table.rows()) {
    std::vector<std::string_view> names = row.other_names;
    names.push_back(row.name);
    for (const std::string_view name : names) {
      const std::size_t distance = remoteness(wanted, letters_and_digits(name)).value_or(SIZE_MAX);
      if (distance >= least) continue;
      least = distance;
      nearest = &row;
    }
  }
  return nearest;
}

std::string why_no_provider(std::string_view model, const ProviderTable& table) {
  const std::size_t slash = model.find('/');
  // Other libraries write "PROVIDER:NAME".
  const std::size_t colon = model.find(':');
  const std::size_t end =
      colon < slash && table.find(model.substr(0, colon)) != nullptr ? colon : slash;
  const std::string_view written = model.substr(0, end);
  const std::string_view rest = end < model.size() ? model.substr(end + 1) : model;
  const Provider* const named = table.find(written);
  if (named != nullptr && (end == std::string_view::npos || rest.empty())) {
    return json::quoted(model) + " names no model; write " + std::string(named->name) + "/NAME";
  }

  const bool is_unknown = end != std::string_view::npos && named == nullptr;
  std::string message = is_unknown ? "there is no provider " + json::quoted(written)
                                   : "the model " + json::quoted(model) + " is not PROVIDER/NAME";
  const Provider* const nearest = nearest_provider(written, table);
  message += nearest == nullptr
                 ? "."
                 : "; did you mean " + json::quoted(std::string(nearest->name) + "/" += rest) + "?";
  std::string known;
  for (const Provider& row : table.rows()) text::append_listed(known, row.name);
  message += " The providers are " + known + ".";
  if (!is_unknown) return message;
  return message +
         " For another service, use openai-compatible/NAME with its base URL, or give it a row in "
         "a providers file";
}

}  // namespace

std::span<const Route> Provider::routes(std::optional<Mode> demanded) const {
  const bool is_overruled = has_guessed_routes && demanded &&
                            std::ranges::count(own_routes, *demanded, &Route::mode) == 0;
  return own_routes.empty() || is_overruled ? wire_format.modes.routes : own_routes;
}

const Route& Provider::route_as_written() const {
  return own_routes.empty() ? wire_format.modes.as_written : own_routes.front();
}

bool Provider::is_same_service(const Provider& other) const {
  // Two rows that say nothing of their address have nothing in common.
  if (base_url.empty() && base_url_variables.empty()) return name == other.name;
  return base_url == other.base_url && base_url_variables == other.base_url_variables &&
         key_variables == other.key_variables && region == other.region && project == other.project;
}

const Provider* Provider::variant_for_model(std::string_view model) const {
  const std::string lower = text::lowered(model);
  for (const ProviderVariant& variant : variants) {
    for (const std::string_view word : variant.models) {
      if (text::holds(lower, text::lowered(word))) return &variant.row;
    }
  }
  return nullptr;
}

const Provider* Provider::variant_for_path(std::string_view path) const {
  for (const ProviderVariant& variant : variants) {
    for (const std::string_view ending : variant.paths) {
      if (path.ends_with(ending)) return &variant.row;
    }
  }
  return nullptr;
}

const Provider* ProviderTable::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      rows_, [&](const Provider& row) { return json::same_name(name, row.name); });
  return found == rows_.end() ? nullptr : &*found;
}

std::span<const Provider> providers() {
  return ProviderTable::built_in().rows();
}

const Provider* find_provider(std::string_view name) {
  return ProviderTable::built_in().find(name);
}

const Provider& provider_of(std::string_view model, const ProviderTable* table) {
  const ProviderTable& known = table != nullptr ? *table : ProviderTable::built_in();
  if (const std::size_t slash = model.find('/'); slash < model.size() - 1) {
    if (const Provider* const provider = known.find(model.substr(0, slash))) return *provider;
  }
  throw ConfigError(why_no_provider(model, known));
}

}  // namespace holdform::provider
