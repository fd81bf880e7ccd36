#include "diagnose/cut_lists.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {
namespace {

bool is_list_or_map(json::Value value, const schema::Program& program) {
  const auto members = value.members();
  return value.is_container() &&
         std::none_of(members.begin(), members.end(),
                      [&](json::Member each) { return program.declares(each.name()); });
}

void add_up_lists(json::Value value, std::string& pointer, const schema::Program& program,
                  CutLists& totals) {
  if (value.size() == 0) return;
  if (is_list_or_map(value, program)) totals[pointer] += value.size();
  const std::size_t length = pointer.size();
  const auto enter = [&](std::string_view token, json::Value child) {
    json::append_token(pointer, token);
    add_up_lists(child, pointer, program, totals);
    pointer.resize(length);
  };
  for (const json::Value item : value.items()) enter("*", item);
  for (const json::Member member : value.members()) {
    enter(program.declares(member.name()) ? member.name() : "*", member.value);
  }
}

}  // namespace

void note_cut_lists(json::Value partial, const schema::Program& program, CutLists& lists) {
  CutLists found;
  std::string pointer;
  add_up_lists(partial, pointer, program, found);

  for (json::Value open = partial; open.size() > 0;) {
    if (is_list_or_map(open, program)) found.try_emplace(pointer, open.size());
    json::Member last;
    for (const json::Value item : open.items()) last.value = item;
    for (const json::Member member : open.members()) last = member;
    json::append_token(pointer, open.is_array() ? std::to_string(open.size() - 1) : last.name());
    open = last.value;
  }
  for (const auto& [place, count] : found) lists[place] = std::max(lists[place], count);
}

std::optional<std::size_t> count_items(json::Value value, std::string_view pointer,
                                       const schema::Program& program) {
  if (value.is_null()) return 0;
  if (pointer.empty()) {
    return is_list_or_map(value, program) ? std::optional(value.size()) : std::nullopt;
  }
  const std::string_view step = pointer.substr(0, pointer.find('/', 1));
  const std::string_view rest = pointer.substr(step.size());
  if (step != "/*") {
    if (const auto child = value.at(step)) return count_items(*child, rest, program);
    // A field that the schema does not know is rightly left out.
    const bool is_field = program.declares(json::unescape_token(step.substr(1)));
    return is_field ? std::optional<std::size_t>(0) : std::nullopt;
  }
  std::optional<std::size_t> total;
  const auto add = [&](json::Value child) {
    if (const auto count = count_items(child, rest, program)) total = total.value_or(0) + *count;
  };
  for (const json::Value item : value.items()) add(item);
  for (const json::Member member : value.members()) {
    if (!program.declares(member.name())) add(member.value);
  }
  return total;
}

}  // namespace holdform::diagnosis
