#include "recover/repeats.hpp"

#include "json/compare.hpp"

namespace holdform::recover {

void drop_repeats(json::Builder& out, std::size_t index, SlipLog& slips) {
  const json::Value root = out.at(index);
  std::vector<bool> dropped(root.node()->extent());
  const auto note = [&](const json::Member& first, const json::Member& again) {
    slips.note(first.value == again.value ? SlipKind::repeated_key : SlipKind::conflicting_key,
               again.key.span(), first.key.span().begin);
    dropped[std::size_t(again.key.node() - root.node())] = true;
  };
  for (std::size_t at = 0; at < dropped.size(); ++at) {
    if (dropped[at]) {
      at += root.node()[at + 1].extent();
    } else if (const json::Value value(root.node() + at); value.is_object()) {
      json::for_each_repeat(value, note);
    }
  }
  out.erase_members(index, dropped);
}

}  // namespace holdform::recover
