#include "exchange/list_calls.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "diagnose/restorer.hpp"
#include "exchange/judging.hpp"
#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "schema/program.hpp"

namespace holdform::exchange {

namespace {

/// A compiled subschema, with those that its references and unions lead to.
std::vector<json::Value> alternatives_of(json::Value subschema, json::Value root) {
  std::vector<json::Value> found{subschema};
  std::set<std::string_view> followed;
  for (std::size_t index = 0; index < found.size(); ++index) {
    const json::Cursor node(found[index], "{}");
    const std::string_view reference = node["$ref"].text();
    if (reference.starts_with('#') && followed.insert(reference).second) {
      found.push_back(root.at(reference.substr(1)).value_or(json::Value()));
    }
    for (const std::string_view keyword : {"anyOf", "oneOf", "allOf"}) {
      for (const json::Value branch : node[keyword]->items()) found.push_back(branch);
    }
  }
  return found;
}

/// What one call adds to the list.
struct Piece {
  /// JSON text.
  std::vector<std::string> items;
  /// Whether the call wrote them as a list.
  bool is_list = false;
  /// The members that stood beside that list, each after a comma. They stay, to be found at fault.
  std::string strays;
};

std::string text_at(json::Value value, std::string_view source) {
  return std::string(source.substr(value.span().begin, value.span().end - value.span().begin));
}

/// Models also write a list as JSON in a string. False if `value` is neither.
bool add_list(json::Value value, std::string_view source, Piece& piece) {
  json::Document inner;
  if (value.is_string() && !inner.read(value.string())) {
    source = value.string();
    value = inner.root();
  }
  for (const json::Value item : value.items()) piece.items.push_back(text_at(item, source));
  piece.is_list |= value.is_array();
  return value.is_array();
}

Piece piece_of(json::Value input, std::string_view source, const ListTool& tool) {
  Piece piece;
  if (add_list(input, source, piece)) return piece;
  const bool is_alone = input.size() == 1;
  for (const json::Member member : input.members()) {
    const bool is_field = tool.item_fields.contains(member.name());
    const bool is_wrapper = member.name() == tool.wrapper && (is_alone || !is_field);
    // Under a key of the model's own, a list would pass for an item whose fields are all optional.
    const bool is_other_wrapper =
        is_alone && !is_field && !tool.item_fields.empty() && member.value.is_array();
    if ((is_wrapper || is_other_wrapper) && add_list(member.value, source, piece)) continue;
    if (is_wrapper && !is_field) {
      piece.items.push_back(text_at(member.value, source));
    } else {
      piece.strays += "," + json::quoted(member.name()) + ":" + text_at(member.value, source);
    }
  }
  if (piece.is_list || !piece.items.empty()) return piece;
  return {.items = {text_at(input, source)}};
}

bool has_item_field(json::Value input, const ListTool& tool) {
  return std::ranges::any_of(input.members(), [&](const json::Member& member) {
    return tool.item_fields.contains(member.name());
  });
}

/// Equal items in calls of their own may well be meant, and lists of scalars may share some. But a
/// call that repeats more of another's list may be a correction or a slip, and joining would double
/// those items.
bool repeats_a_list(const std::vector<Piece>& pieces) {
  std::map<std::string_view, const Piece*> longest_with;
  for (const Piece& piece : pieces) {
    if (piece.items.size() < 2) continue;
    for (const std::string& item : piece.items) {
      const Piece*& longest = longest_with[item];
      if (longest == nullptr || longest->items.size() < piece.items.size()) longest = &piece;
    }
  }
  for (const Piece& piece : pieces) {
    std::size_t repeated = 0;
    for (const std::string& item : piece.items) {
      const auto found = longest_with.find(item);
      if (found == longest_with.end() || found->second == &piece) continue;
      if (item.starts_with('{') || ++repeated == piece.items.size()) return true;
    }
  }
  const auto repeats_first = [&](const Piece& piece) {
    return piece.is_list && piece.items == pieces[0].items;
  };
  return pieces.size() > 1 && std::ranges::all_of(pieces, repeats_first);
}

/// The one answer type that the calls are for. Calls of tools that were not offered do not count.
std::optional<std::size_t> called_type(const provider::Expected& expected,
                                       const provider::Answer& answer) {
  std::optional<std::size_t> type;
  for (const provider::ToolCall& call : answer.tool_calls) {
    const auto called = expected.index_of(call.name);
    if (called && type && called != type) return std::nullopt;
    if (called) type = called;
  }
  return type;
}

/// The index in a line of feedback such as "- /value/2/age: ...".
std::optional<std::size_t> item_in(std::string_view line, const ListTool& tool) {
  const std::string wrapped = "- /" + tool.wrapper + "/";
  if (!line.starts_with("- /")) return std::nullopt;
  line.remove_prefix(line.starts_with(wrapped) ? wrapped.size() : 3);
  std::size_t index = 0;
  const bool is_read =
      std::from_chars(line.data(), line.data() + line.size(), index).ptr != line.data();
  return is_read ? std::optional(index) : std::nullopt;
}

/// Such as "This is call 2 of 3. ...".
std::string place_of_call(const JoinedCalls& joined, std::size_t call) {
  const std::size_t first = call == 0 ? 0 : joined.item_ends[call - 1];
  const std::size_t end = joined.item_ends[call];
  const auto path = [&](std::size_t item) {
    return "/" + joined.tool.wrapper + "/" + std::to_string(item);
  };
  std::string text = "This is call " + std::to_string(call + 1) + " of " +
                     std::to_string(joined.item_ends.size()) + ". The calls make one list";
  if (first == end) return text + ".\n";
  text += ", in which it gave " + path(first);
  return text + (end - first == 1 ? "" : " to " + path(end - 1)) + ".\n";
}

}  // namespace

std::optional<std::string_view> ListTool::after_opening(std::string_view arguments) const {
  const std::string key = json::quoted(wrapper);
  for (const std::string_view token : std::initializer_list<std::string_view>{"{", key, ":", "["}) {
    arguments.remove_prefix(std::min(arguments.find_first_not_of(" \t\r\n"), arguments.size()));
    if (!arguments.starts_with(token)) return std::nullopt;
    arguments.remove_prefix(token.size());
  }
  return arguments;
}

std::optional<ListTool> list_tool_of(const Stage& stage, std::size_t answer_type) {
  if (stage.route.mode != provider::Mode::tool || stage.compilations.empty()) return std::nullopt;
  const compile::Compilation& compilation = stage.compilations[answer_type];
  const schema::Types types = compilation.original().program().root().types;
  if (compilation.restorer() == nullptr ||
      (types | schema::types::null) != (schema::types::array | schema::types::null)) {
    return std::nullopt;
  }
  ListTool tool{std::string(compilation.restorer()->written_form({}).wrapper)};
  const json::Cursor root(compilation.compiled(), "{}");
  bool is_list = false;
  for (const json::Value list :
       alternatives_of(root["properties"][tool.wrapper].value(), root.value())) {
    const json::Cursor items = root.with(list)["items"];
    is_list |= items || json::same_name(root.with(list)["type"].text(), "array");
    for (const json::Value item : alternatives_of(items.value(), root.value())) {
      for (const json::Member field : root.with(item)["properties"]->members()) {
        tool.item_fields.emplace(field.name());
      }
    }
  }
  return is_list ? std::optional(std::move(tool)) : std::nullopt;
}

std::optional<JoinedCalls> join_calls(const Stage& stage, const provider::Answer& answer) {
  const provider::Expected expected = expected_of(stage);
  const auto type = called_type(expected, answer);
  auto tool = type ? list_tool_of(stage, *type) : std::nullopt;
  if (!tool || answer.finish == Finish::refusal) return std::nullopt;
  const auto is_ours = [&](const auto& call) { return expected.index_of(call.name).has_value(); };
  const bool is_single = std::ranges::count_if(answer.tool_calls, is_ours) == 1;
  const bool is_cut = answer.finish == Finish::length || answer.finish == Finish::aborted;

  JoinedCalls joined{*std::move(tool)};
  std::vector<Piece> pieces;
  std::string_view unfinished;
  std::size_t count = 0;
  json::Document input;
  for (const provider::ToolCall& call : answer.tool_calls) {
    if (!is_ours(call)) {
      joined.item_ends.push_back(count);
      continue;
    }
    if (!input.read(call.arguments)) {
      const Piece& piece = pieces.emplace_back(piece_of(input.root(), call.arguments, joined.tool));
      if (is_single && (piece.is_list || !has_item_field(input.root(), joined.tool)))
        return std::nullopt;
      count += piece.items.size();
    } else if (is_single) {
      return std::nullopt;
    } else if (is_cut && &call == &answer.tool_calls.back()) {
      unfinished = joined.tool.after_opening(call.arguments).value_or(call.arguments);
    } else if (++joined.unreadable_count == 1) {
      joined.unreadable = joined.item_ends.size();
    }
    joined.item_ends.push_back(count);
  }
  if (!is_cut && !joined.unreadable && repeats_a_list(pieces)) return std::nullopt;

  std::string items;
  std::string strays;
  for (const Piece& piece : pieces) {
    for (const std::string& item : piece.items) items.append(items.empty() ? "" : ",").append(item);
    strays += piece.strays;
  }
  if (!items.empty() && !unfinished.empty()) items += ',';
  // More calls might have come after a cut, so that list is left open.
  joined.readable_text = "{" + json::quoted(joined.tool.wrapper) + ":[" + items +
                         (is_cut ? std::string(unfinished) : "]" + strays + "}");
  joined.text =
      joined.unreadable ? answer.tool_calls[*joined.unreadable].arguments : joined.readable_text;
  if (joined.unreadable) joined.item_ends.assign(answer.tool_calls.size(), 0);
  return joined;
}

std::vector<std::string> feedback_by_call(const JoinedCalls& joined, std::string_view feedback) {
  const std::vector<std::size_t>& ends = joined.item_ends;
  // Feedback is an opening line, its faults and a closing line.
  const std::size_t first = feedback.find('\n') + 1;
  const std::size_t last = feedback.rfind('\n') + 1;
  const std::size_t for_whole_list = joined.unreadable.value_or(ends.size() - 1);
  std::vector<std::string> results(ends.size());
  std::size_t call = for_whole_list;
  for (std::size_t at = first; at < last;) {
    const std::string_view line = feedback.substr(at, feedback.find('\n', at) + 1 - at);
    at += line.size();
    if (line.starts_with("- ")) {
      const auto item = item_in(line, joined.tool);
      const auto end = item ? std::ranges::upper_bound(ends, *item) : ends.end();
      call = end == ends.end() ? for_whole_list : std::size_t(end - ends.begin());
    }
    results[call] += line;
  }
  for (call = 0; call < results.size(); ++call) {
    const std::string said = results[call].empty() ? "No fault was found here, but nothing is "
                                                     "kept. Send these items again with the others."
                                                   : std::string(feedback.substr(0, first))
                                                         .append(results[call])
                                                         .append(feedback.substr(last));
    results[call] = place_of_call(joined, call) + said;
  }
  return results;
}

}  // namespace holdform::exchange
