#include <random>

#include "provider/request.hpp"
#include "provider/secrets.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "provider/route_schema.hpp"
#include "support/test_data.hpp"

namespace holdform::provider {
namespace {

using Variables = std::map<std::string, std::string>;

Variables every_key() {
  return {{"OPENAI_API_KEY", "openai-secret"},
          {"ANTHROPIC_API_KEY", "anthropic-secret"},
          {"GEMINI_API_KEY", "gemini-secret"}};
}

Target target_of(std::string_view model, const Access& access = {},
                 Variables variables = every_key()) {
  return resolve(model, access, [&](const std::string& name) { return variables[name]; });
}

std::string headers_of(const Target& target) {
  std::string text;
  for (const Header& header : target.headers) {
    if (header.name == "Content-Type") continue;
    text += header.name + (header.secret ? "!: " : ": ") + header.value + ";";
  }
  return text;
}

template <typename Function>
std::string config_error_of(Function function) {
  try {
    function();
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "no error";
}

/// Every text that a test chooses is "*".
Conversation star_conversation(const Target& target, std::string_view system = "") {
  return {target, system, std::vector{text_message(Role::user, "*")}, ""};
}

std::string body_for(const Conversation& conversation, const Route& route = {},
                     const Settings& settings = {}) {
  return conversation.request(route, std::vector{SentSchema{"*", "*", R"("*")"}}, settings).body;
}

/// Whether `recorded` has each field of `ours`, with the same value. "*" matches anything.
bool is_within(json::Value ours, const Cursor& recorded) {
  if (ours.string() == "*") return recorded.exists();
  if (ours.is_object()) {
    return std::all_of(ours.members().begin(), ours.members().end(), [&](json::Member member) {
      return is_within(member.value, recorded[member.name()]);
    });
  }
  if (!ours.is_array()) return recorded.exists() && ours == recorded.value();
  const auto items = recorded.items();
  return std::all_of(ours.items().begin(), ours.items().end(), [&](json::Value item) {
    return std::any_of(items.begin(), items.end(),
                       [&](const Cursor& other) { return is_within(item, other); });
  });
}

struct WireFile {
  explicit WireFile(std::string_view number) {
    for (const auto& entry :
         std::filesystem::directory_iterator(testing::test_data() / "providers/wire")) {
      if (entry.path().filename().string().starts_with(number)) text = testing::read_file(entry);
    }
    document = json::Document::parse(text);
  }
  Cursor operator[](std::string_view key) const { return Cursor(document.root(), text)[key]; }

  std::string text;
  json::Document document;
};

TEST(Request, HasTheRecordedShape) {
  REQUIRE_TEST_DATA();
  const Route native{Mode::native}, strict_tool{Mode::tool, "", true}, tool{Mode::tool};
  const struct {
    const char *number, *model;
    Route route;
    const char *needed, *system = "";
    Settings settings{};
  } cases[] = {{"01", "openai/*", native, "/response_format/json_schema/strict"},
               {"03", "openai/*", {Mode::json}, "/response_format/type", "*"},
               {"04", "openai/*", strict_tool, "/tools/0/function/strict"},
               {"07", "openai/*", native, "/stream_options/include_usage", "", {.stream = true}},
               {"08", "openai/*", {}, "/max_completion_tokens", "", {16}},
               {"10", "openai-responses/*", native, "/text/format/schema", "*"},
               {"11", "openai-responses/*", {Mode::json}, "/text/format/type"},
               {"12", "openai-responses/*", strict_tool, "/tool_choice"},
               {"18", "anthropic/*", {}, "/system", "*", {4096}},
               {"19", "anthropic/*", native, "/output_config/format/schema", "", {64000}},
               {"20", "anthropic/*", strict_tool, "/tools/0/strict", "", {1024, {}, true}},
               {"21", "anthropic/*", tool, "/tool_choice/type", "", {4096}},
               {"27", "gemini/*", {Mode::json}, "/generationConfig/responseMimeType", "*"},
               {"28", "gemini/*", native, "/generationConfig/responseJsonSchema", "", {2000, 0.0}},
               {"29",
                "gemini/*",
                {Mode::native, "gemini-response-schema"},
                "/generationConfig/responseSchema"},
               {"30", "gemini/*", {Mode::tool, "gemini-response-schema"}, "/toolConfig"},
               {"35", "gemini/*", native, "/generationConfig", "", {.stream = true}},
               {"38", "llamacpp/*", native, "/max_tokens", "", {256}},
               {"39", "llamacpp/*", {Mode::json}, "/response_format", "", {256}}};
  for (const auto& each : cases) {
    const WireFile recording(each.number);
    const Target target = target_of(each.model);
    const std::string body =
        body_for(star_conversation(target, each.system), each.route, each.settings);
    const auto ours = json::Document::parse(body);

    EXPECT_TRUE(is_within(ours.root(), recording["request"])) << each.number << body;
    EXPECT_TRUE(ours.root().at(each.needed)) << each.number << body;
    const std::string_view endpoint = recording["endpoint"].text();
    const std::string& url = each.settings.stream ? target.stream_url : target.url;
    EXPECT_NE(url.find(endpoint.substr(0, endpoint.find("gemini"))), std::string::npos) << url;
    EXPECT_NE(url.find(endpoint.substr(endpoint.find_last_of(":/"))), std::string::npos) << url;
  }
}

TEST(Request, ReplaysARecordedToolCallAndAnswersIt) {
  REQUIRE_TEST_DATA();
  const struct {
    const char *number, *model, *in_reply, *in_request, *result;
  } cases[] = {{"09", "openai/m", "/choices/0/message/tool_calls", "/messages/1/tool_calls",
                R"({"role":"tool","tool_call_id":"ID","content":"no"}]})"},
               {"12", "openai-responses/m", "/output/0", "/input/1",
                R"({"type":"function_call_output","call_id":"ID","output":"no"}]})"},
               {"21", "anthropic/m", "/content", "/messages/1/content",
                R"([{"type":"tool_result","tool_use_id":"ID","content":"no","is_error":true}]}]})"},
               {"31", "gemini/m", "/candidates/0/content", "/contents/1",
                R"([{"functionResponse":{"name":"get_capital","response":{"error":"no"}}}]}]})"}};
  for (const auto& each : cases) {
    const WireFile recording(each.number);
    const Target target = target_of(each.model);
    const Answer answer = decode(target.provider->wire_format, recording["response"]).answers.at(0);
    Conversation conversation = star_conversation(target);
    conversation.reply_to(recording["response"], answer, "no");
    const std::string body = body_for(conversation);

    std::string result = each.result;
    if (const auto at = result.find("ID"); at != std::string::npos) {
      result.replace(at, 2, answer.tool_calls.at(0).id);
    }
    EXPECT_TRUE(body.ends_with(result)) << body;
    EXPECT_TRUE(json::Document::parse(body).root().at(each.in_request).value() ==
                recording["response"]->at(each.in_reply).value())
        << body;
  }
}

TEST(Request, ReplaysOnlyWhatTheApiTakesBack) {
  const struct {
    const char *model, *reply, *turns;
  } cases[] = {
      {"anthropic/m",
       R"({"content":[{"type":"thinking","thinking":"","signature":"s"},{"type":"text","text":""},{"type":"text","text":"x"}]})",
       R"({"role":"assistant","content":[{"type":"thinking","thinking":"","signature":"s"},{"type":"text","text":"x"}]},{"role":"user")"},
      {"anthropic/m", R"({"content":[]})", R"("*"}]},{"role":"user")"},
      {"anthropic/m",
       R"({"content":[{"type":"tool_use","id":"a","input":{}}],"stop_reason":"max_tokens"})",
       R"("*"}]},{"role":"user","content":[{"type":"text")"},
      {"openai/m", R"({"choices":[{"message":{"content":"x","tool_calls":[],"refusal":null}}]})",
       R"({"role":"assistant","content":"x"},{"role":"user")"},
      {"llamacpp/m", R"({"choices":[{"message":{"content":"{"},"finish_reason":"length"}]})",
       R"({"role":"user","content":"*\n\nno"}])"},
      {"llamacpp/m",
       R"({"choices":[{"message":{"tool_calls":[{"id":"a","function":{"arguments":"{x"}}]}}]})",
       R"({"role":"assistant","content":"{x"},{"role":"user")"},
      {"openai-responses/m",
       R"({"output":[{"type":"reasoning"},{"type":"message","content":"x"},{"type":"reasoning"}]})",
       R"({"type":"reasoning"},{"type":"message","content":"x"},{"role":"user")"}};
  for (const auto& each : cases) {
    const Target target = target_of(each.model);
    const auto reply = json::Document::parse(each.reply);
    const Cursor cursor(reply.root(), each.reply);
    Conversation conversation = star_conversation(target);
    conversation.reply_to(cursor, decode(target.provider->wire_format, cursor).answers.at(0), "no");
    EXPECT_NE(body_for(conversation).find(each.turns), std::string::npos) << body_for(conversation);
  }
}

TEST(Request, HoldsNothingThatWasNotAskedFor) {
  for (
      const auto& [model, body] : Variables{
          {"openai/m", R"({"model":"m","messages":[{"role":"user","content":"*"}]})"},
          {"openai-responses/m", R"({"model":"m","input":[{"role":"user","content":"*"}]})"},
          {"anthropic/m",
           R"({"model":"m","max_tokens":8192,"messages":[{"role":"user","content":[{"type":"text","text":"*"}]}]})"},
          {"gemini/m", R"({"contents":[{"role":"user","parts":[{"text":"*"}]}]})"}}) {
    EXPECT_EQ(body_for(star_conversation(target_of(model))), body);
  }
}

TEST(Request, MergesExtraFieldsDeeply) {
  const auto extra = json::Document::parse(
      R"({"output_config":{"effort":"low"},"max_tokens":null,"metadata":{"a":null}})");
  EXPECT_EQ(
      body_for(star_conversation(target_of("anthropic/m")), {Mode::native},
               {.extra_body = extra.root()}),
      R"({"model":"m","output_config":{"format":{"type":"json_schema","schema":"*"},"effort":"low"},)"
      R"("metadata":{"a":null},"messages":[{"role":"user","content":[{"type":"text","text":"*"}]}]})");
}

TEST(Request, CarriesImagesAndPdfsInEachApisForm) {
  const auto list = json::Document::parse(R"([{"role":"developer","content":"S"},
    {"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,QQ=="}}]}])");
  std::vector<Message> messages = parse_messages(list.root());
  messages.back().parts.push_back(attachment("private/a.pdf", "%PDF-1."));
  for (
      const auto& [model, parts] : Variables{
          {"openai/m",
           R"("S"},{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,QQ=="}},{"type":"file","file":{"filename":"a.pdf","file_data":"data:application/pdf;base64,JVBERi0xLg=="}}])"},
          {"openai-responses/m",
           R"("instructions":"S","input":[{"role":"user","content":[{"type":"input_image","image_url":"data:image/png;base64,QQ=="},{"type":"input_file","filename":"a.pdf","file_data":"data:application/pdf;base64,JVBERi0xLg=="}])"},
          {"anthropic/m",
           R"("system":"S","messages":[{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"QQ=="}},{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"JVBERi0xLg=="}}])"},
          {"gemini/m",
           R"("S"}]},"contents":[{"role":"user","parts":[{"inlineData":{"mimeType":"image/png","data":"QQ=="}},{"inlineData":{"mimeType":"application/pdf","data":"JVBERi0xLg=="}}])"}}) {
    const Target target = target_of(model);
    const std::string body = body_for({target, "", messages, ""});
    EXPECT_NE(body.find(parts), std::string::npos) << body;
  }
}

