#include "logs/key_index.hpp"

#include <algorithm>

#include "logs/common_fields.hpp"
#include "logs/messages.hpp"

namespace holdform::logs {

void KeyIndex::read(const json::Cursor& record) {
  if (take_values(record.value())) return;
  keys_.clear();
  slots_.fill(no_key);
  for (const json::Member member : record->members()) {
    keys_.push_back({std::string(member.name()), member.value});
    add(member.name(), keys_.size());
  }
  const auto may_be_there = [&](std::string_view key) { return slots_[opening_of(key)] != no_key; };
  if (std::ranges::any_of(finish_reason_keys, may_be_there)) add("finish_reason", needs_search);
  common_fields_ = common_fields_in(record);
  for (unsigned number = 0; (common_fields_ >> number) != 0; ++number) {
    const auto field = CommonField(number);
    if ((common_fields_ & bit_of(field)) != 0) add(name_of(field), needs_search);
  }
}

bool KeyIndex::take_values(json::Value record) {
  if (!record.is_object() || record.size() != keys_.size()) return false;
  auto key = keys_.begin();
  for (const json::Member member : record.members()) {
    if (!std::ranges::equal(member.name(), key->name)) return false;
    (key++)->value = member.value;
  }
  return true;
}

void KeyIndex::add(std::string_view name, std::size_t number) {
  std::array<char, 2> opening{};
  std::size_t size = 0;
  for (std::size_t at = 0; at < name.size() && size < opening.size(); ++at) {
    if (text::is_letter(name[at])) opening[size++] = name[at];
  }
  std::uint8_t& slot = slots_[opening_of({opening.data(), opening.size()})];
  slot = slot == no_key && number < needs_search ? std::uint8_t(number) : needs_search;
}

}  // namespace holdform::logs
