#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "holdform/diagnose.hpp"
#include "holdform/holdform.h"

namespace holdform::c {
namespace {

template <typename Type>
using Held = std::unique_ptr<Type, void (*)(void*)>;

template <typename Type>
Held<Type> held(Type* object) {
  return {object, holdform_free};
}

std::string taken(holdform_text* text) {
  const auto owner = held(text);
  return {holdform_text_data(text), holdform_text_size(text)};
}

std::string member_at(const std::string& json, std::string_view pointer) {
  const auto document = json::Document::parse(json);
  const auto value = document.root().at(pointer);
  if (!value) return "absent";
  return value->is_string() ? std::string(value->string()) : json::to_string(*value);
}

constexpr std::string_view order = R"({"type": "object", "required": ["total"], "properties": {
  "total": {"type": "number"}, "state": {"enum": ["open", "paid"]}}})";

Held<holdform_schema> schema_from(std::string_view text, const char* options = nullptr) {
  return held(holdform_schema_new(text.data(), text.size(), options, nullptr));
}

using Review = std::function<const char*(std::string_view json)>;

/// The verdict as JSON, or else the error.
std::string report_on(const holdform_schema* schema, std::string_view response,
                      const char* options = nullptr, const holdform_source* source = nullptr,
                      Review review = {}) {
  const holdform_arbiter arbiter = [](void* context, const char* json, size_t size, int /*short*/) {
    return (*static_cast<Review*>(context))({json, size});
  };
  holdform_text* error = nullptr;
  const auto verdict = held(holdform_check(schema, response.data(), response.size(), options,
                                           source, review ? arbiter : nullptr, &review, &error));
  EXPECT_NE(verdict == nullptr, error == nullptr);
  return taken(verdict ? holdform_verdict_json(verdict.get(), nullptr) : error);
}

std::string outcome_of(std::string_view response, const char* options = nullptr) {
  return member_at(report_on(schema_from(order).get(), response, options), "/outcome");
}

TEST(CInterface, GivesTheLibrarysVerdictOnDamagedResponses) {
  const auto schema = schema_from(order);
  const Schema same = Schema::parse(order);
  std::mt19937 random(18);
  for (int round = 0; round < 500; ++round) {
    std::string text = "Sure:\n```json\n{\"total\": 12.50, \"state\": \"paid\"}\n```";
    for (int edit = 0; edit < round % 4; ++edit) text[random() % text.size()] = char(random());
    ASSERT_EQ(report_on(schema.get(), text), diagnose(same, text).to_json()) << text;
  }
}

TEST(CInterface, LetsAVerdictOutliveItsSchemaSourceAndResponse) {
  auto schema = schema_from(order);
  auto source = held(holdform_source_new("Total: 12.50", 12, nullptr));
  auto text = std::make_unique<std::string>("{'total': 12.50}                ");
  const auto verdict = held(holdform_check(schema.get(), text->data(), text->size(), nullptr,
                                           source.get(), nullptr, nullptr, nullptr));
  schema.reset();
  source.reset();
  text.reset();

  EXPECT_EQ(holdform_verdict_outcome(verdict.get()), HOLDFORM_RECOVERED);
  EXPECT_EQ(holdform_verdict_finding_count(verdict.get()), 1U);
  EXPECT_EQ(taken(holdform_verdict_value(verdict.get(), nullptr)), R"({"total":12.50})");
  EXPECT_EQ(member_at(taken(holdform_verdict_json(verdict.get(), nullptr)), "/evidence/0/text"),
            "12.50");
}

// The sanitizers are the judges of what happens at the exit.
TEST(CInterface, LetsAVerdictBeFreedAsTheProgramExits) {
  static const auto last = held(holdform_check(schema_from(order).get(), "{}", 2, nullptr, nullptr,
                                               nullptr, nullptr, nullptr));
  EXPECT_EQ(outcome_of(R"({"total": 1})"), "valid");
  EXPECT_EQ(holdform_verdict_outcome(last.get()), HOLDFORM_INVALID);
}

