#include "compile/compilation.hpp"

#include <optional>

#include "dialect/check.hpp"
#include "fuzz/targets.hpp"
#include "json/writer.hpp"

namespace holdform::fuzz {
namespace {

const DiagnoseOptions strictly{.strict = true};

void require_written_value_returns(const compile::Compilation& compilation, const Schema& compiled,
                                   json::Value value) {
  std::string text;
  try {
    text = compilation.write(value);
  } catch (const compile::Refusal& refusal) {
    require(!std::string_view(refusal.what()).starts_with("the value would"),
            "what the compiled schema holds comes back valid and unchanged");
    return;
  }
  require(diagnose(compiled, text, strictly).outcome() == Outcome::valid,
          "a written value passes the compiled schema");
}

void require_restored_value_is_valid(const compile::Compilation& compilation,
                                     std::string_view response) {
  const Verdict verdict =
      diagnosis::diagnose(compilation.original(), response, {.restorer = compilation.restorer()});
  require(verdict.value().has_value() == verdict.feedback().empty(), "a failure has feedback");
  for (const Finding& finding : verdict.findings()) {
    require(finding.span().begin <= finding.span().end && finding.span().end <= response.size(),
            "a span lies in the response");
  }
  if (!verdict.value()) return;
  require(
      diagnose(compilation.original(), verdict.value_text(), strictly).outcome() == Outcome::valid,
      "a restored value passes the original schema");
}

}  // namespace

void fuzz_compile(std::string_view input) {
  if (input.empty()) return;
  const auto dialects = dialect::built_in_dialects();
  const auto choice = static_cast<unsigned char>(input[0]);
  const dialect::Dialect& dialect = dialects[choice % dialects.size()];
  const auto [schema, text] = split_first_line(input.substr(1));
  std::optional<compile::Compilation> compilation;
  try {
    compilation.emplace(Schema::parse(schema), dialect,
                        compile::Options{choice / dialects.size() % 3});
  } catch (const SchemaError&) {
    return;
  } catch (const compile::Refusal&) {
    return;
  }
  require(dialect::accepted(dialect::check(compilation->compiled(), dialect)),
          "the dialect accepts the compiled schema");
  // OpenAPI's `nullable` is not JSON Schema, so a validator cannot judge such a dialect.
  const Schema compiled =
      Schema::parse(dialect.rules.open_api ? "{}" : json::to_string(compilation->compiled()));

  require_restored_value_is_valid(*compilation, text);
  json::Document value;
  if (!value.read(text)) require_written_value_returns(*compilation, compiled, value.root());
}

}  // namespace holdform::fuzz
