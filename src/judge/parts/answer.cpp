#include "parts/answer.hpp"

#include <span>

#include "diagnose/verdict_state.hpp"
#include "text/strings.hpp"

namespace holdform::parts {

Answer::Answer(std::size_t index, const Part& part, const Verdict& verdict)
    : index_(index), part_(&part), root_(verdict.value().value()), places_(root_.node()->extent()) {
  for (const auto& [scalar, place] : verdict.state().located) put(places_, scalar, place);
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
    const auto found = evidence::locate(part_->source, root_, leaves);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      if (const auto& place = found[leaf]) put(mentions_, leaves[leaf], *place);
    }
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

void Answer::put(Places& table, json::Value scalar, evidence::Place in_part) const {
  in_part.begin += part_->begin;
  in_part.end += part_->begin;
  table[slot(scalar)] = in_part;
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
