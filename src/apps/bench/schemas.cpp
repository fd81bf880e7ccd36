#include "bench/schemas.hpp"

namespace holdform::bench {

namespace {

batch::Item item_of(std::string_view prompt) {
  return {.messages = {provider::text_message(provider::Role::user, std::string(prompt))},
          .digest = batch::Digest().add(prompt)};
}

}  // namespace

std::vector<BenchSchema> built_in_schemas() {
  std::vector<BenchSchema> schemas;
  for (const char* const text : {
#include <schemas.inc>
       }) {
    const auto document = json::Document::parse(text);
    const auto field = [&](std::string_view key) { return document.root().find(key).value(); };
    schemas.push_back({std::string(field("name").string()), std::string(field("stress").string()),
                       Schema::parse(json::to_string(field("schema")))});
    for (const json::Value prompt : field("prompts").items()) {
      schemas.back().prompts.push_back(item_of(prompt.string()));
    }
  }
  return schemas;
}

BenchSchema own_schema(std::string name, Schema schema, const std::filesystem::path& prompts) {
  BenchSchema own{std::move(name), "", std::move(schema)};
  if (prompts.empty()) {
    own.prompts = {item_of("Make up a typical example."), item_of("Make up a brief example."),
                   item_of("Make up a detailed example that uses every field.")};
    return own;
  }
  batch::Prompts file(prompts, {});
  while (auto item = file.next()) own.prompts.push_back(std::move(*item));
  if (own.prompts.empty()) throw FileError(prompts, "holds no prompts");
  return own;
}

}  // namespace holdform::bench
