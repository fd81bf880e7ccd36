#include "provider/request_facts.hpp"

#include <algorithm>

#include "provider/wire_format.hpp"

namespace holdform::provider {

namespace {

std::vector<std::string> distinct_names(std::vector<std::string_view> names) {
  std::ranges::sort(names);
  return {names.begin(), std::unique(names.begin(), names.end())};
}

}  // namespace

void RequestFacts::read(const Cursor& body) {
  if (!body->is_object()) return;
  for (const WireFormat* format : wire_formats()) {
    if (format->reply.read_request != nullptr) format->reply.read_request(body, *this);
  }
}

void RequestFacts::read_if_it_has_tools(const Cursor& object) {
  if (object->find("tools")) read(object);
}

void RequestFacts::offer(const Cursor& name) {
  if (!name->string().empty()) offered.push_back(name->string());
}

void RequestFacts::allow(const Cursor& name) {
  if (!name->string().empty()) allowed.push_back(name->string());
}

Expected RequestFacts::expected() const {
  using Kind = Expected::Kind;
  // With no sign of either tools or a format, the logger may just have left the tools out.
  const bool has_tools = !offered.empty() || !allowed.empty() || has_built_in_tool || requires_call;
  if (forbids_calls || (has_response_format && !has_tools)) return {Kind::text};
  if (!requires_call) return {};

  std::vector<std::string> tools = distinct_names(allowed.empty() ? offered : allowed);
  const auto is_function = [&](std::string_view name) {
    return std::ranges::find(offered, name) != offered.end();
  };
  // The model may have obeyed with a call that the answer does not show.
  const bool may_call_built_in =
      has_built_in_tool && (allowed.empty() || !std::ranges::all_of(allowed, is_function));
  if (tools.empty() || may_call_built_in) return {};
  // Agents require a call of any of their tools, and mean parallel calls as separate steps.
  const bool wants_one = tools.size() == 1 || forbids_parallel_calls;
  return {wants_one ? Kind::one_call : Kind::some_calls, std::move(tools)};
}

}  // namespace holdform::provider
