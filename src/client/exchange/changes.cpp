#include "exchange/changes.hpp"

#include <string_view>
#include <unordered_map>
#include <utility>

#include "json/pointer.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"
#include "text/wording.hpp"

namespace holdform::exchange {

namespace {

class Comparison {
 public:
  /// `open` says that `before` was still being written.
  void compare(json::Value before, bool open, json::Value after) {
    if (before.is_object() && after.is_object()) return compare_members(before, open, after);
    if (before.is_array() && after.is_array() &&
        (open ? before.size() <= after.size() : before.size() == after.size())) {
      return compare_items(before, open, after);
    }
    if (before != after && !(open && is_start_of(before, after))) note(before, after);
  }

  std::vector<Change> changes;

 private:
  static bool is_start_of(json::Value start, json::Value value) {
    if (start.is_string()) return value.is_string() && value.string().starts_with(start.string());
    return start.is_number() && value.digits().starts_with(start.digits());
  }

  void compare_items(json::Value before, bool open, json::Value after) {
    auto now = after.items().begin();
    std::size_t index = 0;
    for (const json::Value item : before.items()) {
      compare_at(std::to_string(index), item, open && index + 1 == before.size(), *now++);
      ++index;
    }
  }

  void compare_members(json::Value before, bool open, json::Value after) {
    std::unordered_map<std::string_view, json::Value> unpaired;
    for (const json::Member member : after.members()) unpaired.emplace(member.name(), member.value);
    std::size_t left = before.size();
    for (const json::Member member : before.members()) {
      const auto partner = unpaired.extract(member.name());
      compare_at(member.name(), member.value, --left == 0 && open,
                 partner ? std::optional(partner.mapped()) : std::nullopt);
    }
    if (open) return;
    for (const json::Member member : after.members()) {
      if (unpaired.contains(member.name())) compare_at(member.name(), {}, false, member.value);
    }
  }

  void compare_at(std::string_view token, std::optional<json::Value> before, bool open,
                  std::optional<json::Value> after) {
    const std::size_t length = path_.size();
    json::append_token(path_, token);
    before&& after ? compare(*before, open, *after) : note(before, after);
    path_.resize(length);
  }

  void note(std::optional<json::Value> before, std::optional<json::Value> after) {
    changes.push_back({.path = path_, .before = before, .after = after});
  }

  std::string path_;
};

std::string in_brief(std::optional<json::Value> value) {
  constexpr std::size_t most_characters = 60;
  if (!value) return "absent";
  if (value->is_array()) return "a list of " + text::with_noun(value->size(), "item");
  return text::clipped(json::to_string(*value), most_characters);
}

}  // namespace

std::vector<Change> changes_between(json::Value before, bool whole, json::Value after) {
  Comparison comparison;
  comparison.compare(before, !whole, after);
  return std::move(comparison.changes);
}

void write_changes(json::Writer& out, std::span<const Change> changes) {
  out.begin_array();
  for (const Change& change : changes) {
    out.begin_object().key("path").string(change.path).key("attempt").integer(change.attempt);
    if (change.before) out.key("before").value(*change.before);
    if (change.after) out.key("after").value(*change.after);
    out.end_object();
  }
  out.end_array();
}

std::string describe(const Change& change) {
  // Keys are the model's own text, and may hold control characters.
  const std::string path = json::quoted(change.path);
  return (change.path.empty() ? "the value" : path.substr(1, path.size() - 2)) + " was " +
         in_brief(change.before) + " in attempt " + std::to_string(change.attempt) +
         ", and is now " + in_brief(change.after);
}

}  // namespace holdform::exchange
