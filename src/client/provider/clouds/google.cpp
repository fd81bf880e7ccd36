// The addresses of Vertex AI:
//
//   HOST/VERSION/projects/PROJECT/locations/LOCATION/publishers/MAKER/models/MODEL:METHOD
//
// A base URL may end anywhere in this. With only an API key there is no project and no location.
#include <algorithm>
#include <functional>

#include "provider/clouds/clouds.hpp"
#include "provider/issued_key.hpp"
#include "provider/key_source.hpp"
#include "provider/request_fields.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

extern const WireFormat anthropic_format;

namespace {

constexpr std::string_view vertex_domain = "aiplatform.googleapis.com";

bool is_vertex_name(std::string_view name, std::string_view marks) {
  const auto is_allowed = [&](char c) {
    return text::is_word(c) || marks.find(c) != std::string_view::npos;
  };
  return !is_only_dots(name) && std::ranges::all_of(name, is_allowed);
}

/// The location that a host of Vertex AI stands for, or "".
std::string location_of_host(const std::string& host) {
  if (host == vertex_domain) return "global";
  const std::string regional = "-" + std::string(vertex_domain);
  if (host.ends_with(regional)) return host.substr(0, host.size() - regional.size());
  const std::vector<std::string> labels = split_at('.', host);
  const bool is_multi_region = labels[0] == "aiplatform" && host.ends_with(".rep.googleapis.com");
  return is_multi_region ? labels[1] : "";
}

/// The three locations that are no regions have hosts of another form.
void choose_vertex_host(BaseUrl& base) {
  const std::string location = location_of_host(base.host());
  if (base.origin != "https://" + location + "-" + std::string(vertex_domain)) return;
  if (location == "global") base.origin = "https://" + std::string(vertex_domain);
  if (location == "us" || location == "eu") {
    base.origin = "https://aiplatform." + location + ".rep.googleapis.com";
  }
}

/// Leaves in `base` what stands before the project, and gives the project, or "". What the address
/// says outranks the variables.
std::string take_project_and_location(AddressDraft& draft) {
  std::string& location = draft.address.target.region;
  // Google's global host also passes requests on to a region.
  const std::string of_host = location_of_host(draft.base.host());
  if (!of_host.empty() && of_host != "global") location = of_host;
  std::string project = draft.value_of(draft.row.project);
  if (project.empty()) project = draft.access.credentials_project;
  if (const auto rest = draft.base.cut_path_at("/projects")) {
    const std::vector<std::string> segments = split_at('/', *rest);
    project = segments[0];
    if (segments.size() > 2 && segments[1] == "locations") location = segments[2];
  } else {
    draft.base.cut_path_at("/publishers");
  }
  if (location.empty()) location = "global";
  if (!is_host_label(location)) draft.refuse("the base URL names no location of Vertex AI");
  // Old projects have ids such as "example.com:name".
  if (!project.empty() && !is_vertex_name(project, "-.:")) {
    draft.refuse_part("project", draft.row.project, "my-project");
  }
  return project;
}

/// The model's part of the path, from any of the names that Google's SDK takes.
std::string vertex_resource(const AddressDraft& draft, const std::string& parent,
                            const std::string& maker) {
  std::string name = "/" + draft.address.target.model;
  if (name.starts_with(parent + "/")) name.erase(0, parent.size());
  if (name.starts_with("/projects/")) {
    draft.refuse(
        "a model's name cannot choose the project or the location; set those, and leave "
        "projects/PROJECT/locations/LOCATION/ out");
  }
  const std::string models = "/publishers/" + maker + "/models/";
  const std::string tuned = "/endpoints/";
  for (const std::string& start : {models, tuned, "/" + maker + "/", {"/models/"}, {"/"}}) {
    if (!name.starts_with(start) || !is_vertex_name(name.substr(start.size()), "-.@")) continue;
    return (start == tuned ? tuned : models) + name.substr(start.size());
  }
  draft.refuse("Vertex AI is asked for a Gemini or Claude model by its id, or for endpoints/ID");
}

void add_vertex_version(AddressDraft& draft, bool is_claude) {
  std::string& path = draft.base.path;
  if (path.substr(path.rfind('/') + 1).starts_with("v1")) return;
  if (is_claude) {
    // Anthropic's SDK adds no version to the address in its variable.
    const bool is_whole = draft.base_variable == "ANTHROPIC_VERTEX_BASE_URL";
    if (!is_whole || draft.base.is_in("googleapis.com")) path += "/v1";
    return;
  }
  const std::string version = read_variable(draft.environment, "GOOGLE_GENAI_API_VERSION");
  const bool is_usual = version == "beta" || is_only_dots(version);
  path += "/" + (is_usual ? "v1beta1" : as_path_segment(version));
}

bool has_google_api_key(const AddressDraft& draft) {
  const Access& access = draft.access;
  if (!access.key.empty()) return !is_access_token(text::trimmed(access.key));
  const auto is_set = [&](const KeyVariable& key) {
    return !key.is_bearer_token && !read_variable(draft.environment, key.name).empty();
  };
  return has_header(access.headers, draft.address.key_header.name) ||
         std::ranges::any_of(draft.address.key_variables, is_set);
}

/// A token is of no use without a project. With one, Google's SDK passes over GOOGLE_API_KEY, which
/// may well be for the Gemini API; here it is still tried if no library can make a token.
void choose_google_keys(AddressDraft& draft, bool has_project, bool is_claude) {
  Address& address = draft.address;
  const bool has_source = chosen_key_source(draft.row, draft.access, draft.environment).has_value();
  if (has_project) {
    if (default_key_source(address.target, draft.access)) {
      std::erase(address.key_variables, KeyVariable{"GOOGLE_API_KEY"});
    }
  } else if (!is_claude && !has_source && has_google_api_key(draft)) {
    std::erase_if(address.key_variables, std::mem_fn(&KeyVariable::is_bearer_token));
  } else if (is_claude || (address.needs_key && (has_source || !draft.access.key_optional))) {
    draft.refuse_part("project", draft.row.project, "my-project");
  }
}

}  // namespace

void finish_google_address(AddressDraft& draft) {
  Target& target = draft.address.target;
  BaseUrl& base = draft.base;
  const bool is_claude = &draft.row.wire_format == &anthropic_format;
  choose_vertex_host(base);
  draft.address.needs_key |= base.is_in("googleapis.com");
  const std::string project = take_project_and_location(draft);
  add_vertex_version(draft, is_claude);
  base.take_parameter("alt");

  const std::string parent =
      project.empty() ? "" : "/projects/" + project + "/locations/" + target.region;
  const std::string model =
      parent + vertex_resource(draft, parent, is_claude ? "anthropic" : "google");
  target.url = base.with(model + (is_claude ? ":rawPredict" : ":generateContent"));
  target.stream_url =
      base.with(model + (is_claude ? ":streamRawPredict" : ":streamGenerateContent"),
                draft.row.wire_format.http.stream_query);
  choose_google_keys(draft, !project.empty(), is_claude);
}

}  // namespace holdform::provider
