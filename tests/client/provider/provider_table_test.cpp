#include <gtest/gtest.h>

#include <random>

#include "provider/address.hpp"
#include "support/wire_formats.hpp"
#include "text/strings.hpp"

namespace holdform::provider {
namespace {

Address address_with_rows(std::string rows, std::string_view model) {
  const Access access{.providers = std::make_shared<ProviderTable>(std::move(rows), "rows.json")};
  return find_address(model, access, [](const std::string& name) {
    return name == "AWS_REGION" ? "us-east-1" : "";
  });
}

std::string fault_of_rows(std::string rows, std::string_view model = "openai/m") {
  try {
    static_cast<void>(address_with_rows(std::move(rows), model));
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "";
}

TEST(ProviderTable, TakesANewRowAsCompatibleWithOpenAiAndOutlivesItsAccess) {
  const Address address = address_with_rows(
      R"({"acme": {"base_url": "https://acme.example/v1", "key_variables": "ACME_KEY"}})",
      "Acme/m");
  EXPECT_EQ(address.target.label(), "acme/m");
  EXPECT_EQ(address.target.url, "https://acme.example/v1/chat/completions");
  EXPECT_EQ(address.target.provider->token_cap_field, "max_tokens");
  EXPECT_EQ(address.key_variables, (std::vector<KeyVariable>{{"ACME_KEY"}}));
  EXPECT_TRUE(address.needs_key);
  EXPECT_EQ(find_provider("acme"), nullptr);
}

TEST(ProviderTable, NeverPassesAKeyOrAnAddressToARowThatIsAlike) {
  for (const Provider& model : providers()) {
    if (model.is_in_process()) continue;
    const ProviderTable table(R"({"twin": {"like": ")" + std::string(model.name) + "\"}}", "");
    const Provider& twin = *table.find("twin");
    EXPECT_EQ(&twin.wire_format, &model.wire_format);
    EXPECT_EQ(twin.routes().size(), model.routes().size());
    EXPECT_FALSE(twin.is_same_service(model));
    const Provider* const variant = twin.variant_for_model("claude");
    for (const Provider* row : {&twin, variant != nullptr ? variant : &twin}) {
      EXPECT_TRUE(row->base_url.empty() && row->base_url_variables.empty() &&
                  row->key_variables.empty() && row->header_variables.empty() &&
                  row->borrows_variables_of.empty())
          << model.name;
    }
  }
}

TEST(ProviderTable, ChangesOnlyTheFieldsThatAreGiven) {
  const std::string rows = R"({"groq": {"base_url": "http://gate/groq", "returned_fields": null},
    "vertex": {"project": "p", "region": "eu"}})";
  const Address groq = address_with_rows(rows, "groq/m");
  EXPECT_EQ(groq.target.url, "http://gate/groq/chat/completions");
  EXPECT_EQ(groq.key_variables.at(0).name, "GROQ_API_KEY");
  EXPECT_FALSE(groq.target.provider->returned_fields);
  EXPECT_EQ(address_with_rows(rows, "vertex/claude-x").target.url,
            "https://aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu/publishers/"
            "anthropic/models/claude-x:rawPredict");
}

TEST(ProviderTable, GivesASecondRegionOrResourceItsOwnName) {
  const std::string rows = R"({
    "bedrock-eu": {"like": "bedrock", "region": "eu-west-1", "base_url": "https://bedrock-runtime.{region}.amazonaws.com"},
    "azure-two": {"like": "azure", "base_url": "https://two.openai.azure.com"}})";
  EXPECT_EQ(address_with_rows(rows, "bedrock-eu/m").target.url,
            "https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/converse");
  EXPECT_EQ(address_with_rows(rows, "azure-two/d").target.url,
            "https://two.openai.azure.com/openai/v1/chat/completions");
  EXPECT_EQ(address_with_rows(rows, "azure-two/d").key_header.name, "api-key");
}

TEST(ProviderTable, DropsTheRoutesOfAnotherWireFormat) {
  const ProviderTable table(R"({"deepseek": {"wire_format": "anthropic"}})", "");
  EXPECT_EQ(table.find("deepseek")->routes().data(), anthropic_format.modes.routes.data());
}

