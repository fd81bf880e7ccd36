#include "parts/listing.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace holdform::parts {
namespace {

void drop_shared_anchors(std::vector<Item>& items) {
  std::map<std::pair<std::size_t, std::size_t>, const Item*> owners;
  for (const Item& item : items) {
    for (const evidence::Place& place : item.anchors) {
      const Item*& owner = owners.try_emplace({place.begin, place.end}, &item).first->second;
      if (owner != &item) owner = nullptr;
    }
  }
  for (Item& item : items) {
    std::erase_if(item.anchors, [&](const evidence::Place& place) {
      return owners.at({place.begin, place.end}) == nullptr;
    });
  }
}

/// A choice such as "high" may stand in the text by chance, but hardly once for every item.
void anchor_by_mentions(std::vector<Item>& items, const Answer& answer) {
  std::vector<Item> trial = items;
  for (Item& item : trial) {
    if (!item.is_placed()) item.anchors = answer.mentions(item.value);
  }
  drop_shared_anchors(trial);
  if (std::ranges::all_of(trial, &Item::is_placed)) items = std::move(trial);
}

/// One short value may have been found in the wrong row, so it does not decide.
std::size_t position_of(const std::vector<evidence::Place>& anchors) {
  if (anchors.size() > 2) return anchors[anchors.size() / 2].begin;
  return std::ranges::max(anchors, {}, [](auto place) { return place.end - place.begin; }).begin;
}

}  // namespace

Listing::Listing(const View& list, std::size_t skipped) : answer(list.answer) {
  std::size_t index = 0;
  for (const json::Value value : list.value.items()) {
    if (index++ >= skipped) items.push_back({value, answer->places(value)});
  }
  drop_shared_anchors(items);
  if (!std::ranges::all_of(items, &Item::is_placed)) anchor_by_mentions(items, *answer);

  std::size_t position = answer->part().begin;
  for (Item& item : items) {
    if (item.is_placed()) {
      std::ranges::sort(item.anchors, {}, &evidence::Place::begin);
      item.extent = {item.anchors.front().begin,
                     std::ranges::max(item.anchors, {}, &evidence::Place::end).end};
      position = position_of(item.anchors);
    }
    item.position = position;
  }
}

}  // namespace holdform::parts
