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

Member member_at(Value key) {
  return {key, Value(key.node() + 1)};
}

/// Equal keys stay in the order written.
std::vector<Value> sorted_keys(Value object) {
  std::vector<Value> keys;
  keys.reserve(object.size());
  for (const Member member : object.members()) keys.push_back(member.key);
  std::stable_sort(keys.begin(), keys.end(),
                   [](Value a, Value b) { return a.string() < b.string(); });
  return keys;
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
  return pairwise(sorted_keys(left), sorted_keys(right), [](Value a, Value b) {
    return a.string() == b.string() && member_at(a).value == member_at(b).value;
  });
}

/// Each name's first key with its last value, in the order of those keys.
std::vector<Member> last_of_each_name(Value object) {
  std::vector<Member> kept;
  for (const Value key : sorted_keys(object)) {
    if (kept.empty() || kept.back().name() != key.string()) kept.push_back({key, {}});
    kept.back().value = member_at(key).value;
  }
  std::sort(kept.begin(), kept.end(),
            [](const Member& a, const Member& b) { return a.key.node() < b.key.node(); });
  return kept;
}

void add_keeping_last(Value value, Builder& out) {
  if (value.is_array()) {
    out.begin_array(value.span().begin);
    for (const Value item : value.items()) add_keeping_last(item, out);
    out.end(value.span().end);
  } else if (value.is_object()) {
    out.begin_object(value.span().begin);
    for (const Member& member : last_of_each_name(value)) {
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

bool has_repeated_key(Value object) {
  if (object.size() > few_members) {
    const std::vector<Value> keys = sorted_keys(object);
    const auto same = [](Value a, Value b) { return a.string() == b.string(); };
    return std::adjacent_find(keys.begin(), keys.end(), same) != keys.end();
  }
  const Children<Member> members = object.members();
  for (auto again = members.begin(); again != members.end(); ++again) {
    const std::string_view name = (*again).name();
    const auto has_name = [&](const Member& member) { return member.name() == name; };
    if (std::any_of(members.begin(), again, has_name)) return true;
  }
  return false;
}

void for_each_repeat(Value object, const std::function<void(const Member&, const Member&)>& visit) {
  if (object.size() <= few_members && !has_repeated_key(object)) return;
  const std::vector<Value> keys = sorted_keys(object);
  for (std::size_t first = 0, again = 1; again < keys.size(); ++again) {
    if (keys[first].string() == keys[again].string()) {
      visit(member_at(keys[first]), member_at(keys[again]));
    } else {
      first = again;
    }
  }
}

void keep_last_of_repeated_keys(Value value, Document& out) {
  Builder builder(out);
  add_keeping_last(value, builder);
}

}  // namespace holdform::json
