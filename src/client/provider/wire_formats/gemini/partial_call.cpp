#include "provider/wire_formats/gemini/partial_call.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "json/writer.hpp"

namespace holdform::provider {

namespace {

/// Reads `$.a[0]['b c']`. Empty if that fails, or if a name needs an escape.
std::vector<PartialCall::Step> steps_in(std::string_view path) {
  std::vector<PartialCall::Step> steps;
  if (!path.starts_with('$') || path.find('\\') != std::string_view::npos) return {};
  for (path.remove_prefix(1); path.size() > 1;) {
    std::size_t end = 0;
    if (path[0] == '.') {
      end = std::min(path.find_first_of(".[", 1), path.size());
      steps.emplace_back(std::string(path.substr(1, end - 1)));
    } else if (path.starts_with("['") || path.starts_with("[\"")) {
      end = path.find(std::string{path[1], ']'}, 2);
      if (end == std::string_view::npos) return {};
      steps.emplace_back(std::string(path.substr(2, end - 2)));
      end += 2;
    } else {
      std::size_t index = 0;
      const auto read = std::from_chars(path.data() + 1, path.data() + path.size(), index);
      end = std::size_t(read.ptr - path.data());
      if (path[0] != '[' || read.ec != std::errc() || !path.substr(end++).starts_with(']'))
        return {};
      steps.emplace_back(index);
    }
    path.remove_prefix(end);
  }
  if (!path.empty()) steps.clear();
  return steps;
}

}  // namespace

PartialCall::PartialCall(const Cursor& call) {
  members_.set("name", call["name"]);
  if (call["id"]) members_.set("id", call["id"]);
}

bool PartialCall::add(const Cursor& call) {
  for (const Cursor& value : call["partialArgs"].items()) {
    if (!add_value(value)) return false;
  }
  has_ended_ = !call["willContinue"]->is_true();
  if (!has_ended_) return true;
  close_string();
  close_brackets(0);
  if (arguments_.empty()) arguments_ = call["args"]->is_object() ? call["args"].written() : "{}";
  return true;
}

std::string PartialCall::to_json() const {
  ObjectBuilder whole = members_;
  whole.set_json("args", has_ended_ ? arguments_ : json::quoted(path_.empty() ? "{" : arguments_));
  return whole.to_json();
}

bool PartialCall::add_value(const Cursor& value) {
  std::vector<Step> path = steps_in(value["jsonPath"].text());
  const Cursor text = value["stringValue"];
  const bool extends = is_in_string_ && path == path_ && text->is_string();
  if (!extends && !move_to(std::move(path))) return false;
  if (!text->is_string()) {
    const Cursor scalar = value["numberValue"].otherwise(value["boolValue"]);
    arguments_ += json::to_string(scalar.value());
    return scalar || value["nullValue"].exists();
  }
  const std::string quoted = json::quoted(text.text());
  const std::size_t start = extends ? 1 : 0;
  arguments_.append(quoted, start, quoted.size() - start - 1);
  is_in_string_ = true;
  if (!value["willContinue"]->is_true()) close_string();
  return true;
}

bool PartialCall::move_to(std::vector<Step> path) {
  const auto [old, fresh] = std::ranges::mismatch(path_, path);
  if (fresh == path.end() || (old == path_.end() && !path_.empty())) return false;
  const auto shared = std::size_t(fresh - path.begin());
  const bool has_sibling = !path_.empty();
  if (has_sibling && old->index() != fresh->index()) return false;
  const auto* const last_index = has_sibling ? std::get_if<std::size_t>(&*old) : nullptr;
  std::size_t next_index = last_index != nullptr ? *last_index + 1 : 0;
  close_string();
  close_brackets(shared + 1);
  for (std::size_t depth = shared; depth < path.size(); ++depth) {
    const auto* const name = std::get_if<std::string>(&path[depth]);
    if (name == nullptr && std::get<std::size_t>(path[depth]) != next_index) return false;
    next_index = 0;
    const char opening = name != nullptr ? '{' : '[';
    arguments_ += has_sibling && depth == shared ? ',' : opening;
    if (name != nullptr) arguments_ += json::quoted(*name) + ':';
  }
  path_ = std::move(path);
  return true;
}

void PartialCall::close_string() {
  if (std::exchange(is_in_string_, false)) arguments_ += '"';
}

void PartialCall::close_brackets(std::size_t depth) {
  for (; path_.size() > depth; path_.pop_back()) {
    arguments_ += std::holds_alternative<std::string>(path_.back()) ? '}' : ']';
  }
}

}  // namespace holdform::provider
