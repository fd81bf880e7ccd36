// With a source, a model can write null in each field of real schemas, in every dialect. The null
// passes the compiled schema, stops no stream, and means what it does in the original schema.
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/edits.hpp"
#include "incremental/prefix/watching.hpp"
#include "json/pointer.hpp"
#include "portability/compile/compiling.hpp"
#include "provider/route_schema.hpp"
#include "support/test_data.hpp"

namespace holdform::exchange {
namespace {

std::string edited(json::Value root, const diagnosis::Edit& edit) {
  json::Document document;
  json::Builder builder(document);
  EXPECT_TRUE(diagnosis::add_edited(root, {&edit, 1}, builder));
  return json::to_string(document.root());
}

void collect_members(json::Value value, std::vector<json::Member>& members) {
  for (const json::Value item : value.items()) collect_members(item, members);
  for (const json::Member member : value.members()) {
    members.push_back(member);
    collect_members(member.value, members);
  }
}

/// An object under `enum` or `const` is one choice, and has no fields to be null.
bool lists_whole_objects(const Finding& finding) {
  return finding.category() == Category::enum_violation &&
         finding.instance().value_or(json::Value()).is_container();
}

/// A valid value with one field made null.
struct Nulled {
  json::Value whole;
  std::string text;
  Outcome outcome;
};

/// A plain validator, asked with the null and without the field, says what each has to come to.
std::vector<Nulled> nulled_values(const Schema& schema, json::Value tests) {
  const auto null = json::Document::parse("null");
  const auto passes = [&](const std::string& text) {
    return diagnose(schema, text).outcome() == Outcome::valid;
  };
  std::vector<Nulled> all;
  for (const json::Value test : tests.items()) {
    const json::Value value = test.find("data").value_or(json::Value());
    if (!all.empty() || !passes(json::to_string(value))) continue;
    std::vector<json::Member> members;
    collect_members(value, members);
    for (std::size_t index = 0; index < members.size(); index += members.size() / 6 + 1) {
      const std::string text = edited(value, {members[index].value, null.root()});
      const std::string without = edited(value, {members[index].key});
      const Verdict verdict = diagnosis::diagnose(schema, text, {.had_source = true});
      if (std::ranges::any_of(verdict.findings(), lists_whole_objects)) continue;
      if (passes(text) || passes(without)) {
        EXPECT_EQ(verdict.value(), json::Document::parse(passes(text) ? text : without).root());
      } else {
        const std::string path = json::Locator(value).pointer(members[index].value);
        EXPECT_EQ(verdict.outcome(), Outcome::not_found) << path << " " << verdict.feedback();
        EXPECT_EQ(std::ranges::count(verdict.findings(), path, &Finding::path), 1) << path;
      }
      all.push_back({value, text, verdict.outcome()});
    }
  }
  return all;
}

std::optional<std::string> written_for(const compile::Compilation& compilation, json::Value value) {
  try {
    return compilation.write(value);
  } catch (const compile::Refusal&) {
    return std::nullopt;
  }
}

struct Counts {
  std::size_t not_found = 0;
  std::size_t unwritten = 0;
};

void try_dialect(const Schema& schema, const std::vector<Nulled>& values, std::string_view name,
                 std::size_t flatten, Counts& counts) {
  SCOPED_TRACE(name);
  const auto compilation = provider::compile_for(schema, {provider::Mode::native, name},
                                                 {.flatten = flatten, .with_source = true});
  const dialect::Dialect* const dialect = dialect::find_built_in(name);
  EXPECT_TRUE(dialect == nullptr || compile::is_accepted(compilation, *dialect));
  if (!written_for(compilation, values.front().whole)) return;
  const diagnosis::Options options{.restorer = compilation.restorer(), .had_source = true};
  for (const Nulled& value : values) {
    const auto text = written_for(compilation, json::Document::parse(value.text).root());
    counts.unwritten += text ? 0 : 1;
    if (!text) continue;
    counts.not_found += value.outcome == Outcome::not_found ? 1 : 0;
    EXPECT_TRUE(compile::fits_compiled(compilation,
                                       dialect != nullptr ? *dialect : dialect::Dialect(), *text));
    EXPECT_EQ(diagnose(schema, *text, options).outcome(), value.outcome) << *text;
    EXPECT_EQ(prefix::bytes_to_fault(schema, *text, options), std::nullopt) << *text;
  }
}

TEST(NullFields, AreWrittenAndReadBackInEveryDialect) {
  REQUIRE_TEST_DATA();
  const std::vector<std::filesystem::path> files = testing::real_schema_files();
  Counts counts;
  for (std::size_t index = 0; index < files.size(); index += 9) {
    SCOPED_TRACE(files[index]);
    const auto group = json::Document::parse(testing::read_file(files[index]));
    const auto part = [&](const char* key) {
      return group.root().find(key).value_or(json::Value());
    };
    std::optional<Schema> schema;
    try {
      schema = Schema::parse(json::to_string(part("schema")));
    } catch (const SchemaError&) {
      continue;
    }
    const std::vector<Nulled> values = nulled_values(*schema, part("tests"));
    if (values.empty()) continue;
    try_dialect(*schema, values, provider::shown_dialect, 0, counts);
    for (const dialect::Dialect& dialect : dialect::built_in_dialects()) {
      try_dialect(*schema, values, dialect.name, index % 4 == 0 ? 1 : 0, counts);
    }
  }
  EXPECT_GT(counts.not_found, 1000U);
  // The tag of a union has no null, and a lifted object has it only in each of its fields.
  EXPECT_LT(counts.unwritten * 10, counts.not_found);
}

TEST(NullFields, PastTheLimitOnUnionsAreEmptyLists) {
  std::string properties;
  std::string required;
  std::string nulls;
  for (int index = 0; index < 40; ++index) {
    const std::string name = (index > 0 ? ",\"f" : "\"f") + std::to_string(index) + "\"";
    properties += name + R"(:{"type":"string"})";
    required += name;
    nulls += name + ":null";
  }
  const Schema schema = Schema::parse(R"({"type":"object","properties":{)" + properties +
                                      R"(},"required":[)" + required + "]}");
  const dialect::Dialect& dialect = *dialect::find_built_in("anthropic-strict");
  const compile::Compilation compilation(schema, dialect, {.with_source = true});
  ASSERT_TRUE(compile::is_accepted(compilation, dialect));
  const std::string text = compilation.write(json::Document::parse("{" + nulls + "}").root());
  EXPECT_TRUE(text.starts_with(R"({"f0":null,)") && text.ends_with(R"("f39":[]})")) << text;
  EXPECT_TRUE(compile::fits_compiled(compilation, dialect, text));
  const Verdict verdict =
      diagnosis::diagnose(schema, text, {.restorer = compilation.restorer(), .had_source = true});
  EXPECT_EQ(std::ranges::count(verdict.findings(), Category::not_found, &Finding::category), 40);
}

}  // namespace
}  // namespace holdform::exchange