TEST(CInterface, ObeysEachOption) {
  EXPECT_EQ(outcome_of("{'total': 1}", R"({"strict": null})"), "recovered");
  EXPECT_EQ(outcome_of("{'total': 1}", R"({"strict": true})"), "invalid");
  EXPECT_EQ(outcome_of(R"({"total": 1, "state": "PAID"})"), "invalid");
  EXPECT_EQ(outcome_of(R"({"total": 1, "state": "PAID"})", R"({"accept": ["enum-case"]})"),
            "recovered");
  EXPECT_EQ(outcome_of(R"({"total": 1})", R"({"finish_reason": "SAFETY"})"), "refused");
  EXPECT_EQ(outcome_of(R"({"total": 1, "state": null})"), "invalid");
  EXPECT_EQ(outcome_of(R"({"total": 1, "state": null})", R"({"dialect": "openai-strict"})"),
            "valid");
}

TEST(CInterface, ComparesWithTheOpinionsThatHaveAValue) {
  const auto schema = schema_from(order);
  const auto judged = [&](std::string_view opinion, const std::string& more = "") {
    const std::string options =
        R"({"opinions": [)" + report_on(schema.get(), opinion) + "]" + more + "}";
    return report_on(schema.get(), R"({"total": 1})", options.c_str());
  };
  EXPECT_EQ(member_at(judged(R"({"total": 1.0})"), "/outcome"), "valid");
  EXPECT_EQ(member_at(judged(R"({"total": 2})"), "/cause"), "disputed");
  EXPECT_EQ(member_at(judged(R"({"total": 2})", R"(, "doubts": "warn")"), "/outcome"), "valid");
  EXPECT_EQ(member_at(judged("no idea"), "/outcome"), "valid");
}

TEST(CInterface, FindsTheAnswerInAProvidersReply) {
  const auto reply = [](const std::string& finish) {
    return R"({"object": "chat.completion", "choices": [{"finish_reason": ")" + finish +
           R"(", "message": {"role": "assistant", "content": "{\"total\": 1}"}}]})";
  };
  EXPECT_EQ(outcome_of(reply("stop"), R"({"form": "reply"})"), "valid");
  EXPECT_EQ(outcome_of(reply("content_filter"), R"({"form": "json"})"), "refused");
  EXPECT_EQ(outcome_of(R"({"total": 1})", R"({"form": "json"})"), "valid");
  EXPECT_EQ(member_at(report_on(schema_from(order).get(), "{}", R"({"form": "reply"})"), "/kind"),
            "argument");
}

TEST(CInterface, NamesWhatIsWrongWithTheArguments) {
  const auto schema = schema_from(order);
  for (const char* const options :
       {"", "[]", R"({"strikt": true})", R"({"strict": 1})", R"({"accept": ["all"]})",
        R"({"strict": true, "accept": ["enum-case"]})", R"({"dialect": "none"})",
        R"({"dialect": "llamacpp", "flatten": -1})", R"({"doubts": "ignore"})",
        R"({"opinions": [{"total": 1}]})"}) {
    EXPECT_EQ(member_at(report_on(schema.get(), "{}", options), "/kind"), "argument") << options;
  }
  EXPECT_EQ(member_at(report_on(nullptr, "{}"), "/message"), "schema is NULL");
  EXPECT_EQ(holdform_check(schema.get(), nullptr, 1, nullptr, nullptr, nullptr, nullptr, nullptr),
            nullptr);
  EXPECT_EQ(member_at(report_on(schema.get(), {}), "/cause"), "empty_response");
  EXPECT_EQ(holdform_source_new("\xff", 1, nullptr), nullptr);
}

TEST(CInterface, PointsAtTheFaultInASchema) {
  const std::string_view text = R"({"properties": {"a": {"type": "text"}}})";
  holdform_text* error = nullptr;
  EXPECT_EQ(holdform_schema_new(text.data(), text.size(), nullptr, &error), nullptr);
  const std::string fault = taken(error);
  EXPECT_EQ(member_at(fault, "/kind"), "schema");
  EXPECT_EQ(member_at(fault, "/pointer"), "/properties/a/type");
}

TEST(CInterface, LoadsASchemaAsItsOptionsSay) {
  const auto dated = R"({"type": "string", "format": "date"})";
  EXPECT_EQ(member_at(report_on(schema_from(dated).get(), R"("x")"), "/outcome"), "invalid");
  EXPECT_EQ(
      member_at(report_on(schema_from(dated, R"({"formats": false})").get(), R"("x")"), "/outcome"),
      "valid");
  const auto referring =
      schema_from(R"({"$ref": "urn:count"})", R"({"documents": {"urn:count": {"maximum": 3}}})");
  EXPECT_EQ(member_at(report_on(referring.get(), "4"), "/cause"), "range_bound");
}