TEST(ProviderTable, SaysWhereAndHowAFileIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "rows.json:1:1: this is not JSON"},
      {"{\"a\": {},\n}", "rows.json:2:1: this is not JSON"},
      {"[]", "must be an object"},
      {R"({"a/b": {}})", "1:2: a provider's name is"},
      {R"({"a": {}, "A": {}})", R"("A" has two rows)"},
      {R"({"a": "https://h"})", R"(1:7: "a" takes an object)"},
      {R"({"a": {"api_key": "sk-secret"}})",
       R"(1:8: there is no field "api_key" here; the fields are like,)"},
      {R"({"a": {"local": true, "local": false}})", "is written twice"},
      {R"({"a": {"key_variables": ["sk_secret"]}})", "and not their values"},
      {R"({"a": {"header_variables": {"X-Key": "sk-secret"}}})", "and not their values"},
      {R"({"a": {"key_header": "Key: sk-secret"}})", "the name of a header"},
      {R"({"a": {"base_url": "gguf:"}})", "an http:// or https:// address"},
      {R"({"a": {"added_path": "@example.com"}})", "a path that begins"},
      {R"({"a": {"like": "b"}, "b": {}})", "built-in or earlier service"},
      {R"({"a": {"like": "gguf"}})", "built-in or earlier service"},
      {R"({"gguf": {}})", "cannot be changed"},
      {R"({"groq": {"like": "xai"}})", "only a new row"},
      {R"({"a": {"wire_format": "soap"}})", "one of openai-chat, "},
      {R"({"a": {"wire_format": null}})", "cannot be null"},
      {R"({"a": {"shows_schema": "yes"}})", "true or false"},
      {R"({"a": {"routes": [{"mode": "native"}]}})", R"(a "dialect" for)"},
      {R"({"a": {"routes": [{"mode": "tool", "dialect": "x"}]}})", "one of openai-strict"},
      {R"({"a": {"routes": [{"mode": "prompt"}, {"mode": "json"}]}})", "in the order"},
      {R"({"a": {"body_changes": {"messages": []}}})", R"(takes no "messages")"},
      {R"({"a": {"borrows_variables_of": "b"}})", "the name of a row"},
      {R"({"a": {"variants": [{"local": true}]}})", R"(either "if_model" or "if_path")"}};
  for (const auto& [rows, words] : cases) {
    const std::string fault = fault_of_rows(rows);
    EXPECT_TRUE(fault.starts_with("rows.json:") && text::holds(fault, words))
        << rows << ": " << fault;
    EXPECT_FALSE(text::holds(fault, "secret")) << fault;
  }
}

TEST(ProviderTable, ReadsOrRefusesAnyValueInAnyField) {
  const std::vector<std::string> fields{"like",
                                        "wire_format",
                                        "base_url",
                                        "base_url_variables",
                                        "key_variables",
                                        "key_header",
                                        "header_variables",
                                        "routes",
                                        "body_changes",
                                        "returned_fields",
                                        "local",
                                        "variants",
                                        "added_path",
                                        "domains",
                                        "borrows_variables_of",
                                        "cloud",
                                        "region",
                                        "project",
                                        "token_issuer"};
  const std::vector<std::string> values{"null",
                                        "true",
                                        "1",
                                        "[]",
                                        "{}",
                                        "[null]",
                                        "[{}]",
                                        R"("")",
                                        R"("A")",
                                        R"("azure")",
                                        R"("google")",
                                        R"("aws")",
                                        R"("gemini")",
                                        R"("http://h/{region}")",
                                        R"("http://{project}")",
                                        R"([{"if_model": "m", "wire_format": null}])",
                                        R"([{"if_model": "m", "base_url": "http://v"}])"};
  std::mt19937 random(17);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    const std::string name = round % 2 == 0 ? "vertex" : "new";
    std::string rows = "{\"" + name + "\": {";
    for (const char* end : {", ", "}}"}) {
      rows.append("\"").append(fields[random() % fields.size()]).append("\": ");
      rows.append(values[random() % values.size()]).append(end);
    }
    const std::string fault = fault_of_rows(rows, name + "/m");
    EXPECT_TRUE(fault.empty() || fault.starts_with("rows.json:1:") ||
                fault.starts_with("no address for "))
        << rows << ": " << fault;
    refused += int(fault.starts_with("rows.json"));
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 300);
}

TEST(UnknownProvider, IsNamedWithTheNearestOneAndWhatToDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"antropic/m", R"(there is no provider "antropic"; did you mean "anthropic/m"?)"},
      {"vertex_ai/m", R"(there is no provider "vertex_ai"; did you mean "vertex/m"?)"},
      {"azure_openai/m", R"(there is no provider "azure_openai"; did you mean "azure/m"?)"},
      {"grok/m", R"(there is no provider "grok"; did you mean "xai/m"?)"},
      {"gorq/m", R"(there is no provider "gorq"; did you mean "groq/m"?)"},
      {"nobody/m", R"(there is no provider "nobody". The providers are openai, )"},
      {"gpt-4o", R"(the model "gpt-4o" is not PROVIDER/NAME; did you mean "openai/gpt-4o"?)"},
      {"groq:a/b", R"(the model "groq:a/b" is not PROVIDER/NAME; did you mean "groq/a/b"?)"},
      {"groq/", R"("groq/" names no model; write groq/NAME)"}};
  for (const auto& [model, start] : cases) {
    EXPECT_TRUE(fault_of_rows("{}", model).starts_with(start)) << fault_of_rows("{}", model);
  }
  EXPECT_TRUE(text::holds(fault_of_rows("{}", "nobody/m"), "use openai-compatible/NAME"));
  EXPECT_TRUE(text::holds(fault_of_rows(R"({"acme": {}})", "acne/m"), R"("acme/m"?)"));
}

}  // namespace
}  // namespace holdform::provider
