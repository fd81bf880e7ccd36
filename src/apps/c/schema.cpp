// Loading a schema, and lint and compile.
#include "c/schema.hpp"

#include <stdexcept>
#include <string>

#include "c/options.hpp"
#include "host/names.hpp"
#include "lint/lint.hpp"

namespace holdform::c {
namespace {

constexpr std::size_t most_kept_compilations = 16;

/// The result needs `given` to stay alive.
SchemaOptions schema_options(const Options& given) {
  SchemaOptions options{.draft = host::draft_named(given.text("draft").value_or("2020-12")),
                        .assert_formats = given.flag("formats", true),
                        .name = std::string(given.text("name").value_or("schema"))};
  if (const json::Value documents = given.of_type("documents", json::Type::object);
      !documents.is_null()) {
    options.resolve = [documents](const std::string& uri) {
      const auto found = documents.find(uri);
      return found ? std::optional(json::to_string(*found)) : std::nullopt;
    };
  }
  return options;
}

lint::Linter linter_of(std::string_view text, const SchemaOptions& options) {
  try {
    return {options.name, std::string(text),
            [options](std::string_view variant) { return Schema::parse(variant, options); }};
  } catch (const json::ParseError& error) {
    throw SchemaError(options.name, position_in(text, error.error().offset), "",
                      "the schema is not JSON: " + std::string(describe(error.error().fault)));
  }
}

}  // namespace
}  // namespace holdform::c

holdform::compile::Compilation holdform_schema::compilation(
    std::string_view dialect, const holdform::compile::Options& options) const {
  const holdform::dialect::Dialect& known = holdform::host::dialect_named(dialect);
  const std::lock_guard lock(mutex_);
  for (const Kept& kept : kept_) {
    if (kept.dialect == &known && kept.options == options) return kept.compilation;
  }
  schema.require_constraints();
  if (kept_.size() == holdform::c::most_kept_compilations) kept_.erase(kept_.begin());
  kept_.push_back({&known, options, {schema, known, options}});
  return kept_.back().compilation;
}

holdform_schema* holdform_schema_new(const char* json, size_t size, const char* options,
                                     holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const c::Options given(options, {"formats", "draft", "name", "documents"});
    return new holdform_schema(Schema::parse(c::text_at(json, size), c::schema_options(given)));
  });
}

holdform_text* holdform_schema_json(const holdform_schema* schema, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    return new holdform_text(json::to_string(c::required(schema, "schema").schema.source()));
  });
}

holdform_text* holdform_lint(const char* json, size_t size, const char* options,
                             holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const c::Options given(options, {"dialect", "formats", "draft", "name", "documents"});
    const lint::Linter linter = c::linter_of(c::text_at(json, size), c::schema_options(given));
    const auto dialect = given.text("dialect");
    return new holdform_text(dialect
                                 ? lint::to_json(linter.problems(host::dialect_named(*dialect)), 0)
                                 : lint::to_json(linter.overview(), 0));
  });
}

holdform_text* holdform_compile(const holdform_schema* schema, const char* options,
                                holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const c::Options given(options, {"dialect", "flatten", "enforce_limits"});
    const compile::Compilation compilation =
        c::required(schema, "schema")
            .compilation(given.text("dialect").value_or(""),
                         {given.count("flatten"), given.flag("enforce_limits")});
    return new holdform_text(json::to_string(compilation.compiled()));
  });
}
