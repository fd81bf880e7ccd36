// Turns a Refusal into a MatchFault, with a pointer, a keyword and a message.
//
// Refusals are frequent while a mask is filled and hardly any is shown, so a refusal records only a
// reason and an alternative. An alternative has merged its subschemas and keeps no origins. The
// keyword is therefore looked up here, among the subschemas of its Form. For example, if two
// subschemas set `maxLength` to 5 and to 9, the fault names the one whose limit equals the
// alternative's.
#include <algorithm>
#include <utility>

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "matcher/machine.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"
#include "text/wording.hpp"

namespace holdform::matcher {
namespace {

constexpr std::size_t max_listed = 12;

/// The first subschema of the form that `has` takes.
template <typename Has>
const Node* find_own(const Form& form, Has has) {
  const Node* found = nullptr;
  form.for_each_own([&](const Node& node) {
    if (found == nullptr && has(node)) found = &node;
  });
  return found;
}

template <typename Has>
const Node* find_own(const Alternative& subject, Has has) {
  return find_own(*subject.form, has);
}

void set_fault(MatchFault& fault, const schema::Origin& origin, std::string message) {
  fault.keyword = origin.keyword;
  fault.limit = origin.value;
  fault.message = std::move(message);
}

bool has_list(const Node& node) {
  return !node.enumerations.empty();
}

void set_fault(MatchFault& fault, std::string_view keyword, std::string message) {
  fault.keyword = keyword;
  fault.message = std::move(message);
}

/// Lists the allowed values. Returns false, and leaves `fault` alone, unless all that the parents
/// expect is constants, and perhaps null.
bool describe_lists(MatchFault& fault, std::span<const Thread> parents) {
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
  message += text::listing(texts, max_listed);
  if (listers.size() == 1 && listers.front() != nullptr) {
    set_fault(fault, listers.front()->enumerations.front().origin, message);
  } else {
    set_fault(fault, texts.size() > 1 ? "enum" : "const", message);
  }
  return true;
}

void describe_type(MatchFault& fault, std::span<const Thread> parents) {
  if (describe_lists(fault, parents)) return;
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
  set_fault(fault, "type", message);
}

void describe_string(MatchFault& fault, const Alternative& string, std::string_view content,
                     bool too_long, bool too_short) {
  if (!string.strings.automaton) {
    std::vector<std::string> texts;
    for (const std::string_view literal : string.strings.literals)
      texts.push_back(json::quoted(literal));
    return set_fault(fault, "enum",
                     "must, as a string, be one of " + text::listing(texts, max_listed));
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
    return set_fault(fault, checks->length.max_origin,
                     "must have at most " + text::with_noun(window.max, "character"));
  if (const Checks* const checks =
          find_checks([&](const Checks& own) { return too_short && own.length.min == window.min; }))
    return set_fault(fault, checks->length.min_origin,
                     "must have at least " + text::with_noun(window.min, "character"));
  const Checks* const patterned =
      find_checks([](const Checks& own) { return own.pattern != nullptr; });
  const Checks* const formatted =
      find_checks([](const Checks& own) { return own.format != nullptr; });
  regex::Budget budget;
  if (patterned != nullptr &&
      (formatted == nullptr || patterned->pattern->search(content, budget) != regex::Match::yes))
    return set_fault(fault, patterned->pattern_origin,
                     "must match the pattern " + json::quoted(patterned->pattern->source()));
  if (formatted != nullptr) {
    return set_fault(fault, formatted->format_origin,
                     "must have the format " + std::string(formatted->format->name) + ", as in " +
                         json::quoted(formatted->format->example));
  }
  set_fault(fault, "not", "is a string that the schema rules out");
}

void describe_number(MatchFault& fault, const Alternative& number, std::string_view start) {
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
      if (!holds && fault.keyword.empty()) set_fault(fault, limit.origin, "");
    }
  });
  if (fault.keyword.empty())
    return set_fault(fault, "not", "is a number that the schema rules out");
  fault.message = message;
}

/// `offered` holds the quoted names that could have come.
void describe_key(MatchFault& fault, const Alternative& object,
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
    message += "; it may still have " + text::listing(offered, max_listed);
  if (const Node* const named = find_own(object, has_names))
    return set_fault(fault, named->objects->property_names.origin, message);
  if (const Node* const closed = find_own(object, is_closed))
    return set_fault(fault, closed->objects->additional.origin, message);
  set_fault(fault, find_own(object, is_sealed) != nullptr ? "unevaluatedProperties" : "properties",
            message);
}

}  // namespace

std::string Machine::pointer() const {
  const bool has_child = state_.phase == Phase::value || state_.phase == Phase::colon ||
                         (state_.phase >= Phase::string && state_.phase <= Phase::word);
  std::vector<const Frame*> open;
  for (std::uint32_t index = has_child ? state_.frames - 1 : frame().parent; index != none;
       index = frames_[index].parent) {
    open.push_back(&frames_[index]);
  }
  std::string pointer;
  for (auto each = open.rbegin(); each != open.rend(); ++each) {
    const Frame& container = **each;
    if (container.of == Frame::Of::array)
      json::append_token(pointer, std::to_string(container.count - 1));
    if (container.of == Frame::Of::object)
      json::append_token(pointer, repeat_table_.text(container.last_entry));
  }
  return pointer;
}

