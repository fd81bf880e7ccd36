#include "recover/repeats.hpp"

#include "json/compare.hpp"

namespace holdform::recover {

void add_without_repeats(json::Value value, json::Builder& out, SlipLog& slips) {
  if (!value.is_container()) return out.borrow(value);
  value.is_object() ? out.begin_object(value.span().begin) : out.begin_array(value.span().begin);
  for (const json::Value item : value.items()) add_without_repeats(item, out, slips);

  const std::vector<json::Repeat> repeats = json::repeated_keys(value);
  auto repeat = repeats.begin();
  for (const json::Member member : value.members()) {
    if (repeat != repeats.end() && repeat->again.key.node() == member.key.node()) {
      const bool agrees = repeat->first.value == member.value;
      slips.note(agrees ? SlipKind::repeated_key : SlipKind::conflicting_key, member.key.span(),
                 repeat->first.key.span().begin);
      ++repeat;
    } else {
      out.borrow(member.key);
      add_without_repeats(member.value, out, slips);
    }
  }
  out.end(value.span().end);
}

}  // namespace holdform::recover
