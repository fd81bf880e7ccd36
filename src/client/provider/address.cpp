// The provider's row gives the base URL, and its wire format or its cloud gives the path. What the
// user passed outranks the environment, which outranks the row.
#include "provider/address.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "provider/clouds/clouds.hpp"
#include "provider/secrets.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// The place of the first of `names` that is set, or their end.
auto first_set(const std::vector<std::string_view>& names, const Environment& environment) {
  return std::ranges::find_if(
      names, [&](std::string_view name) { return !read_variable(environment, name).empty(); });
}

std::string part_value(const AddressPart& part, const Environment& environment) {
  const auto name = first_set(part.variables, environment);
  return name == part.variables.end() ? std::string(part.otherwise)
                                      : read_variable(environment, *name);
}

std::string part_advice(std::string_view noun, const AddressPart& part, std::string_view example,
                        const Environment& environment) {
  const auto name = first_set(part.variables, environment);
  const std::string such = ", such as " + std::string(example);
  if (name != part.variables.end()) {
    return std::string(*name) + " must hold the name of a " + std::string(noun) + such;
  }
  const std::string place =
      part.variables.empty() ? "the provider's row" : std::string(part.variables[0]);
  return "name a " + std::string(noun) + " in " + place + such;
}

bool is_on_this_machine(std::string_view url) {
  const std::optional<BaseUrl> base = parse_base_url(url);
  return base && text::is_one_of(base->host(), {"localhost", "127.0.0.1", "[::1]"});
}

bool is_address_of(const BaseUrl& base, std::string_view url) {
  const std::optional<BaseUrl> other = parse_base_url(url);
  return other && base.has_origin_of(*other);
}

void note_secrets_in_url(const BaseUrl& base, std::vector<std::string>& secrets) {
  if (const std::size_t at = base.origin.rfind('@'); at != std::string::npos) {
    const std::size_t user = base.origin.find("://") + 3;
    const std::string login = base.origin.substr(user, at - user);
    secrets.push_back(login.substr(login.find(':') + 1));
  }
  for (const std::string_view pair : base.parameters) {
    const std::size_t equals = pair.find('=');
    const std::string_view value = pair.substr(equals + 1);
    if (is_credential(pair.substr(0, equals), value)) secrets.emplace_back(value);
  }
}

KeyHeader key_header_of(const Provider& row) {
  if (text::lowered(row.key_header) == "authorization") return bearer_token_header;
  return row.key_header.empty() ? row.wire_format.http.key_header : KeyHeader{row.key_header};
}

/// People leave out the end of a base URL that the service's own SDK adds, or that its docs do.
void complete_path(BaseUrl& base, const Provider& row) {
  const std::optional<BaseUrl> own = parse_base_url(row.base_url);
  if (own && base.has_origin_of(*own) && own->path.starts_with(base.path + "/")) {
    base.path = own->path;
  } else if (!base.path.ends_with("/v1") && !base.path.ends_with("/chat/completions")) {
    base.path += row.added_path;
  }
}

/// A row that is pointed at another row's service speaks as that one does. Its name, its key and
/// its headers stay its own.
void speak_as_service_at(const BaseUrl& base, std::string_view model, const ProviderTable& table,
                         Provider& row) {
  for (const Provider& other : table.rows()) {
    const Provider* const variant = other.variant_for_model(model);
    const Provider& service = variant != nullptr ? *variant : other;
    if (other.local || &service.wire_format != &row.wire_format) continue;
    const auto holds_host = [&](std::string_view domain) { return base.is_in(domain); };
    if (!is_address_of(base, other.base_url) && std::ranges::none_of(other.domains, holds_host)) {
      continue;
    }
    row.token_cap_field = service.token_cap_field;
    row.own_routes = service.own_routes;
    row.has_guessed_routes = true;
    row.body_changes = service.body_changes;
    row.returned_fields = service.returned_fields;
    row.shows_schema = service.shows_schema;
    return;
  }
}

/// A copy that can be changed, and that keeps the texts of its table alive.
std::shared_ptr<Provider> own_copy(const Provider& row,
                                   std::shared_ptr<const ProviderTable> table) {
  using Held = std::pair<std::shared_ptr<const ProviderTable>, Provider>;
  const auto held = std::make_shared<Held>(std::move(table), row);
  held->second.variants.clear();
  return {held, &held->second};
}

