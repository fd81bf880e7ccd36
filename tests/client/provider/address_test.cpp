#include "provider/address.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "provider/request.hpp"
#include "support/wire_formats.hpp"
#include "text/strings.hpp"

namespace holdform::provider {
namespace {

using AddressVariables = std::map<std::string, std::string>;

Address address_of(std::string_view model, AddressVariables variables, const Access& access = {}) {
  return find_address(model, access, [&](const std::string& name) { return variables[name]; });
}

/// Or the error's words.
std::string url_for(std::string_view model, const AddressVariables& variables,
                    const Access& access = {}) {
  try {
    return address_of(model, variables, access).target.url;
  } catch (const ConfigError& error) {
    return error.what();
  }
}

std::string keys_for(std::string_view model, const AddressVariables& variables,
                     const Access& access = {}) {
  std::string names;
  for (const KeyVariable& each : address_of(model, variables, access).key_variables) {
    names.append(names.empty() ? "" : " ").append(each.name);
  }
  return names;
}

/// The names of the fields of a streamed request with a token cap.
std::string fields_for(std::string_view model, const std::string& base_url = "") {
  const Target target = address_of(model, {}, {.base_url = base_url}).target;
  const Conversation conversation(target, "", std::vector{text_message(Role::user, "q")}, "");
  const auto body =
      json::Document::parse(conversation.request({}, {}, {.max_tokens = 9, .stream = true}).body);
  std::string names;
  for (const json::Member member : body.root().members()) {
    if (text::holds_one_of(member.name(), {"max_", "_options"})) {
      names.append(names.empty() ? "" : " ").append(member.name());
    }
  }
  return names;
}

TEST(AzureAddress, IsMadeOfWhateverThePortalShows) {
  const std::string host = "https://r.openai.azure.com";
  const struct {
    const char *model, *pasted, *version, *path;
  } cases[] = {
      {"azure/d", "/", "", "/openai/v1/chat/completions"},
      {"azure/d", "/openai", "", "/openai/v1/chat/completions"},
      {"azure/d", "/openai/v1/", "2024-10-21", "/openai/v1/chat/completions"},
      {"azure/d", "/openai/v1/chat/completions?api-version=preview", "",
       "/openai/v1/chat/completions?api-version=preview"},
      {"azure/d", "/api/projects/p", "", "/api/projects/p/openai/v1/chat/completions"},
      {"azure/d", "", "2024-10-21",
       "/openai/deployments/d/chat/completions?api-version=2024-10-21"},
      {"azure/a b/../c", "", "2024-10-21",
       "/openai/deployments/a%20b%2F..%2Fc/chat/completions?api-version=2024-10-21"},
      {"azure/d", "/openai/deployments/models", "",
       "/openai/deployments/models/chat/completions?api-version=2024-10-21"},
      {"azure/d", "/openai/deployments/e/chat/completions?api-version=2025-01-01-preview",
       "2024-10-21", "/openai/deployments/e/chat/completions?api-version=2025-01-01-preview"},
      {"azure/d", "/gate/openai?a=1", "2024-10-21",
       "/gate/openai/deployments/d/chat/completions?a=1&api-version=2024-10-21"},
      {"azure/d", "/gate/chat/completions", "2024-10-21", "/gate/chat/completions"},
      {"azure/d", "/models", "2024-10-21",
       "/models/chat/completions?api-version=2024-05-01-preview"},
      {"azure/d", "/models/chat/completions?api-version=2025-05-01", "",
       "/models/chat/completions?api-version=2025-05-01"},
      {"azure/d", "/openai/v1/responses", "", "/openai/v1/responses"},
      {"azure/d", "/openai/responses?api-version=2025-04-01-preview", "",
       "/openai/responses?api-version=2025-04-01-preview"},
      {"azure/d", "/anthropic/", "", "/anthropic/v1/messages"},
      {"azure-responses/d", "", "2024-10-21", "/openai/v1/responses"},
      {"azure-responses/d", "/openai/deployments/e?api-version=2025-03-01-preview", "",
       "/openai/responses?api-version=2025-03-01-preview"},
      {"azure/my-Claude", "/openai/v1", "2024-10-21", "/anthropic/v1/messages"},
      {"azure-anthropic/d", "/api/projects/p", "", "/anthropic/v1/messages"},
      {"azure-anthropic/d", "/anthropic/v1/messages", "", "/anthropic/v1/messages"}};
  for (const auto& each : cases) {
    const AddressVariables set{{"AZURE_OPENAI_ENDPOINT", host + each.pasted},
                               {"OPENAI_API_VERSION", each.version}};
    EXPECT_EQ(url_for(each.model, set), host + each.path) << each.model << " " << each.pasted;
  }
  EXPECT_EQ(url_for("azure/d", {}, {"r.openai.azure.com"}), host + "/openai/v1/chat/completions");
  EXPECT_EQ(url_for("azure/d", {}, {"https://m.eastus2.models.ai.azure.com"}),
            "https://m.eastus2.models.ai.azure.com/chat/completions");
  EXPECT_EQ(url_for("azure/d", {}),
            "no address for azure/d: give a base URL, or set AZURE_OPENAI_ENDPOINT");
}

TEST(AzureAddress, LeavesAPastedDeploymentToTheFirstModel) {
  EXPECT_EQ(url_for("azure/second", {},
                    {.base_url = "http://h/openai/deployments/first", .is_further_model = true}),
            "http://h/openai/deployments/second/chat/completions?api-version=2024-10-21");
}

TEST(AzureAddress, SendsTheKeyOfOneResourceToNoOther) {
  AddressVariables set{{"AZURE_OPENAI_ENDPOINT", "https://one.openai.azure.com"}};
  const std::string all = "ANTHROPIC_FOUNDRY_API_KEY AZURE_OPENAI_AD_TOKEN AZURE_OPENAI_API_KEY";
  EXPECT_EQ(keys_for("azure/claude-x", set), all);
  EXPECT_EQ(keys_for("azure/claude-x", {}, {"http://h"}), all);
  EXPECT_EQ(keys_for("azure-anthropic/x", set, {"http://h"}), "ANTHROPIC_FOUNDRY_API_KEY");
  set["ANTHROPIC_FOUNDRY_RESOURCE"] = "two";
  EXPECT_EQ(url_for("azure/claude-x", set),
            "https://two.services.ai.azure.com/anthropic/v1/messages");
  EXPECT_EQ(keys_for("azure/claude-x", set), "ANTHROPIC_FOUNDRY_API_KEY");
  EXPECT_EQ(keys_for("azure/gpt-x", set), "AZURE_OPENAI_AD_TOKEN AZURE_OPENAI_API_KEY");
}

TEST(VertexAddress, HasTheHostOfItsLocation) {
  for (const auto& [location, host] :
       AddressVariables{{"global", "aiplatform"},
                        {"us", "aiplatform.us.rep"},
                        {"eu", "aiplatform.eu.rep"},
                        {"europe-west4", "europe-west4-aiplatform"}}) {
    const AddressVariables set{{"GOOGLE_CLOUD_PROJECT", "p"}, {"GOOGLE_CLOUD_LOCATION", location}};
    const std::string origin = "https://" + host + ".googleapis.com";
    const std::string parent = "/projects/p/locations/" + location;
    const std::string gemini = ("/v1beta1" + parent).append("/publishers/google/models/g:");
    const std::string claude = ("/v1" + parent).append("/publishers/anthropic/models/claude-x@1:");
    EXPECT_EQ(url_for("vertex/g", set), origin + gemini + "generateContent");
    EXPECT_EQ(address_of("vertex/g", set).target.stream_url,
              origin + gemini + "streamGenerateContent?alt=sse");
    EXPECT_EQ(url_for("vertex/claude-x@1", set), origin + claude + "rawPredict");
    EXPECT_EQ(address_of("vertex/claude-x@1", set).target.stream_url,
              origin + claude + "streamRawPredict");
    EXPECT_EQ(url_for("vertex/g", {{"GOOGLE_CLOUD_PROJECT", "p"}}, {origin}),
              url_for("vertex/g", set));
  }
}

TEST(VertexAddress, IsMadeOfAnyStartOfItAndAnyNameOfTheModel) {
  const AddressVariables set{{"GOOGLE_CLOUD_PROJECT", "p"}};
  const std::string parent = "http://h/v1/projects/p/locations/global";
  const std::string whole = parent + "/publishers/google/models/g:generateContent";
  for (const std::string& pasted :
       {std::string("http://h/v1/"), parent, parent + "/publishers/google",
        parent + "/publishers/google/models/old:streamGenerateContent?alt=sse"}) {
    EXPECT_EQ(url_for("vertex/g", set, {pasted}), whole) << pasted;
  }
  EXPECT_EQ(url_for("vertex/g", {{"GOOGLE_CLOUD_PROJECT", "q"}, {"GOOGLE_CLOUD_LOCATION", "us"}},
                    {parent}),
            whole);
  for (const std::string name : {"models/g", "google/g", "publishers/google/models/g",
                                 "projects/p/locations/global/publishers/google/models/g"}) {
    EXPECT_EQ(url_for("vertex/" + name, set, {parent}), whole) << name;
  }
  EXPECT_EQ(url_for("vertex/endpoints/12", set, {parent}),
            parent + "/endpoints/12:generateContent");
  EXPECT_TRUE(text::holds(url_for("vertex/projects/q/locations/us/endpoints/12", set),
                          "cannot choose the project"));
}

TEST(VertexAddress, NeedsAProjectOrAnApiKey) {
  const AddressVariables only_key{{"GOOGLE_API_KEY", "k"}};
  EXPECT_EQ(url_for("vertex/g", only_key),
            "https://aiplatform.googleapis.com/v1beta1/publishers/google/models/g:generateContent");
  EXPECT_EQ(keys_for("vertex/g", only_key), "GOOGLE_API_KEY");
  const AddressVariables project{{"GOOGLE_CLOUD_PROJECT", "p"}};
  EXPECT_TRUE(keys_for("vertex/g", project).ends_with("GOOGLE_API_KEY"));
  EXPECT_FALSE(
      keys_for("vertex/g", project, {.key_libraries = {"google"}}).ends_with("GOOGLE_API_KEY"));
  EXPECT_EQ(url_for("vertex/g", {{"CLOUDSDK_AUTH_ACCESS_TOKEN", "t"}}),
            "no address for vertex/g: name a project in GOOGLE_CLOUD_PROJECT, such as my-project");
  EXPECT_TRUE(text::holds(url_for("vertex/g", only_key, {.key_optional = true, .key_command = "c"}),
                          "name a project"));
  EXPECT_TRUE(text::holds(url_for("vertex/claude-x", only_key), "ANTHROPIC_VERTEX_PROJECT_ID"));
}

TEST(BedrockAddress, FollowsTheVariablesOfAws) {
  AddressVariables set{{"AWS_DEFAULT_REGION", "cn-north-1"}};
  EXPECT_EQ(url_for("bedrock/m", set),
            "https://bedrock-runtime.cn-north-1.amazonaws.com.cn/model/m/converse");
  set["AWS_REGION"] = "us-gov-west-1";
  EXPECT_EQ(url_for("bedrock/arn:aws:bedrock:eu-west-1:1:inference-profile/a.b:0", set),
            "https://bedrock-runtime.eu-west-1.amazonaws.com/model/"
            "arn%3Aaws%3Abedrock%3Aeu-west-1%3A1%3Ainference-profile%2Fa.b%3A0/converse");
  const std::string mantle = "https://bedrock-mantle.us-gov-west-1.api.aws";
  EXPECT_EQ(url_for("bedrock-openai/m", set), mantle + "/openai/v1/chat/completions");
  EXPECT_EQ(url_for("bedrock-responses/openai.gpt-oss-20b", set), mantle + "/v1/responses");
  EXPECT_EQ(url_for("bedrock-anthropic/m", set), mantle + "/anthropic/v1/messages");
  set["AWS_ENDPOINT_URL"] = "http://all";
  EXPECT_EQ(url_for("bedrock/m", set), "http://all/model/m/converse");
  set["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] = "http://own/model/old/converse-stream";
  EXPECT_EQ(url_for("bedrock/m", set), "http://own/model/m/converse");
  set["AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"] = set["AWS_USE_FIPS_ENDPOINT"] = "true";
  EXPECT_EQ(url_for("bedrock/m", set),
            "https://bedrock-runtime-fips.us-gov-west-1.amazonaws.com/model/m/converse");
  EXPECT_EQ(url_for("bedrock/m", {}),
            "no address for bedrock/m: name a region in AWS_REGION, such as us-east-1");
}

TEST(BedrockAddress, IsSignedForTheRegionOfItsHost) {
  const AddressVariables set{{"AWS_REGION", "us-east-1"}};
  EXPECT_EQ(address_of("bedrock/m", set, {"http://h"}).target.region, "us-east-1");
  EXPECT_EQ(address_of("bedrock/m", set, {"vpce-0a.bedrock-runtime.eu-west-1.vpce.amazonaws.com"})
                .target.region,
            "eu-west-1");
}

TEST(BedrockAddress, TakesTheRegionOfAnArn) {
  const std::string model = "bedrock/arn:aws:bedrock:eu-west-1:1:inference-profile/a";
  EXPECT_EQ(address_of(model, {}).target.region, "eu-west-1");
  EXPECT_EQ(address_of(model, {}, {"http://h"}).target.region, "eu-west-1");
  EXPECT_EQ(address_of(model, {{"AWS_REGION", "us-east-1"}}, {"http://h"}).target.region,
            "us-east-1");
  EXPECT_TRUE(text::holds(url_for("bedrock/arn:aws:bedrock:s3:1:a", {}), "name a region"));
}

TEST(CloudAddress, RefusesARegionThatWouldNameABucket) {
  for (const char* region : {"s3", "s3-us-west-2", "s3.us-west-2", "s3-website-us-east-1"}) {
    EXPECT_EQ(
        url_for("bedrock/m", {{"AWS_REGION", region}}),
        "no address for bedrock/m: AWS_REGION must hold the name of a region, such as us-east-1");
  }
}

/// Whatever one part holds, the address is refused or keeps its domain and its segments.
TEST(CloudAddress, IsLedNowhereElseByARegionAProjectOrAModel) {
  const std::vector<std::string> pieces{"a",         "us-east-1",   "us-east1",    ".", "..", "/",
                                        "\\",        "@",           ":",           "?", "#",  "%2F",
                                        "%2e",       " ",           "\n",          "-", "&",  ";",
                                        "{project}", "example.com", "\xe3\x80\x82"};
  const AddressVariables usual{{"AWS_REGION", "us-east-1"},
                               {"GOOGLE_CLOUD_PROJECT", "p"},
                               {"ANTHROPIC_FOUNDRY_RESOURCE", "r"},
                               {"OPENAI_API_VERSION", "2024-10-21"},
                               {"AZURE_OPENAI_ENDPOINT", "https://r.openai.azure.com"}};
  const struct {
    std::string model, variable, domain;
  } parts[] = {{"bedrock/", "", "amazonaws.com"},
               {"bedrock/m", "AWS_REGION", "amazonaws.com"},
               {"bedrock-openai/m", "AWS_REGION", "api.aws"},
               {"vertex/", "", "googleapis.com"},
               {"vertex/claude", "", "googleapis.com"},
               {"vertex/g", "GOOGLE_CLOUD_PROJECT", "googleapis.com"},
               {"vertex/g", "GOOGLE_CLOUD_LOCATION", "googleapis.com"},
               {"vertex/g", "GOOGLE_GENAI_API_VERSION", "googleapis.com"},
               {"azure/", "", "openai.azure.com"},
               {"azure/claude", "ANTHROPIC_FOUNDRY_RESOURCE", "services.ai.azure.com"}};
  std::mt19937 random(17);
  for (const auto& [model, variable, domain] : parts) {
    const BaseUrl plain = parse_base_url(url_for(model + "m", usual)).value();
    int accepted = 0;
    for (int round = 0; round < 400; ++round) {
      std::string odd;
      for (auto count = 1 + random() % 3; count > 0; --count)
        odd += pieces[random() % pieces.size()];
      if (text::is_blank_text(odd)) continue;
      AddressVariables set = usual;
      set[variable] = odd;
      const std::string url = url_for(variable.empty() ? model + odd : model, set);
      if (url.starts_with("no address for ")) continue;
      ++accepted;
      const BaseUrl made = parse_base_url(url).value();
      EXPECT_TRUE(made.is_in(domain) && made.origin == "https://" + made.host()) << url;
      EXPECT_EQ(std::ranges::count(made.origin, '.'), std::ranges::count(plain.origin, '.')) << url;
      EXPECT_EQ(std::ranges::count(made.path, '/'), std::ranges::count(plain.path, '/')) << url;
      EXPECT_FALSE(text::holds_one_of(made.path, {"/./", "/../", "//", "\\", ";"})) << url;
      EXPECT_EQ(made.parameters, plain.parameters) << url;
    }
    EXPECT_GT(accepted, 0) << model << " " << variable;
  }
}

TEST(PresetAddress, IsCompletedAsByItsOwnSdk) {
  const struct {
    const char *model, *base, *url;
  } cases[] = {{"groq/m", "", "https://api.groq.com/openai/v1"},
               {"groq/m", "https://api.groq.com/", "https://api.groq.com/openai/v1"},
               {"groq/m", "http://h/groq", "http://h/groq/openai/v1"},
               {"groq/m", "http://h/v1", "http://h/v1"},
               {"cerebras/m", "http://h", "http://h/v1"},
               {"mistral/m", "http://h/v1/chat/completions", "http://h/v1"},
               {"openrouter/a/b:free", "https://openrouter.ai/api", "https://openrouter.ai/api/v1"},
               {"deepseek/m", "https://api.deepseek.com/beta", "https://api.deepseek.com/beta"},
               {"together/m", "http://h", "http://h"}};
  for (const auto& each : cases) {
    EXPECT_EQ(url_for(each.model, {}, {each.base}), each.url + std::string("/chat/completions"));
  }
  EXPECT_EQ(
      &address_of("xai/m", {}, {"https://api.x.ai/v1/responses"}).target.provider->wire_format,
      &openai_responses_format);
}

TEST(TokenCap, HasTheNameThatTheServiceTakes) {
  const std::string old = "max_tokens stream_options";
  const std::string current = "max_completion_tokens stream_options";
  for (const std::string name : {"groq", "deepseek", "openrouter", "together", "fireworks"}) {
    EXPECT_EQ(fields_for(name + "/m"), old) << name;
  }
  for (const std::string name : {"openai", "cerebras", "xai"})
    EXPECT_EQ(fields_for(name + "/m"), current) << name;
  EXPECT_EQ(fields_for("mistral/m"), "max_tokens");
  EXPECT_EQ(fields_for("azure/d", "http://h"), current);
  EXPECT_EQ(fields_for("azure/Mistral-Large-3", "http://h"), "max_tokens");
  EXPECT_EQ(fields_for("azure/d", "http://h?api-version=2024-08-01-preview"), "max_tokens");
  EXPECT_EQ(fields_for("azure/grok-4", "http://h/models"), old);
  EXPECT_EQ(fields_for("azure/o3", "http://h/models"), current);
}

TEST(KnownHost, GivesItsWaysAndNotItsKey) {
  EXPECT_EQ(fields_for("openai/m", "https://API.mistral.ai/v1"), "max_tokens");
  EXPECT_EQ(fields_for("openai/m", "https://codestral.mistral.ai:443/v1"), "max_tokens");
  EXPECT_EQ(fields_for("openai/mistral-large", "https://r.openai.azure.com/openai/v1"),
            "max_tokens");
  EXPECT_EQ(fields_for("openai/m", "https://api.mistral.ai.example.com/v1"),
            "max_completion_tokens stream_options");
  const Access deepseek{"https://api.deepseek.com/v1"};
  const Target target = address_of("openai/m", {}, deepseek).target;
  EXPECT_EQ(target.label(), "openai/m");
  EXPECT_EQ(target.provider->routes().front().mode, Mode::tool);
  EXPECT_EQ(keys_for("openai/m", {}, deepseek), "OPENAI_API_KEY");
  EXPECT_EQ(find_provider("openai")->routes().front().mode, Mode::native);
}

}  // namespace
}  // namespace holdform::provider
