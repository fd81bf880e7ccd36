#include "schema/program.hpp"

#include <vector>

#include "schema/compiler.hpp"
#include "schema/link.hpp"
#include "schema/mistaken.hpp"
#include "schema/unwrap.hpp"

namespace holdform::schema {

namespace {

void add_names(const Node& node, NameTable& names) {
  if (!node.objects) return;
  for (const ObjectChecks::Property& property : node.objects->properties) {
    names.add(property.name.string());
  }
}

void add_names_in_place(const Node& root, std::size_t node_count, NameTable& names) {
  std::vector<bool> seen(node_count);
  std::vector<const Node*> pending{&root};
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (seen[node.index]) continue;
    seen[node.index] = true;
    add_names(node, names);
    if (!node.in_place) continue;
    for_each_edge(*node.in_place, [&](const Node* next) { pending.push_back(next); });
    if (node.in_place->dynamic_default != nullptr)
      pending.push_back(node.in_place->dynamic_default);
  }
}

}  // namespace

Program::Program(std::string_view text, const SchemaOptions& options) : options_(options) {
  options_.resolve = nullptr;
  Sources sources(storage_.documents);
  document_ = sources.read(options.name, text);
  const Unwrapped unwrapped = unwrap(document_, sources);
  source_ = unwrapped.schema;
  Compiler(storage_, sources, options)
      .compile(source_, {.draft = options.draft, .open_api = unwrapped.open_api});
  root_ = &link(storage_.nodes, sources);
  for (const Node& node : storage_.nodes) add_names(node, names_);
  add_names_in_place(*root_, storage_.nodes.size(), root_names_);
  if (const auto found = find_mistaken_document(source_)) {
    mistake_ = sources.error_at(found->where, found->problem);
  }
}

Schema Program::rewritten(const std::function<std::string(json::Value)>& rewrite) const {
  SchemaOptions options = options_;
  options.resolve = [&](const std::string& uri) -> std::optional<std::string> {
    for (const auto& [address, document] : storage_.fetched) {
      if (address == uri) return rewrite(document);
    }
    return std::nullopt;
  };
  return Schema::parse(rewrite(document_), options);
}

}  // namespace holdform::schema