class AddressFinder {
 public:
  AddressFinder(std::string_view label, const Access& access, const Environment& environment)
      : label_(label),
        model_(label.substr(label.find('/') + 1)),
        access_(access),
        environment_(environment),
        table_(access.providers ? *access.providers : ProviderTable::built_in()),
        named_(provider_of(label, &table_)),
        for_model_(named_.variant_for_model(model_)),
        row_(for_model_ != nullptr ? *for_model_ : named_),
        lender_(table_.find(row_.borrows_variables_of)) {}

  Address find() && {
    if (row_.is_in_process()) return in_process();
    const std::string region = checked_region();
    const BaseUrl base = parsed(choose_base_url(region));
    const Provider* const for_path =
        for_model_ == nullptr ? named_.variant_for_path(base.path) : nullptr;
    const auto row = own_copy(for_path != nullptr ? *for_path : row_, access_.providers);

    AddressDraft draft{*row, access_, environment_, {}, base, base_variable_, is_default_base_};
    Address& address = draft.address;
    address.target.provider = row;
    address.target.model = model_;
    address.target.region = region;
    address.key_variables = key_variables(*row, base);
    address.key_header = key_header_of(*row);
    const bool is_own_service = is_default_base_ || is_address_of(base, row->base_url);
    address.needs_key = is_own_service && !row->local && !address.key_variables.empty();
    note_secrets_in_url(base, address.target.secrets);
    if (!row->body_changes.empty()) {
      const auto changes = json::Document::parse(row->body_changes);
      for (std::string& secret : credentials_in(changes.root())) {
        address.target.secrets.push_back(std::move(secret));
      }
    }

    if (row->cloud == Cloud::aws) finish_aws_address(draft);
    if (row->cloud == Cloud::azure) finish_azure_address(draft);
    if (row->cloud == Cloud::google) finish_google_address(draft);
    if (row->cloud == Cloud::none) {
      // A row that the user wrote already says how to speak.
      if (!is_own_service && !row->local && find_provider(row->name) != nullptr) {
        speak_as_service_at(base, model_, table_, *row);
      }
      if (!is_default_base_) complete_path(draft.base, *row);
      draft.use_path_of_wire_format();
    }
    return std::move(address);
  }

 private:
  [[nodiscard]] Address in_process() const {
    Address address;
    address.target.provider = own_copy(row_, access_.providers);
    address.target.model = model_;
    // No shell expands a tilde that follows "gguf/".
    address.target.url = address.target.stream_url =
        std::string(in_process_scheme) +
        (model_.starts_with("~/") ? read_variable(environment_, "HOME") + model_.substr(1)
                                  : model_);
    return address;
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw ConfigError("no address for " + std::string(label_) + ": " + problem);
  }

  [[noreturn]] void refuse_region() const {
    refuse(part_advice("region", row_.region,
                       row_.cloud == Cloud::google ? "us-central1 or global" : "us-east-1",
                       environment_));
  }

  [[nodiscard]] std::string checked_region() const {
    std::string region = text::lowered(part_value(row_.region, environment_));
    if (row_.cloud == Cloud::aws) {
      // A second row with a region of its own is there to reach that region.
      if (!access_.session_region.empty() && row_.region.otherwise.empty()) {
        region = access_.session_region;
      }
      // Only its own region serves an ARN, but a gateway may stand in any.
      const std::string of_arn = region_of_arn(model_);
      const bool has_address = !text::is_blank_text(access_.base_url) || !base_variable().empty();
      if (!of_arn.empty() && (region.empty() || !has_address)) region = of_arn;
    }
    if (!region.empty() && !is_host_label(region)) refuse_region();
    return region;
  }

  /// The row's base URL, or "" if it has none or needs a project that is not named.
  [[nodiscard]] std::string filled_base_url(const std::string& region) const {
    constexpr std::string_view region_mark = "{region}";
    constexpr std::string_view project_mark = "{project}";
    std::string url(row_.base_url);
    while (text::holds(url, region_mark)) {
      if (region.empty() || (row_.cloud == Cloud::aws && !is_aws_region(region))) refuse_region();
      url.replace(url.find(region_mark), region_mark.size(), region);
    }
    while (text::holds(url, project_mark)) {
      const std::string project = part_value(row_.project, environment_);
      if (project.empty()) return "";
      if (!is_host_label(project)) {
        refuse(part_advice("resource", row_.project, "my-resource", environment_));
      }
      url.replace(url.find(project_mark), project_mark.size(), project);
    }
    return url;
  }

