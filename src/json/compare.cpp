#include "json/compare.hpp"

#include <algorithm>
#include <functional>

#include "json/builder.hpp"
#include "json/number.hpp"

namespace holdform::json {
namespace {

/// Up to this many members, comparing every pair of keys beats sorting them.
constexpr std::size_t few_members = 16;

std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
  return bits ^ bits >> 32U;
}

/// Members with the same key stay in the order written.
std::vector<Member> sorted_members(Value object) {
  std::vector<Member> members(object.members().begin(), object.members().end());
  std::stable_sort(members.begin(), members.end(),
                   [](const Member& a, const Member& b) { return a.name() < b.name(); });
  return members;
}

template <typename Members, typename Same>
bool pairwise(const Members& left, const Members& right, Same same) {
  return std::equal(left.begin(), left.end(), right.begin(), same);
}

bool equal_objects(Value left, Value right) {
  const auto same_key = [](const Member& a, const Member& b) { return a.name() == b.name(); };
  const auto same_value = [](const Member& a, const Member& b) { return a.value == b.value; };
  if (pairwise(left.members(), right.members(), same_key)) {
    return pairwise(left.members(), right.members(), same_value);
  }
  const std::vector<Member> a = sorted_members(left);
  const std::vector<Member> b = sorted_members(right);
  return pairwise(a, b, same_key) && pairwise(a, b, same_value);
}

void add_keeping_last(Value value, Builder& out) {
  if (value.is_array()) {
    out.begin_array(value.span().begin);
    for (const Value item : value.items()) add_keeping_last(item, out);
    out.end(value.span().end);
  } else if (value.is_object()) {
    std::vector<Member> members(value.members().begin(), value.members().end());
    const auto place_of = [&](const Member& member) {
      return std::partition_point(members.begin(), members.end(), [&](const Member& other) {
        return other.key.node() < member.key.node();
      });
    };
    const std::vector<Repeat> repeats = repeated_keys(value);
    for (const Repeat& repeat : repeats) place_of(repeat.first)->value = repeat.again.value;

    out.begin_object(value.span().begin);
    auto repeat = repeats.begin();
    for (const Member& member : members) {
      if (repeat != repeats.end() && repeat->again.key.node() == member.key.node()) {
        ++repeat;
        continue;
      }
      out.borrow(member.key);
      add_keeping_last(member.value, out);
    }
    out.end(value.span().end);
  } else {
    out.borrow(value);
  }
}

}  // namespace

bool operator==(Value left, Value right) {
  if (left.type() != right.type() || left.size() != right.size()) return false;
  switch (left.type()) {
    case Type::null: return true;
    case Type::boolean: return left.is_true() == right.is_true();
    case Type::number:
      return left.digits() == right.digits() || Number(left.digits()) == Number(right.digits());
    case Type::string: return left.string() == right.string();
    case Type::array: return pairwise(left.items(), right.items(), std::equal_to<>());
    case Type::object: return equal_objects(left, right);
  }
  return false;
}

std::uint64_t hash(Value value) {
  if (value.is_string()) return std::hash<std::string_view>()(value.string());
  if (value.is_number()) return mix(Number(value.digits()).hash());
  std::uint64_t sum = 2 * std::uint64_t(value.type()) + (value.is_true() ? 2 : 1);
  for (const Value item : value.items()) sum = mix(sum) + hash(item);
  // A sum, since the order of members does not count.
  for (const Member member : value.members())
    sum += mix(mix(hash(member.key)) + hash(member.value));
  return mix(sum);
}

std::vector<Repeat> repeated_keys(Value object) {
  std::vector<Repeat> repeats;
  const Children<Member> members = object.members();
  if (object.size() <= few_members) {
    for (auto again = members.begin(); again != members.end(); ++again) {
      const std::string_view name = (*again).name();
      const auto first = std::find_if(members.begin(), again,
                                      [&](const Member& member) { return member.name() == name; });
      if (first != again) repeats.push_back({*first, *again});
    }
    return repeats;
  }
  const std::vector<Member> sorted = sorted_members(object);
  for (std::size_t first = 0, again = 1; again < sorted.size(); ++again) {
    if (sorted[first].name() == sorted[again].name()) {
      repeats.push_back({sorted[first], sorted[again]});
    } else {
      first = again;
    }
  }
  std::sort(repeats.begin(), repeats.end(), [](const Repeat& a, const Repeat& b) {
    return a.again.key.node() < b.again.key.node();
  });
  return repeats;
}

void keep_last_of_repeated_keys(Value value, Document& out) {
  Builder builder(out);
  add_keeping_last(value, builder);
}

}  // namespace holdform::json
