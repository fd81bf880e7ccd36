// Lists the checks that wait for a value to close, over all the shapes that a value can reach.
#include <set>

#include "json/pointer.hpp"
#include "matcher/grammar.hpp"

namespace holdform::matcher {
namespace {

const Node& unique_node(const Alternative& array) {
  const auto asks = [](const Atom& atom) {
    return atom.kind == Atom::Kind::own && atom.term.node->arrays && atom.term.node->arrays->unique;
  };
  return *std::ranges::find_if(array.form->atoms, asks)->term.node;
}

}  // namespace

std::vector<Deferral> Grammar::deferrals() {
  const json::Locator locator(schema_.source());
  std::set<std::pair<std::string, std::string>> found;
  const auto note = [&](json::Value source, std::string_view keyword) {
    found.emplace(locator.contains(source) ? locator.pointer(source) : "", keyword);
  };
  std::set<const ValueSet*> met{root_};
  std::vector<ValueSet*> pending{root_};
  const auto reach = [&](ValueSet* value_set) {
    if (value_set != nullptr && met.insert(value_set).second) pending.push_back(value_set);
  };
  while (!pending.empty()) {
    ValueSet& value_set = *pending.back();
    pending.pop_back();
    cost(value_set);
    for (Alternative* const each : value_set.alternatives) {
      if (each->kind == Kind::object) prepare_keys(*each);
      for (const Atom& atom : each->deferred)
        note(atom.term.node != nullptr ? atom.term.node->source : atom.term.constant, atom.name);
      for (std::size_t index = 0; index < each->members.known.size(); ++index)
        reach(&member_shape(*each, index));
      for (ValueSet* const other : each->members.others) reach(other);
      reach(each->items.matching);
      for (ValueSet* const item : each->items.value_sets) {
        reach(item);
        // Where places differ, an early item may take the only value that a later one could have.
        const bool is_uniform =
            each->items.value_sets.size() == 1 && each->items.matching == nullptr;
        if (each->items.unique && cost(*item) != impossible &&
            (!is_uniform || holds_containers(*item)))
          note(unique_node(*each).source, "uniqueItems");
      }
    }
  }
  std::vector<Deferral> list;
  list.reserve(found.size());
  for (const auto& [pointer, keyword] : found) list.push_back({pointer, keyword});
  return list;
}

}  // namespace holdform::matcher