TEST(CInterface, LintsAndCompiles) {
  const char* const options = R"({"dialect": "openai-strict"})";
  const auto accepted = [&](std::string_view text) {
    return member_at(taken(holdform_lint(text.data(), text.size(), options, nullptr)), "/accepted");
  };
  EXPECT_EQ(accepted(order), "false");
  EXPECT_EQ(accepted(taken(holdform_compile(schema_from(order).get(), options, nullptr))), "true");
  holdform_text* error = nullptr;
  EXPECT_EQ(holdform_lint("{", 1, nullptr, &error), nullptr);
  EXPECT_EQ(member_at(taken(error), "/kind"), "schema");
}

TEST(CInterface, GivesTheArbiterTheLastWord) {
  const auto schema = schema_from(order);
  const auto with = [&](std::string_view response, const char* answer) {
    return report_on(schema.get(), response, nullptr, nullptr, [=](auto) { return answer; });
  };
  EXPECT_EQ(member_at(with(R"({"total": "any"})", "[]"), "/outcome"), "valid");
  const std::string objected = with(
      R"({"total": 1})", R"([{"category": "rule_violation", "path": "/total", "message": "odd"}])");
  EXPECT_EQ(member_at(objected, "/findings/0/path"), "/total");
  EXPECT_EQ(member_at(objected, "/findings/0/message"), "odd; got 1");
  for (const char* const answer :
       {static_cast<const char*>(nullptr), "", "{}", "[1]", R"([{"category": "refusal"}])",
        R"([{"category": "range_bound", "path": "total"}])"}) {
    EXPECT_EQ(member_at(with(R"({"total": 1})", answer), "/kind"), "arbiter");
  }
}

TEST(CInterface, KeepsACustomMessageBesideItsOwn) {
  const auto schema = schema_from(R"({"minimum": 3})");
  const auto message = [&](const char* answer) {
    return member_at(report_on(schema.get(), "1", nullptr, nullptr, [=](auto) { return answer; }),
                     "/findings/0/message");
  };
  EXPECT_EQ(message(R"([{"category": "range_bound", "message": "few"}])"),
            "must be at least 3; got 1");
  EXPECT_EQ(message(R"([{"category": "range_bound", "message": "few", "is_custom": true}])"),
            "few (must be at least 3; got 1)");
}

TEST(CInterface, LetsTheArbiterCheckAndFreeAndThrow) {
  auto schema = schema_from(order);
  const auto meddling = [&](std::string_view json) {
    if (schema) {
      EXPECT_EQ(member_at(report_on(schema.get(), json), "/outcome"), "valid");
    }
    schema.reset();
    return "[]";
  };
  EXPECT_EQ(member_at(report_on(schema.get(), R"({"total": 1, "state": null})",
                                R"({"dialect": "openai-strict"})", nullptr, meddling),
                      "/value"),
            R"({"total":1})");
  const auto throwing = [](auto) -> const char* { throw std::runtime_error("no"); };
  EXPECT_EQ(
      member_at(report_on(schema_from(order).get(), "{}", nullptr, nullptr, throwing), "/kind"),
      "internal");
}

TEST(CInterface, SaysWhetherDoublesHoldTheNumbers) {
  const auto schema = schema_from(R"({"type": "array"})");
  const auto is_short = [&](std::string_view text) {
    const auto verdict = held(holdform_check(schema.get(), text.data(), text.size(), nullptr,
                                             nullptr, nullptr, nullptr, nullptr));
    return holdform_verdict_has_short_numbers(verdict.get()) != 0;
  };
  EXPECT_TRUE(is_short(R"([1, -0.25, 999999999999999, "9007199254740993"])"));
  for (const char* const text : {"[[9007199254740993]]", "[1e400]", "[1e400,]", "[1E-400]"}) {
    EXPECT_FALSE(is_short(text)) << text;
  }
}

TEST(CInterface, LetsThreadsShareASchema) {
  const auto schema = schema_from(order);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int number = 0; number < 4; ++number) {
    threads.emplace_back([&] {
      for (int round = 0; round < 40; ++round) {
        const std::string options =
            R"({"dialect": "openai-strict", "flatten": )" + std::to_string(round % 20) + "}";
        const auto report = report_on(schema.get(), R"({"total":1,"state":null})", options.c_str());
        EXPECT_EQ(member_at(report, "/value"), R"({"total":1})");
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace holdform::c
