#include "diagnose/forcing.hpp"

#include <algorithm>

#include "diagnose/place_finder.hpp"

namespace holdform::diagnosis {
namespace {

Remark remark_on(const Forced& place) {
  for (const Remark& known :
       {Remark{.text = "the token cap forced the answer to close here, so it may be incomplete; "
                       "write less, so that all of it fits",
       .limit = "max_tokens"},
        Remark{.text = "this string was cut off by its maxLength; write a shorter one",
        .limit = "maxLength"},
        Remark{.text = "this string was cut off by the length that its pattern allows; write a "
                       "shorter one",
        .limit = "pattern"}}) {
    if (known.limit == place.limit) return known;
  }
  return {"a limit cut this value off; write a shorter one"};
}

}  // namespace

void note_forced(VerdictState& state, std::span<const Forced> places,
                 std::optional<json::Value> value) {
  auto& records = state.records;
  const auto is_refusal = [](const Record& record) { return record.category == Category::refusal; };
  if (std::any_of(records.begin(), records.end(), is_refusal)) return;
  // These could only say, less exactly, that something is missing.
  std::erase_if(records, [](const Record& record) { return is_response_level(record.category); });

  const json::Value root = value.value_or(json::Value());
  PlaceFinder finder(root);
  for (const Forced& place : places.first(std::min(places.size(), max_findings))) {
    const json::Value reached = finder.follow(place.pointer).member.value;
    Remark remark = remark_on(place);
    if (value) remark.node = std::uint32_t(reached.node() - root.node());
    // A plain validator finds nothing wrong with such a value.
    records.push_back(
        {Category::truncated, false, value.has_value(), reached.span(), remark, root});
  }
}

void write_forced(json::Writer& out, std::span<const Forced> places) {
  out.begin_array();
  for (const Forced& place : places) {
    out.begin_object().key("pointer").string(place.pointer);
    out.key("limit").string(place.limit).end_object();
  }
  out.end_array();
}

std::vector<Forced> read_forced(json::Value list) {
  std::vector<Forced> places;
  for (const json::Value item : list.items()) {
    const auto text = [&](const char* key) {
      return std::string(item.find(key).value_or(json::Value()).string());
    };
    places.push_back({text("pointer"), text("limit")});
  }
  return places;
}

}  // namespace holdform::diagnosis
