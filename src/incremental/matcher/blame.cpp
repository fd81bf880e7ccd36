#include "matcher/blame.hpp"

#include <algorithm>
#include <utility>

#include "json/writer.hpp"
#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

void blame(MatchFault& fault, const schema::Origin& origin, std::string message) {
  fault.keyword = origin.keyword;
  fault.limit = origin.value;
  fault.message = std::move(message);
}

bool has_list(const Node& node) {
  return !node.enumerations.empty();
}

}  // namespace

void blame(MatchFault& fault, std::string_view keyword, std::string message) {
  fault.keyword = keyword;
  fault.message = std::move(message);
}

std::string listing(const std::vector<std::string>& entries) {
  std::string text;
  for (std::size_t index = 0; index < std::min(entries.size(), max_listed); ++index)
    text.append(index > 0 ? ", " : "").append(entries[index]);
  if (entries.size() > max_listed)
    text += " or " + std::to_string(entries.size() - max_listed) + " more";
  return text;
}

bool blame_lists(MatchFault& fault, std::span<const Thread> parents) {
  const json::Value null;
  schema::ValueTable choices;
  std::vector<const Node*> listers;
  for (const Thread& parent : parents) {
    for (const Form& form : parent.child->forms) {
      const auto listed = listed_values(form);
      if (!listed && form.types != types::null) return false;
      for (const json::Value value : listed.value_or(std::span(&null, 1))) {
        if (passes_lists(form, value)) choices.add(value);
      }
      if (listed) listers.push_back(find_own(form, has_list));
    }
  }
  if (listers.empty() || choices.values().empty()) return false;
  std::vector<std::string> texts;
  for (const json::Value value : choices.values()) texts.push_back(json::to_string(value));
  std::string message = texts.size() > 1 ? "must be one of " : "must be ";
  message += listing(texts);
  if (listers.size() == 1 && listers.front() != nullptr) {
    blame(fault, listers.front()->enumerations.front().origin, message);
  } else {
    blame(fault, texts.size() > 1 ? "enum" : "const", message);
  }
  return true;
}

void blame_type(MatchFault& fault, std::span<const Thread> parents) {
  if (blame_lists(fault, parents)) return;
  constexpr std::string_view names[] = {"null",     "a boolean", "a boolean", "a number",
                                        "a string", "an array",  "an object"};
  std::vector<std::string_view> kinds;
  for (const Thread& parent : parents) {
    for (const Alternative* const each : parent.child->alternatives) {
      const bool is_whole =
          each->kind == Kind::number && (each->form->types & types::fraction) == 0;
      const std::string_view name = is_whole ? "an integer" : names[static_cast<int>(each->kind)];
      if (std::ranges::find(kinds, name) == kinds.end()) kinds.push_back(name);
    }
  }
  std::string message = kinds.empty() ? "can have no valid value" : "must be ";
  for (std::size_t index = 0; index < kinds.size(); ++index)
    message.append(index > 0 ? " or " : "").append(kinds[index]);
  blame(fault, "type", message);
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

void blame_string(MatchFault& fault, const Alternative& string, std::string_view content,
                  bool too_long, bool too_short) {
  if (!string.strings.automaton) {
    std::vector<std::string> texts;
    for (const std::string_view literal : string.strings.literals)
      texts.push_back(json::quoted(literal));
    return blame(fault, "enum", "must, as a string, be one of " + listing(texts));
  }
  const automaton::Window window = string.strings.window;
  const auto find_checks = [&](auto has) {
    const Node* const node =
        find_own(string, [&](const Node& own) { return own.strings && has(*own.strings); });
    return node != nullptr ? node->strings.get() : nullptr;
  };
  using Checks = schema::StringChecks;
  if (const Checks* const checks =
          find_checks([&](const Checks& own) { return too_long && own.length.max == window.max; }))
    return blame(fault, checks->length.max_origin,
                 "must have at most " + counted(window.max, "character"));
  if (const Checks* const checks =
          find_checks([&](const Checks& own) { return too_short && own.length.min == window.min; }))
    return blame(fault, checks->length.min_origin,
                 "must have at least " + counted(window.min, "character"));
  const Checks* const patterned =
      find_checks([](const Checks& own) { return own.pattern != nullptr; });
  const Checks* const formatted =
      find_checks([](const Checks& own) { return own.format != nullptr; });
  regex::Budget budget;
  if (patterned != nullptr &&
      (formatted == nullptr || patterned->pattern->search(content, budget) != regex::Match::yes))
    return blame(fault, patterned->pattern_origin,
                 "must match the pattern " + json::quoted(patterned->pattern->source()));
  if (formatted != nullptr) {
    return blame(fault, formatted->format_origin,
                 "must have the format " + std::string(formatted->format->name) + ", as in " +
                     json::quoted(formatted->format->example));
  }
  blame(fault, "not", "is a string that the schema rules out");
}

void blame_number(MatchFault& fault, const Alternative& number, std::string_view start) {
  while (!start.empty() && !text::is_digit(start.back())) start.remove_suffix(1);
  const json::Number sent(start.empty() ? "-1" : start);
  std::string message =
      (number.form->types & types::fraction) == 0 ? "must be an integer" : "must be a number";
  fault.keyword = sent.is_integer() || (number.form->types & types::fraction) != 0 ? "" : "type";
  std::string_view joint = " that is ";
  number.form->for_each_own([&](const Node& node) {
    if (!node.numbers) return;
    for (const schema::NumberChecks::Limit& limit : node.numbers->limits) {
      const auto [words, holds] = [&]() -> std::pair<std::string_view, bool> {
        switch (limit.check) {
          case schema::Check::minimum: return {"at least ", sent >= limit.number};
          case schema::Check::maximum: return {"at most ", sent <= limit.number};
          case schema::Check::exclusive_minimum: return {"more than ", sent > limit.number};
          case schema::Check::exclusive_maximum: return {"less than ", sent < limit.number};
          default: return {"a multiple of ", sent.is_multiple_of(limit.number) == true};
        }
      }();
      message.append(std::exchange(joint, " and "))
          .append(words)
          .append(limit.origin.value.digits());
      if (!holds && fault.keyword.empty()) blame(fault, limit.origin, "");
    }
  });
  if (fault.keyword.empty()) return blame(fault, "not", "is a number that the schema rules out");
  fault.message = message;
}

void blame_key(MatchFault& fault, const Alternative& object,
               const std::vector<std::string>& offered) {
  const auto has_names = [](const Node& node) {
    return node.objects && node.objects->property_names.node != nullptr;
  };
  const auto is_closed = [](const Node& node) {
    return node.objects && node.objects->additional.node != nullptr;
  };
  const auto is_sealed = [](const Node& node) { return node.unevaluated != nullptr; };
  std::string message = "has a field that is not allowed";
  if (!object.strings.automaton && !offered.empty())
    message += "; it may still have " + listing(offered);
  if (const Node* const named = find_own(object, has_names))
    return blame(fault, named->objects->property_names.origin, message);
  if (const Node* const closed = find_own(object, is_closed))
    return blame(fault, closed->objects->additional.origin, message);
  blame(fault, find_own(object, is_sealed) != nullptr ? "unevaluatedProperties" : "properties",
        message);
}

}  // namespace holdform::matcher
