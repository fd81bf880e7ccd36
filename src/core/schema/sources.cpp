#include "schema/sources.hpp"

#include <algorithm>

#include "holdform/schema.hpp"
#include "json/compare.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "text/utf8.hpp"

namespace holdform::schema {

namespace {
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t longest_citation = 200;
}  // namespace

json::Value Sources::read(std::string name, std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  json::Document& document = documents_.emplace_back();
  if (const std::optional<json::SyntaxError> error = document.read(text)) {
    const std::string cause(json::describe(error->fault));
    throw SchemaError(name, position_in(text, error->offset), "",
                      error->is_limit() ? cause : "the schema is not JSON: " + cause);
  }
  sources_.push_back({std::move(name), std::string(text), document.root()});
  if (document.has_duplicate_keys()) {
    refuse_conflicting_keys(document.root());
    json::keep_last_of_repeated_keys(document.root(), documents_.emplace_back());
    sources_.back().root = documents_.back().root();
  }
  return sources_.back().root;
}

void Sources::refuse_conflicting_keys(json::Value root) const {
  for (std::uint32_t index = 0; index < root.node()->extent(); ++index) {
    const json::Value value(root.node() + index);
    if (!value.is_object()) continue;
    json::for_each_repeat(value, [&](const json::Member& first, const json::Member& again) {
      if (first.value == again.value) return;
      refuse(again.key, "the key " + cite(again.name()) + " stands twice, with different values");
    });
  }
}

SchemaError Sources::error_at(json::Value where, std::string problem) const {
  const auto source = std::find_if(sources_.begin(), sources_.end() - 1, [&](const Source& each) {
    const json::detail::Node* const root = each.root.node();
    return std::less_equal()(root, where.node()) &&
           std::less()(where.node(), root + root->extent());
  });
  return SchemaError(source->name, position_in(source->text, where.span().begin),
                     json::Locator(source->root).pointer(where), std::move(problem));
}

void Sources::refuse(json::Value where, std::string problem) const {
  throw error_at(where, std::move(problem));
}

std::string cite(std::string_view text) {
  const std::string_view shown = text::first_code_points(text, longest_citation);
  return json::quoted(shown) + (shown.size() < text.size() ? "..." : "");
}

std::string cite(json::Value value) {
  if (value.is_string()) return cite(value.string());
  if (value.is_array()) return value.size() == 0 ? "an empty array" : "an array";
  if (value.is_object()) return "an object";
  return value.digits().size() > longest_citation ? "a very long number" : json::to_string(value);
}

}  // namespace holdform::schema
