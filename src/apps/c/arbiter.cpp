#include "c/arbiter.hpp"

#include <algorithm>
#include <string>

#include "c/boundary.hpp"
#include "diagnose/categories.hpp"
#include "json/writer.hpp"

namespace holdform::c {
namespace {

bool is_about_a_value(Category category) {
  return category >= Category::stringified_json && category <= Category::limit_exceeded;
}

diagnosis::Objection objection_in(json::Value item) {
  const auto member = [&](std::string_view key) { return item.find(key).value_or(json::Value()); };
  const std::string_view word = member("category").string();
  const auto category = diagnosis::category_named(word);
  if (!category || !is_about_a_value(*category)) {
    throw ArbiterError("an arbiter cannot object with the category " + json::quoted(word));
  }
  const std::string_view path = member("path").string();
  if (!path.empty() && path[0] != '/') {
    throw ArbiterError("an objection's path is no JSON Pointer: " + json::quoted(path));
  }
  return {*category, std::string(path), std::string(member("message").string()),
          member("about_key").is_true(), member("is_custom").is_true()};
}

}  // namespace

bool has_short_numbers(json::Value value) {
  using json::detail::Node;
  constexpr std::size_t most_digits = 15;
  return std::all_of(value.node(), value.node() + value.node()->extent(), [](const Node& node) {
    return !json::Value(&node).is_number() ||
           (node.size <= most_digits && (node.bits & (Node::plain | Node::without_exponent)) != 0);
  });
}

std::span<const diagnosis::Objection> HostArbiter::review(json::Value value,
                                                          std::string_view json) {
  const char* const answer =
      callback_(context_, json.data(), json.size(), has_short_numbers(value) ? 1 : 0);
  if (answer == nullptr) throw ArbiterError("the arbiter ended the call");
  objections_.clear();
  const std::string_view text = answer;
  if (text == "[]") return {};
  json::Document list;
  if (const auto fault = list.read(text); fault || !list.root().is_array()) {
    throw ArbiterError("the arbiter's answer is not a JSON list");
  }
  for (const json::Value item : list.root().items()) objections_.push_back(objection_in(item));
  return objections_;
}

}  // namespace holdform::c
