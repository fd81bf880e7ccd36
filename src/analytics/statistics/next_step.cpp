#include "statistics/next_step.hpp"

#include <algorithm>
#include <map>

#include "text/shell.hpp"
#include "text/wording.hpp"

namespace holdform::statistics {

namespace {

using Words = std::vector<std::string>;

std::string command_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + text::shell_word(word);
  return line;
}

std::string run_again(const char* command, Words arguments, const Words& more) {
  arguments.insert(arguments.begin(), {"holdform", command});
  arguments.insert(arguments.end(), more.begin(), more.end());
  return command_line(arguments);
}

/// The value for `--accept` that the item's action names, if it names one.
std::string accepted_by(const advice::Item& item) {
  if (item.kind == "extra_fields") return "extra-fields";
  if (item.kind == "nulls") return "null-as-absent";
  return item.kind == "enums" && item.place == advice::Place::parser ? "enum-case" : "";
}

NextStep write_schema(const std::optional<Invocation>& run) {
  if (!run || run->advised.empty()) return {"--suggest writes the changed schema."};
  return {"Write the changed schema, and see what it fixes and breaks:",
          {run_again("analyze", run->arguments, {"--suggest", run->advised}),
           run_again("compare", run->arguments, {"--against", run->advised})}};
}

NextStep recover_more(const std::string& accepted, const std::optional<Invocation>& run) {
  const Words more = accepted.empty() ? Words() : Words{"--accept", accepted};
  if (!run) {
    return {"To see what it saves, run again " +
            (more.empty() ? "without --strict" : "with " + command_line(more)) + "."};
  }
  Words arguments = run->arguments;
  std::erase(arguments, "--strict");
  return {"See what it saves:", {run_again("analyze", arguments, more)}};
}

NextStep check_one(const std::string& member, const std::optional<Invocation>& run) {
  const std::string in_python = "holdform.check(text, schema)." + member;
  if (!run || run->schema.empty()) {
    return {"Run holdform check on an answer, or in Python use " + in_python + "."};
  }
  return {"In Python, use " + in_python + ". For an answer in a file:",
          {command_line({"holdform", "check", "--schema", run->schema, "--json", "answer.txt"})}};
}

/// No command edits a prompt, but whoever does needs to read the answers that went wrong.
NextStep list_attempts(const advice::Item& item, const Group& total,
                       const std::optional<Invocation>& run) {
  const Words categories = categories_of(item);
  Words causes = categories;
  std::erase_if(causes, [&](const std::string& category) {
    const auto row = std::ranges::find(total.categories, category, &CategoryRow::name);
    return row == total.categories.end() || row->cause == 0;
  });
  // A fault that always comes with a graver one is the cause of no attempt.
  const std::string key = causes.empty() ? "category" : "cause";
  const Words& sought = causes.empty() ? categories : causes;
  if (!run) {
    std::string list;
    for (const std::string& category : sought) text::append_listed(list, category);
    return {"To find them, add --verdicts FILE" + (list.empty() ? "" : " and look for " + list) +
            "."};
  }
  Words grep = {"grep"};
  if (sought.empty()) grep.insert(grep.end(), {"-v", R"("cause":null)"});
  for (const std::string& category : sought) {
    grep.insert(grep.end(), {"-e", std::string("\"").append(key).append("\":\"" + category + '"')});
  }
  grep.emplace_back("verdicts.jsonl");
  return {"List the attempts with this kind of fault:",
          {run_again("analyze", run->arguments, {"--verdicts", grep.back()}), command_line(grep)}};
}

}  // namespace

std::vector<std::string> categories_of(const advice::Item& item) {
  static const std::map<std::string_view, Words> categories = {
      {"raise_caps", {"length_bound", "item_count"}},
      {"state_sizes", {"length_bound", "item_count"}},
      {"patterns", {"regex_pattern"}},
      {"enums", {"enum_violation"}},
      {"field_names", {"missing_field", "extra_field"}},
      {"missing_fields", {"missing_field"}},
      {"extra_fields", {"extra_field"}},
      {"nulls", {"type_mismatch"}},
      {"types", {"type_mismatch", "union_mismatch"}},
      {"ranges", {"range_bound"}},
      {"formats", {"string_format"}},
      {"constraints", {"other_constraint", "duplicate_item"}},
      {"rules", {"rule_violation"}},
      {"schema_echoes", {"schema_mirroring"}},
      {"truncation", {"truncated"}},
      {"loops", {"repetition"}},
      {"syntax", {"parse_error", "lost_backslash", "duplicate_key"}},
      {"rival_values", {"multiple_values"}},
      {"refusals", {"refusal", "prose_wrap"}},
      {"no_answer", {"no_json", "empty_response", "no_tool_call"}},
      {"limits", {"limit_exceeded"}},
      {"ungrounded", {"ungrounded"}},
      {"free_text", {"ungrounded"}},
      {"disputes", {"disputed"}},
      {"not_found", {"not_found"}},
  };
  const auto found = categories.find(item.kind);
  return found == categories.end() ? Words() : found->second;
}

NextStep next_step(const advice::Item& item, const Report& report,
                   const std::optional<Invocation>& invocation) {
  if (!item.changes.empty()) return write_schema(invocation);
  if (item.kind == "adopt_recovery") return check_one("value", invocation);
  if (item.kind == "complete_feedback") return check_one("feedback", invocation);
  const std::string accepted = accepted_by(item);
  if (!accepted.empty() || item.place == advice::Place::parser) {
    return recover_more(accepted, invocation);
  }
  return list_attempts(item, report.total, invocation);
}

}  // namespace holdform::statistics
