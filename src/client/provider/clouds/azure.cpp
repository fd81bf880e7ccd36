// Azure's addresses. One resource serves all of these, and its portal shows any of them:
//
//   /openai/v1/chat/completions, /openai/v1/responses       no version; the default
//   /openai/deployments/NAME/chat/completions?api-version=  the dated form
//   /openai/responses?api-version=                          the dated form of Responses
//   /models/chat/completions?api-version=                   Foundry's models of other makers
//   /anthropic/v1/messages                                  Claude
//
// What stands before these, such as a gateway's path, is kept.
#include "provider/clouds/clouds.hpp"
#include "provider/request_fields.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

extern const WireFormat anthropic_format;
extern const WireFormat openai_responses_format;

namespace {

constexpr std::string_view azure_dated_version = "2024-10-21";
constexpr std::string_view azure_foundry_version = "2024-05-01-preview";
/// Earlier versions refuse `max_completion_tokens` and `stream_options`.
constexpr std::string_view azure_first_with_new_fields = "2024-09";
constexpr std::string_view azure_first_with_responses = "2025-03";

enum class AzureForm : std::uint8_t {
  resource,    // Nothing but the resource.
  v1,          // With /openai/v1.
  deployment,  // With /openai/deployments/NAME.
  foundry,     // With /models.
  whole,       // One that lacks at most the endpoint, such as that of a single model.
};

struct AzurePath {
  AzureForm form = AzureForm::resource;
  /// As it was written, so already escaped.
  std::string deployment;
};

/// Leaves in `base` what stands before Azure's own part of the path.
AzurePath take_azure_path(BaseUrl& base) {
  if (const auto rest = base.cut_path_at("/openai/deployments")) {
    return {AzureForm::deployment, split_at('/', *rest)[0]};
  }
  const auto take_ending = [&](std::string_view ending) {
    return base.path.ends_with(ending) && base.cut_path_at(ending).has_value();
  };
  const bool had_endpoint =
      take_ending("/chat/completions") || take_ending("/responses") || take_ending("/messages");
  if (take_ending("/openai/v1")) return {AzureForm::v1};
  if (take_ending("/models")) return {AzureForm::foundry};
  if (take_ending("/openai") || take_ending("/anthropic") || take_ending("/anthropic/v1"))
    return {};
  const bool is_whole =
      had_endpoint || base.path.ends_with("/v1") || base.is_in("models.ai.azure.com");
  return {is_whole ? AzureForm::whole : AzureForm::resource};
}

bool is_dated(std::string_view version) {
  return !version.empty() && text::is_digit(version[0]);
}

bool is_model_of_openai(std::string_view model) {
  const std::string name = text::lowered(model);
  return text::holds(name, "gpt") || (name.size() > 1 && name[0] == 'o' && text::is_digit(name[1]));
}

void use_old_chat_fields(Provider& row) {
  row.token_cap_field = "max_tokens";
  if (row.body_changes.empty()) row.body_changes = R"({"stream_options":null})";
}

/// Each of these two adds to the path, and gives the API version that the address needs, if any.
std::string lead_to_azure_chat(AddressDraft& draft, const AzurePath& path, std::string version) {
  const std::string& model = draft.address.target.model;
  if (path.form == AzureForm::foundry) {
    if (!is_model_of_openai(model)) draft.row.token_cap_field = "max_tokens";
    draft.base.path += "/models";
    return version.empty() ? std::string(azure_foundry_version) : version;
  }
  if (path.form != AzureForm::deployment && !is_dated(version)) {
    draft.base.path += "/openai/v1";
    return version;
  }
  if (!is_dated(version)) version = azure_dated_version;
  if (version < azure_first_with_new_fields) use_old_chat_fields(draft.row);
  // As in OpenAI's SDK, the deployment in the address outranks the model's name.
  const bool is_named = !path.deployment.empty() && !draft.access.is_further_model;
  if (!is_named && is_only_dots(model)) draft.refuse("this is no deployment's name");
  draft.base.path += "/openai/deployments/" + (is_named ? path.deployment : as_path_segment(model));
  return version;
}

std::string lead_to_azure_responses(BaseUrl& base, const std::string& version) {
  const bool is_served = is_dated(version) && version >= azure_first_with_responses;
  base.path += is_served ? "/openai" : "/openai/v1";
  return is_served || !is_dated(version) ? version : "";
}

}  // namespace

void finish_azure_address(AddressDraft& draft) {
  BaseUrl& base = draft.base;
  for (const std::string_view domain : find_provider("azure")->domains) {
    draft.address.needs_key |= base.is_in(domain);
  }
  const AzurePath path = take_azure_path(base);
  if (path.form == AzureForm::whole) return draft.use_path_of_wire_format();

  std::string version = base.take_parameter("api-version");
  if (path.form == AzureForm::v1) {
    // Of the versions, it takes only "v1" and "preview".
    if (is_dated(version)) version.clear();
  } else if (version.empty() && path.form != AzureForm::foundry) {
    version = as_path_segment(draft.value_of({{"OPENAI_API_VERSION", "AZURE_OPENAI_API_VERSION"}}));
  }
  if (&draft.row.wire_format == &anthropic_format) {
    // Claude is served by a resource, and not by its projects.
    base.cut_path_at("/api/projects");
    base.path += "/anthropic";
    version.clear();
  } else if (&draft.row.wire_format == &openai_responses_format) {
    version = lead_to_azure_responses(base, version);
  } else {
    version = lead_to_azure_chat(draft, path, std::move(version));
  }
  if (!version.empty()) base.parameters.push_back("api-version=" + version);
  draft.use_path_of_wire_format();
}

}  // namespace holdform::provider
