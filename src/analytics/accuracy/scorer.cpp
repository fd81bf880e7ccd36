#include "accuracy/scorer.hpp"

#include <algorithm>
#include <map>

#include "accuracy/scalars.hpp"
#include "advice/field.hpp"
#include "json/pointer.hpp"

namespace holdform::accuracy {
namespace {

using statistics::Score;

/// Up to this many members, looking one up is quicker than indexing them.
constexpr std::size_t few_members = 32;
/// advice::schema_field shortens only paths that are deeper.
constexpr std::size_t shallow = 8;

void drop_paired(std::vector<json::Value>& items, const std::vector<align::Pair>& pairs,
                 std::size_t align::Pair::*side) {
  for (const align::Pair& pair : pairs) items[pair.*side] = {};
  std::erase_if(items, [](json::Value item) { return item.is_null(); });
}

}  // namespace

void Scorer::in_member(std::string_view name, auto work) {
  const std::size_t size = field_.size();
  json::append_token(field_, schema_.program().declares(name) ? name : "*");
  ++depth_;
  work();
  --depth_;
  field_.resize(size);
}

void Scorer::in_items(auto work) {
  in_member("*", work);
}

const statistics::Scorecard& Scorer::score(std::optional<json::Value> got, json::Value expected,
                                           std::span<const json::Value> doubted) {
  card_ = {.has_value = got.has_value(), .got = got.value_or(json::Value()), .expected = expected};
  marks_.read(card_.got, expected);
  content_aligner_.reset();
  is_doubted_.assign(doubted.empty() ? 0 : card_.got.node()->extent(), false);
  for (const json::Value value : doubted) {
    std::fill_n(is_doubted_.begin() + (value.node() - card_.got.node()), value.node()->extent(),
                true);
  }
  compare(card_.got, expected);
  return card_;
}

void Scorer::compare(json::Value got, json::Value expected) {
  if (expected.is_null()) return count_all(Score::invented, got);
  if (got.is_null()) return count_all(Score::missed, expected);
  if (!expected.is_container()) {
    if (!is_scored(expected)) return;
    if (got.is_container() && got.size() == 0) return count(Score::missed, {}, expected);
    const bool is_same =
        is_right(marks_.meant_by(got), marks_.meant_by(expected), *marks_.of(expected).rule);
    return count(is_same ? Score::right : Score::wrong, got, expected);
  }
  if (got.type() != expected.type()) {
    const std::uint64_t before = card_.values.missed;
    count_all(Score::missed, expected);
    if (card_.values.missed == before) count_all(Score::invented, got);
    return;
  }
  if (expected.is_array()) return in_items([&] { compare_lists(got, expected); });

  std::map<std::string_view, json::Value> index;
  if (got.size() > few_members) {
    for (const json::Member member : got.members()) index[member.name()] = member.value;
  }
  for (const json::Member member : expected.members()) {
    const json::Value ours =
        index.empty() ? got.find(member.name()).value_or(json::Value()) : index[member.name()];
    in_member(member.name(), [&] { compare(ours, member.value); });
  }
}

void Scorer::compare_lists(json::Value got, json::Value expected) {
  std::vector<json::Value> ours = align::items_of(got);
  std::vector<json::Value> theirs = align::items_of(expected);
  const std::size_t shorter = std::min(ours.size(), theirs.size());
  const bool is_plain = std::max(ours.size(), theirs.size()) < 2 || got == expected;
  const std::size_t in_place =
      is_plain ? shorter : std::min(shorter, marks_.of(expected).ordered_items);
  for (std::size_t index = 0; index < in_place; ++index) compare(ours[index], theirs[index]);
  for (std::vector<json::Value>* items : {&ours, &theirs}) {
    items->erase(items->begin(), items->begin() + std::ptrdiff_t(in_place));
    std::erase_if(*items, [](json::Value item) { return item.is_null(); });
  }

  if (!ours.empty() && !theirs.empty()) {
    if (!content_aligner_) content_aligner_.emplace(by_content());
    compare_pairs(*content_aligner_, ours, theirs);
  }
  // Items that share nothing are wrong, and only those left over in the longer list are surplus.
  if (!ours.empty() && !theirs.empty() && ours.size() + theirs.size() > 2) {
    align::Aligner aligner(by_shape());
    compare_pairs(aligner, ours, theirs);
  }
  for (std::size_t index = 0; index < std::max(ours.size(), theirs.size()); ++index) {
    compare(index < ours.size() ? ours[index] : json::Value(),
            index < theirs.size() ? theirs[index] : json::Value());
  }
}

void Scorer::compare_pairs(align::Aligner& aligner, std::vector<json::Value>& got,
                           std::vector<json::Value>& expected) {
  const std::vector<align::Pair> pairs = aligner.pair(got, expected);
  for (const align::Pair& pair : pairs) compare(got[pair.left], expected[pair.right]);
  drop_paired(got, pairs, &align::Pair::left);
  drop_paired(expected, pairs, &align::Pair::right);
}

void Scorer::count_all(Score score, json::Value value) {
  if (value.is_array()) {
    in_items([&] {
      for (const json::Value item : value.items()) count_all(score, item);
    });
  } else if (value.is_object()) {
    for (const json::Member member : value.members()) {
      in_member(member.name(), [&] { count_all(score, member.value); });
    }
  } else if (is_scored(value)) {
    score == Score::missed ? count(score, {}, value) : count(score, value, {});
  }
}

void Scorer::count(Score score, json::Value got, json::Value expected) {
  const bool is_doubted = !is_doubted_.empty() && score != Score::missed &&
                          is_doubted_[std::size_t(got.node() - card_.got.node())];
  if (depth_ <= shallow) return card_.add(field_, {score, got, expected}, is_doubted);
  card_.add(advice::schema_field(schema_, field_, Category::missing_field), {score, got, expected},
            is_doubted);
}

align::Equality Scorer::by_content() const {
  align::Equality equality{.key = [this](json::Value scalar) -> std::optional<std::string> {
    if (!is_scored(scalar)) return std::nullopt;
    const Mark mark = marks_.of(scalar);
    return std::to_string(mark.place) + ":" + key_of(marks_.meant_by(scalar), *mark.rule);
  }};
  if (!marks_.has_tolerance()) return equality;
  equality.is_near = [this](json::Value got, json::Value expected) {
    const Mark mark = marks_.of(expected);
    return has_tolerance(*mark.rule) && mark.place == marks_.of(got).place &&
           is_within_tolerance(marks_.meant_by(got), marks_.meant_by(expected), *mark.rule);
  };
  return equality;
}

align::Equality Scorer::by_shape() const {
  return {.key = [this](json::Value scalar) {
    return is_scored(scalar) ? std::optional(std::string()) : std::nullopt;
  }};
}

}  // namespace holdform::accuracy