TEST(Messages, ThatCannotBeSentAreRefusedWithTheCause) {
  for (const auto& [list, cause] : Variables{
           {"{}", "must be a list"},
           {"[]", "last message"},
           {R"([{"role":"tool","content":"x"}])", "message 1: the role"},
           {R"([{"role":"user"}])", "message 1: the content"},
           {R"([{"role":"user","content":" "}])", "empty"},
           {R"([{"role":"user","content":[{"type":"input_audio"}]}])", "part's type"},
           {R"([{"role":"user","content":[{"type":"image_url","image_url":"a.png"}]}])", "a URL"},
           {R"([{"role":"user","content":"x"},{"role":"assistant","content":"{"}])",
            "last message"}}) {
    const auto document = json::Document::parse(list);
    const std::string error = config_error_of(
        [&] { check_messages(target_of("openai/m"), parse_messages(document.root())); });
    EXPECT_NE(error.find(cause), std::string::npos) << list << error;
  }
  EXPECT_THROW((void)attachment("a.png", "plain text"), ConfigError);
}

TEST(Target, GetsOnlyItsOwnProvidersKey) {
  EXPECT_EQ(headers_of(target_of("openai/m")), "Authorization!: Bearer openai-secret;");
  EXPECT_EQ(headers_of(target_of("anthropic/m")),
            "anthropic-version: 2023-06-01;x-api-key!: anthropic-secret;");
  EXPECT_EQ(headers_of(target_of("gemini/m")), "x-goog-api-key!: gemini-secret;");
  for (const auto* local : {"llamacpp/m", "vllm/m", "ollama/m"}) {
    EXPECT_EQ(headers_of(target_of(local)), "");
  }
  EXPECT_EQ(
      headers_of(target_of("gemini/m", {}, {{"GOOGLE_API_KEY", "a\n"}, {"GEMINI_API_KEY", "b"}})),
      "x-goog-api-key!: a;");
  EXPECT_EQ(
      headers_of(target_of("openai/m", {.headers = {parse_header("authorization: Basic x")}})),
      "authorization!: Basic x;");
}

TEST(Target, HasTheAddressThatTheBaseUrlMeans) {
  const struct {
    const char *model, *base, *url;
  } cases[] = {
      {"openai/m", "", "https://api.openai.com/v1/chat/completions"},
      {"openai/a/b", "http://h/x/?api-version=1", "http://h/x/chat/completions?api-version=1"},
      {"openai/m", "http://h/v1/chat/completions", "http://h/v1/chat/completions"},
      {"anthropic/m", "http://h", "http://h/v1/messages"},
      {"anthropic/m", "http://h/v1/", "http://h/v1/messages"},
      {"gemini/models/a b/../?", "http://h",
       "http://h/v1beta/models/a%20b%2F..%2F%3F:generateContent"},
      {"gemini/m", "http://h/v1", "http://h/v1/models/m:generateContent"},
      {"llamacpp/m", "", "http://127.0.0.1:8080/v1/chat/completions"},
      {"vllm/m", "http://h:1/v1", "http://h:1/v1/chat/completions"},
      {"ollama/m:7b", "h", "http://h:11434/api/chat"},
      {"ollama/m", "http://h:1/v1/", "http://h:1/api/chat"},
      {"ollama/m", "http://h/llm/v1/chat/completions?a=1", "http://h/llm/api/chat?a=1"},
      {"ollama/m", "http://h/api", "http://h/api/chat"},
      {"ollama/m", "http://h/api/chat", "http://h/api/chat"}};
  for (const auto& each : cases) EXPECT_EQ(target_of(each.model, {each.base}).url, each.url);
}

TEST(Target, NamesWhatIsWrongAndNeverTheKey) {
  EXPECT_EQ(config_error_of([] { (void)target_of("gemini/m", {}, {}); }),
            "no key for gemini/m: set GOOGLE_API_KEY or GEMINI_API_KEY");
  EXPECT_EQ(config_error_of([] {
              (void)target_of("openai/m", {}, {{"OPENAI_API_KEY", "a\r\nb"}});
            }),
            "OPENAI_API_KEY holds a line break or control character");
  EXPECT_EQ(headers_of(target_of("openai/m", {"http://h/v1"}, {})), "");
  for (const auto* model : {"", "gpt", "openai", "openai/", "nobody/m"}) {
    EXPECT_THROW((void)target_of(model), ConfigError) << model;
  }
  for (const auto* url : {"h/v1", "file:///x", "http://", "http://h/\nx"}) {
    EXPECT_THROW((void)target_of("openai/m", {url}), ConfigError) << url;
  }
  for (const auto* header : {"x", ": x", "a b: x", "a: x\r\nb: y"}) {
    EXPECT_THROW((void)parse_header(header), ConfigError) << header;
  }
}

TEST(Redact, RemovesKeysPasswordsAndTokensButNotPlainHeaders) {
  const Target target = target_of(
      "openai/m", {"http://me:pass@h/v1?v=2&api_key=query",
                   "k\"1",
                   {parse_header("X-Title: invoice"), parse_header("X-Token: Bearer header")}});
  EXPECT_EQ(redact(R"(pass query k"1 k\"1 header invoice 2)", target.secrets),
            "[redacted] [redacted] [redacted] [redacted] [redacted] invoice 2");
}

/// Writes about one byte in `odds` as a \u escape, and each that must be escaped.
std::string with_escapes(std::string_view text, unsigned odds, std::mt19937& random) {
  std::string out;
  for (const char c : text) {
    if (random() % odds == 0) {
      const std::string_view digits = random() % 2 == 0 ? "0123456789abcdef" : "0123456789ABCDEF";
      out.append("\\u00").append({digits[std::size_t(c) / 16], digits[std::size_t(c) % 16]});
    } else {
      out.append(c == '\\' || c == '"' || c == '/' ? "\\" : "") += c;
    }
  }
  return out;
}

TEST(Redact, FindsAKeyUnderAnyEscapesAtAnyLevelAndKeepsTheRest) {
  const std::vector<std::string> secrets = {R"(sk-u0041/"\n_key)"};
  std::mt19937 random(1);
  for (unsigned round = 0; round < 200; ++round) {
    std::string spelt = secrets[0];
    for (unsigned level = 0; level < round % 5; ++level) {
      spelt = with_escapes(spelt, 1 + round % 7, random);
    }
    ASSERT_EQ(redact(R"("\u0041\\ )" + spelt + R"(\n")", secrets), R"("\u0041\\ [redacted]\n")")
        << spelt;
  }
}

TEST(Redact, KnowsEverySpellingThatRecoveryReadsAndLeavesJsonWhole) {
  const std::vector<std::string> secrets = {"nv_é😀", "nv_plain", "plain-too"};
  EXPECT_EQ(redact(R"(nv\_\u00e9\ud83d\ude00nv_plain-too\)", secrets), R"([redacted][redacted]\)");
  EXPECT_EQ(redact(R"(["\nv_plain", "\\nv_plain"])", secrets), R"(["[redacted]", "\\[redacted]"])");
}

TEST(RouteSchema, DropsRulesButNotAFieldOfThatName) {
  const auto schema = Schema::parse(
      R"({"properties":{"x-rules":{"x-rules":[]},"a":{"const":{"x-rules":1}}},"x-rules":[]})");
  EXPECT_EQ(without_rules(schema), R"({"properties":{"x-rules":{},"a":{"const":{"x-rules":1}}}})");
}

}  // namespace
}  // namespace holdform::provider