void Machine::explain_count(MatchFault& fault) {
  const std::span<const Thread> open = threads(frame());
  const Thread& thread = *std::ranges::min_element(open, {}, &Thread::missing);
  const Alternative& container = *thread.alternative;
  const bool is_array = container.kind == Kind::array;
  const std::string_view noun = is_array ? "item" : "field";
  const std::size_t count = frame().count;
  if (refusal_.why == Why::too_many) {
    if (count + thread.missing >= container.max_count)
      return set_fault(fault, is_array ? "maxItems" : "maxProperties",
                       "must have at most " + text::with_noun(container.max_count, noun));
    if (!is_array) return describe_key(fault, container, {});
    if (container.items.matching != nullptr)
      return set_fault(fault, "contains", "has no room for the items that \"contains\" asks for");
    return set_fault(fault, "maxItems", "must have at most " + text::with_noun(count, noun));
  }
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < container.members.known.size(); ++index) {
    const std::string_view name = container.strings.literals[index];
    if (container.members.known[index].required && !has_earlier(true, name))
      missing.push_back(json::quoted(name));
  }
  if (!missing.empty())
    return set_fault(fault, "required",
                     "lacks the required " +
                         std::string(missing.size() > 1 ? "fields " : "field ") +
                         text::listing(missing, max_listed));
  if (count < container.min_count)
    return set_fault(fault, is_array ? "minItems" : "minProperties",
                     "must have at least " + text::with_noun(container.min_count, noun));
  const auto asks = [](const Node& node) {
    return node.arrays && node.arrays->contains.node != nullptr;
  };
  if (find_own(container, asks) == nullptr)
    return set_fault(fault, "not", "is an array that the schema rules out");
  set_fault(fault, "contains",
            "must have at least " + text::with_noun(container.items.min_matches, noun) +
                " that \"contains\" allows");
}

void Machine::explain_key(MatchFault& fault) {
  std::vector<std::string> offered;
  for (const Thread& thread : threads(frame())) {
    const std::vector<std::string_view>& names = thread.alternative->strings.literals;
    for (std::uint32_t index = 0; index < names.size() && offered.size() <= 64 * max_listed;
         ++index) {
      if (is_repeating(names[index])) return set_fault(fault, "duplicate_key", "has a key twice");
      std::string name = json::quoted(names[index]);
      if (offers_member(thread, index) && std::ranges::find(offered, name) == offered.end())
        offered.push_back(std::move(name));
    }
  }
  if (!has_room_for_optional(threads(frame()).front()))
    return set_fault(fault, "maxProperties",
                     "must have at most " +
                         text::with_noun(threads(frame()).front().alternative->max_count, "field"));
  describe_key(fault, *refusal_.alternative, offered);
}

bool Machine::is_repeating(std::string_view literal) const {
  if (!literal.starts_with(content()) || !has_earlier(true, literal)) return false;
  std::size_t offset = content().size();
  if (refusal_.is_closing) return offset == literal.size();
  if (!state_.lexer.is_pending()) return true;
  if (offset == literal.size()) return false;
  const char32_t next = text::next_code_point(literal, offset);
  const StringLexer::Prospects prospects = state_.lexer.prospects(surrogates_);
  return std::any_of(prospects.begin(), prospects.end(), [next](regex::Range codes) {
    return codes.first <= next && next <= codes.last;
  });
}

MatchFault Machine::fault() {
  MatchFault fault{.pointer = pointer()};
  const auto repeats = [this](std::string_view literal) { return is_repeating(literal); };
  if (refusal_.why == Why::string && frame().all_unique &&
      std::ranges::any_of(refusal_.alternative->strings.literals, repeats)) {
    refusal_.why = Why::duplicate_item;
  }
  if (refusal_.why == Why::too_long && state_.phase == Phase::key) refusal_.why = Why::key;
  const Why why = refusal_.why;
  const bool is_of_scalar = why == Why::string || why == Why::too_long || why == Why::number;
  const bool is_of_container = why == Why::key || why == Why::too_few || why == Why::too_many;
  if ((is_of_scalar && describe_lists(fault, threads(frame()))) ||
      (is_of_container && describe_lists(fault, threads(frames_[frame().parent])))) {
    return fault;
  }
  switch (why) {
    case Why::syntax: set_fault(fault, "syntax", "is not JSON"); break;
    case Why::limit: set_fault(fault, "limit", "is nested too deep, or too large"); break;
    case Why::type: describe_type(fault, threads(frame())); break;
    case Why::string:
    case Why::too_long:
      describe_string(
          fault, *refusal_.alternative, content(), refusal_.why == Why::too_long,
          refusal_.is_closing && state_.length < refusal_.alternative->strings.window.min);
      break;
    case Why::number:
      describe_number(fault, *refusal_.alternative, text().substr(state_.offset));
      break;
    case Why::key: explain_key(fault); break;
    case Why::duplicate_key: set_fault(fault, "duplicate_key", "has a key twice"); break;
    case Why::too_few:
    case Why::too_many: explain_count(fault); break;
    case Why::duplicate_item:
      set_fault(fault, "uniqueItems", "must differ from the earlier items");
      break;
    case Why::deferred: close_check_.explain(fault); break;
  }
  return fault;
}

}  // namespace holdform::matcher
