#include "batch/asked_options.hpp"

#include <fmt/format.h>

#include "batch/digest.hpp"
#include "json/writer.hpp"

namespace holdform::batch {

namespace {

/// The same whatever the white space and the order of the keys.
std::string canonical_text(json::Value value) {
  if (!value.is_object()) return json::to_string(value);
  std::map<std::string_view, json::Value> members;
  for (const json::Member member : value.members()) members[member.name()] = member.value;
  std::string text = "{";
  for (const auto& [name, inner] : members)
    text += json::quoted(name) + canonical_text(inner) + ",";
  return text + "}";
}

}  // namespace

AskedOptions asked_options(const exchange::Plan& plan, const SchemaOptions& reading) {
  const exchange::Options& options = plan.options();
  AskedOptions asked;
  const auto add = [&](const char* name, const auto& value) {
    asked[name] = Digest().add(fmt::format("{}", value)).hex().substr(8);
  };
  if (!options.system.empty()) add("system", options.system);
  if (options.mode) add("mode", name(*options.mode));
  if (options.max_tokens) add("max-tokens", *options.max_tokens);
  if (options.temperature) add("temperature", fmt::format("{:.6f}", *options.temperature));
  if (options.think_first) add("think-first", true);
  if (options.enforce_limits) add("enforce-limits", true);
  if (options.flatten > 0) add("flatten", options.flatten);
  if (const json::Value extra = plan.models().front().settings.extra_body; extra.size() > 0) {
    // A key in it may be replaced by a new one.
    add("extra-body", plan.redact_data(canonical_text(extra)));
  }
  if (!options.second_opinions.empty()) {
    add("second-opinion", fmt::to_string(fmt::join(options.second_opinions, "\n")));
  }
  if (options.chunk > 0) add("chunk", options.chunk);
  if (options.judging.doubts == Doubts::warn) add("doubts warn", true);
  if (options.judging.strict) add("strict", true);
  const Accept& accept = options.judging.accept;
  if (accept.enum_case) add("accept enum-case", true);
  if (accept.null_as_absent) add("accept null-as-absent", true);
  if (accept.extra_fields) add("accept extra-fields", true);
  if (!reading.assert_formats) add("no-formats", true);
  if (reading.draft != Draft::draft2020_12) add("draft", int(reading.draft));
  return asked;
}

}  // namespace holdform::batch
