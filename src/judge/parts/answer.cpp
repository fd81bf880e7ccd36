#include "parts/answer.hpp"

#include <span>

#include "diagnose/verdict_state.hpp"
#include "text/strings.hpp"

namespace holdform::parts {

Answer::Answer(std::size_t index, const Part& part, const Verdict& verdict)
    : index_(index), part_(&part), root_(verdict.value().value()), places_(root_.node()->extent()) {
  std::vector<json::Value> leaves;
  for (const auto& located : verdict.state().located) leaves.push_back(located.value);
  locate(leaves, places_);
  for (const diagnosis::Record& record : verdict.state().records) {
    if (record.is_warning()) doubts_.emplace(record.doubt()->place.node(), &record);
  }
}

std::optional<evidence::Place> Answer::place(json::Value scalar) const {
  return places_[slot(scalar)];
}

std::vector<evidence::Place> Answer::places(json::Value value) const {
  return under(places_, value);
}

std::vector<evidence::Place> Answer::mentions(json::Value value) const {
  if (mentions_.empty()) {
    mentions_.resize(places_.size());
    std::vector<json::Value> leaves;
    gather_unplaced(root_, leaves);
    locate(leaves, mentions_);
  }
  return under(mentions_, value);
}

std::vector<const diagnosis::Record*> Answer::doubts(json::Value value) const {
  std::vector<const diagnosis::Record*> found;
  for (auto [entry, end] = doubts_.equal_range(value.node()); entry != end; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

void Answer::locate(const std::vector<json::Value>& leaves, Places& table) const {
  const Places found = place_leaves(part_->source, root_, leaves);
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    if (const auto& place = found[leaf]) {
      table[slot(leaves[leaf])] = {part_->begin + place->begin, part_->begin + place->end,
                                   place->match};
    }
  }
}

std::vector<evidence::Place> Answer::under(const Places& table, json::Value value) const {
  std::vector<evidence::Place> found;
  for (const auto& place : std::span(table).subspan(slot(value), value.node()->extent())) {
    if (place) found.push_back(*place);
  }
  return found;
}

void Answer::gather_unplaced(json::Value value, std::vector<json::Value>& leaves) const {
  const bool is_spelled = value.is_number() || !text::is_blank_text(value.string());
  if (is_spelled && !place(value)) leaves.push_back(value);
  for (const json::Value item : value.items()) gather_unplaced(item, leaves);
  for (const json::Member member : value.members()) gather_unplaced(member.value, leaves);
}

}  // namespace holdform::parts
