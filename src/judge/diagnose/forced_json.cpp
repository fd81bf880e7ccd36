#include "diagnose/forced_json.hpp"

#include <string>

namespace holdform::diagnosis {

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
