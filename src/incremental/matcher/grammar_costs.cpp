// Finds which ValueSets have a value at all, and how many tokens one takes.
//
// A scalar knows its cost once it is built. A container's cost depends on the children that it must
// have, and those may lead back to it. So `settle` gathers all that a ValueSet needs, starts each
// at `impossible`, and lowers the costs round by round until nothing changes.
//
// Take an object whose required member "next" is such an object again. Its cost depends only on
// itself and stays `impossible`, which is right, since no finite value fits. If "next" may also be
// null, the member gets the cost of null, and the object a finite cost from that.
//
// Optional children are left unbuilt, unless a minimum count or `contains` calls for them. They are
// settled when the text gets near them.
#include "matcher/grammar.hpp"
#include "matcher/spelling.hpp"

namespace holdform::matcher {
namespace {

Cost other_cost(const Alternative& object, Cost value) {
  return plus(plus(object.ending_cost, member_marks), value);
}

/// An item that must differ from the others cannot always be the cheapest.
Cost distinct_cost(const ValueSet& value_set) {
  constexpr Cost repeat_margin = 16;
  Cost cost = value_set.cost;
  for (const Alternative* const item : value_set.alternatives)
    cost = std::max(cost, item->ending_cost);
  return plus(cost, holds_containers(value_set) ? close_check_margin : repeat_margin);
}

template <typename CostOf>
Cost cost_of_items(const Alternative& array, std::size_t count, std::size_t matches,
                   CostOf cost_of) {
  const Items& items = array.items;
  const auto each = [&](ValueSet& value_set) {
    const Cost cost = cost_of(value_set);
    return plus(items.unique && cost != impossible ? distinct_cost(value_set) : cost, 1);
  };
  const std::size_t due = items.min_matches - std::min(matches, items.min_matches);
  if (count > array.max_count || array.min_count > array.max_count ||
      due > array.max_count - count || std::max(matches, items.min_matches) > items.max_matches) {
    return impossible;
  }
  Cost total = due > 0 ? times(due, each(*items.matching)) : 0;
  count += due;
  for (; count < array.min_count && count + 1 < items.value_sets.size(); ++count)
    total = plus(total, each(items.at(count)));
  if (count >= array.min_count) return total;
  const std::size_t fillers = array.min_count - count;
  Cost filler = each(items.at(count));
  if (items.matching != nullptr && fillers <= items.max_matches - matches - due)
    filler = std::min(filler, each(*items.matching));
  return plus(total, times(fillers, filler));
}

/// How many items of a unique array there can be at most, as far as lists tell.
std::size_t count_listed(const ValueSet& value_set) {
  std::size_t count = 0;
  for (const Alternative* const item : value_set.alternatives) {
    if (item->kind == Kind::string && !item->strings.automaton) {
      count += item->strings.literals.size();
      continue;
    }
    const auto listed = listed_values(*item->form);
    if (item->kind > Kind::no && !listed) return SIZE_MAX;
    count += item->kind <= Kind::no ? 1 : listed->size();
  }
  return count;
}

Cost array_cost(const Alternative& array) {
  const Items& items = array.items;
  if (items.unique && array.min_count > 1 && items.value_sets.size() == 1 &&
      items.matching == nullptr && count_listed(items.at(0)) < array.min_count) {
    return impossible;
  }
  return plus(2,
              cost_of_items(array, 0, 0, [](const ValueSet& value_set) { return value_set.cost; }));
}

}  // namespace

Cost Grammar::member_cost(Alternative& object, std::size_t index) {
  const Cost value = cost(member_values(object, index));
  return plus(object.members.known[index].key_cost, value);
}

Cost Grammar::max_member_cost(Alternative& object) {
  Cost& max_cost = object.members.max_cost;
  if (max_cost != 0) return max_cost;
  max_cost = member_marks;
  for (std::size_t index = 0; index < object.members.known.size(); ++index) {
    const Cost key = capped_cost(spelled_size(object.strings.literals[index]) + member_marks);
    const Cost each = plus(key, cost(member_values(object, index)));
    if (each != impossible) max_cost = std::max(max_cost, each);
  }
  for (ValueSet* const value_set : object.members.others)
    max_cost = std::max(max_cost, other_cost(object, cost(*value_set)));
  return max_cost;
}

Cost Grammar::items_cost(const Alternative& array, std::size_t count, std::size_t matches) {
  return cost_of_items(array, count, matches,
                       [this](ValueSet& value_set) { return cost(value_set); });
}

void Grammar::add_needs(Alternative& container, std::vector<ValueSet*>& needs) {
  if (container.kind == Kind::array) {
    const Items& items = container.items;
    const std::size_t needed = std::min(container.min_count, items.value_sets.size());
    for (std::size_t index = 0; index < needed; ++index) needs.push_back(items.value_sets[index]);
    if (items.matching != nullptr) needs.push_back(items.matching);
    return;
  }
  const Members& members = container.members;
  const bool needs_fillers = container.min_count > members.required;
  for (std::size_t index = 0; index < members.known.size(); ++index) {
    if (needs_fillers || members.known[index].required)
      needs.push_back(&member_values(container, index));
  }
  if (!needs_fillers) return;
  build_keys(container, false);
  needs.insert(needs.end(), members.others.begin(), members.others.end());
}

Cost Grammar::object_cost(Alternative& object) {
  Members& members = object.members;
  if (std::max<std::size_t>(object.min_count, members.required) > object.max_count)
    return impossible;
  const std::size_t fillers =
      object.min_count - std::min<std::size_t>(object.min_count, members.required);
  std::vector<Cost> optional;
  members.required_cost = 0;
  for (std::size_t index = 0; index < members.known.size(); ++index) {
    const Member& member = members.known[index];
    if (!member.required && fillers == 0) continue;
    const Cost value = member_values(object, index).cost;
    const Cost each = plus(member.key_cost, value);
    if (member.required) {
      members.required_cost = plus(members.required_cost, each);
    } else {
      optional.push_back(each);
    }
  }
  if (fillers > 0) {
    std::ranges::sort(optional);
    members.filler_cost = fillers <= optional.size() ? optional[fillers - 1] : impossible;
    for (const ValueSet* const value_set : members.others)
      members.filler_cost = std::min(members.filler_cost, other_cost(object, value_set->cost));
  }
  return plus(plus(2, members.required_cost), times(fillers, members.filler_cost));
}

void Grammar::settle(ValueSet& value_set) {
  std::vector<ValueSet*> open;
  for (std::vector<ValueSet*> needs{&value_set}; !needs.empty();) {
    ValueSet& next = *needs.back();
    needs.pop_back();
    if (next.stage >= ValueSet::Stage::settling) continue;
    build(next);
    next.stage = ValueSet::Stage::settling;
    open.push_back(&next);
    for (Alternative* const each : next.alternatives) {
      if (each->kind >= Kind::array) add_needs(*each, needs);
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (auto next = open.rbegin(); next != open.rend(); ++next) {
      for (Alternative* const each : (*next)->alternatives) {
        if (each->kind >= Kind::array) {
          each->cost = plus(each->kind == Kind::array ? array_cost(*each) : object_cost(*each),
                            each->may_fail_on_close() ? close_check_margin : 0);
        }
        if (each->cost >= (*next)->cost) continue;
        (*next)->cost = each->cost;
        changed = true;
      }
    }
  }
  for (ValueSet* const next : open) {
    std::erase_if(next->alternatives,
                  [](const Alternative* each) { return each->cost == impossible; });
    next->stage = ValueSet::Stage::settled;
  }
}

}  // namespace holdform::matcher
