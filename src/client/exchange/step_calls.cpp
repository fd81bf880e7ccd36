#include "exchange/step_calls.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "align/aligner.hpp"
#include "diagnose/verdict_state.hpp"

namespace holdform::exchange {

namespace {

using Indexes = std::vector<std::size_t>;

/// Null if it could not be read.
json::Value input_of(const StepCall& call) {
  return call.attempt == nullptr ? json::Value()
                                 : call.attempt->verdict.state().judged.value_or(json::Value());
}

bool repeats(const StepCall& call, const StepCall& place) {
  if (!call.holds() || !place.holds()) return false;
  return call.attempt == nullptr ? call.input == place.input : input_of(call) == input_of(place);
}

std::vector<json::Value> inputs_at(const Indexes& indexes, std::span<const StepCall> calls) {
  std::vector<json::Value> inputs;
  for (const std::size_t index : indexes) inputs.push_back(input_of(calls[index]));
  return inputs;
}

/// Finds the place that each call of one answer is meant for.
class CallMatcher {
 public:
  CallMatcher(std::span<const StepCall> places, std::span<const StepCall> calls)
      : places_(places), calls_(calls), is_taken_(places.size()), meant_(calls.size()) {}

  std::vector<std::optional<std::size_t>> match() && {
    std::map<std::string_view, Group> by_tool;
    Group all;
    for (std::size_t index = 0; index < places_.size(); ++index) {
      by_tool[places_[index].tool].places.push_back(index);
      all.places.push_back(index);
    }
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      by_tool[calls_[index].tool].calls.push_back(index);
      all.calls.push_back(index);
    }
    for (auto& [tool, group] : by_tool) match_within_tool(group);
    // A model may mend a call by turning to another tool.
    match_in_order(all, false);
    return std::move(meant_);
  }

 private:
  struct Group {
    Indexes places;
    Indexes calls;
  };

  void match_within_tool(Group& group) {
    for (const std::size_t call : group.calls) {
      const auto same = std::ranges::find_if(group.places, [&](std::size_t place) {
        return !is_taken_[place] && repeats(calls_[call], places_[place]);
      });
      if (same != group.places.end()) take(*same, call);
    }
    drop_matched(group);
    const auto is_faulty = [&](std::size_t place) { return !places_[place].holds(); };
    if (group.calls.size() <= std::size_t(std::ranges::count_if(group.places, is_faulty))) {
      std::erase_if(group.places, std::not_fn(is_faulty));
    }
    for (const align::Pair pair :
         align::Aligner().pair(inputs_at(group.places, places_), inputs_at(group.calls, calls_))) {
      take(group.places[pair.left], group.calls[pair.right]);
    }
    drop_matched(group);
    // With a call for every place that is left, the model has most likely sent them all again.
    if (group.calls.size() >= group.places.size()) {
      for (std::size_t at = 0; at < group.places.size(); ++at)
        take(group.places[at], group.calls[at]);
      return;
    }
    match_in_order(group, false);
    match_in_order(group, true);
  }

  void match_in_order(Group& group, bool with_sound_places) {
    drop_matched(group);
    auto call = group.calls.begin();
    for (const std::size_t place : group.places) {
      if (call == group.calls.end()) return;
      if (places_[place].holds() == with_sound_places) take(place, *call++);
    }
  }

  void drop_matched(Group& group) const {
    std::erase_if(group.places, [&](std::size_t place) { return bool(is_taken_[place]); });
    std::erase_if(group.calls, [&](std::size_t call) { return meant_[call].has_value(); });
  }

  void take(std::size_t place, std::size_t call) {
    is_taken_[place] = true;
    meant_[call] = place;
  }

  std::span<const StepCall> places_;
  std::span<const StepCall> calls_;
  std::vector<bool> is_taken_;
  std::vector<std::optional<std::size_t>> meant_;
};

}  // namespace

std::vector<std::optional<std::size_t>> place_calls(std::vector<StepCall>& places,
                                                    std::span<const StepCall> calls) {
  std::vector<std::optional<std::size_t>> meant = CallMatcher(places, calls).match();
  for (std::size_t index = 0; index < calls.size(); ++index) {
    std::optional<std::size_t>& place = meant[index];
    if (!place) {
      place = places.size();
      places.push_back(calls[index]);
    } else if (places[*place].holds()) {
      place.reset();
    } else {
      const StepCall::Origin origin = places[*place].origin;
      places[*place] = calls[index];
      places[*place].origin = origin;
    }
  }
  return meant;
}

}  // namespace holdform::exchange