  /// The variable that holds the address, or "".
  [[nodiscard]] std::string_view base_variable() const {
    const bool is_off =
        row_.cloud == Cloud::aws &&
        text::lowered(read_variable(environment_, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS")) == "true";
    const auto name = first_set(row_.base_url_variables, environment_);
    return is_off || name == row_.base_url_variables.end() ? "" : *name;
  }

  std::string choose_base_url(const std::string& region) {
    if (std::string given(text::trimmed(access_.base_url)); !given.empty()) return given;
    base_variable_ = base_variable();
    if (!base_variable_.empty()) return read_variable(environment_, base_variable_);
    // The borrowed address may be that of a hosted service, which must not get prompts that were
    // meant to stay here.
    std::string borrowed = borrowed_base_url();
    if (row_.local && is_on_this_machine(borrowed)) return borrowed;
    std::string own = filled_base_url(region);
    is_default_base_ = !own.empty();
    if (is_default_base_) return own;
    if (!row_.local && !borrowed.empty()) return borrowed;

    std::string advice = "give a base URL";
    for (const auto* names : {&row_.project.variables, &row_.base_url_variables}) {
      for (const std::string_view name : *names) advice.append(", or set ").append(name);
    }
    refuse(advice);
  }

  [[nodiscard]] std::string borrowed_base_url() const {
    if (lender_ == nullptr) return "";
    return part_value({lender_->base_url_variables, row_.local ? "" : lender_->base_url},
                      environment_);
  }

  [[nodiscard]] BaseUrl parsed(std::string url) const {
    if (!text::holds(url, "://") && row_.local) {
      // A variable such as OLLAMA_HOST holds "HOST" or "HOST:PORT".
      const std::size_t port = row_.base_url.rfind(':');
      if (url.find_first_of(":/") == std::string::npos && port != row_.base_url.find(':')) {
        url += row_.base_url.substr(port);
      }
      url.insert(0, "http://");
    } else if (!text::holds(url, "://") && row_.cloud != Cloud::none &&
               text::holds(url.substr(0, url.find('/')), ".")) {
      // Their consoles show a host without its scheme.
      url.insert(0, "https://");
    }
    std::optional<BaseUrl> base = parse_base_url(url);
    if (!base) {
      const std::string place = base_variable_.empty() ? "" : " in " + std::string(base_variable_);
      throw ConfigError("the base URL for " + std::string(row_.name) + place + " must be " +
                        std::string(base_url_rule));
    }
    for (const std::string_view ending : row_.wire_format.http.dropped_endings) {
      if (base->path.ends_with(ending)) base->cut_path_at(ending);
    }
    return std::move(*base);
  }

  /// A borrowed key goes only where its own provider's SDK would send it.
  [[nodiscard]] std::vector<KeyVariable> key_variables(const Provider& row,
                                                       const BaseUrl& base) const {
    std::vector<KeyVariable> variables = row.key_variables;
    if (lender_ == nullptr) return variables;
    const bool is_given_to_lender = lender_ == &named_ && !text::is_blank_text(access_.base_url);
    const std::string borrowed = borrowed_base_url();
    if (is_given_to_lender || is_address_of(base, borrowed) ||
        (!row.local && is_address_of(base, "https://" + borrowed))) {
      variables.insert(variables.end(), lender_->key_variables.begin(),
                       lender_->key_variables.end());
    }
    return variables;
  }

  std::string_view label_;
  std::string model_;
  const Access& access_;
  const Environment& environment_;
  const ProviderTable& table_;
  const Provider& named_;
  const Provider* for_model_;
  /// The one of the two before it that says where to look for the address.
  const Provider& row_;
  const Provider* lender_;
  std::string_view base_variable_;
  bool is_default_base_ = false;
};

}  // namespace

bool is_host_label(std::string_view label) {
  return !label.empty() &&
         std::ranges::all_of(label, [](char c) { return text::is_alnum(c) || c == '-'; });
}

std::string AddressDraft::value_of(const AddressPart& part) const {
  return part_value(part, environment);
}

void AddressDraft::refuse(const std::string& problem) const {
  throw ConfigError("no address for " + address.target.label() + ": " + problem);
}

void AddressDraft::refuse_part(std::string_view noun, const AddressPart& part,
                               std::string_view example) const {
  refuse(part_advice(noun, part, example, environment));
}

void AddressDraft::use_path_of_wire_format() {
  const WireFormat::Http& http = row.wire_format.http;
  Target& target = address.target;
  target.url = base.with(http.path({target, base.path, false, environment}));
  target.stream_url =
      base.with(http.path({target, base.path, true, environment}), http.stream_query);
}

Address find_address(std::string_view model, const Access& access, const Environment& environment) {
  return AddressFinder(model, access, environment).find();
}

}  // namespace holdform::provider
