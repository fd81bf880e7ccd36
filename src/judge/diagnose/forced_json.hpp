// The places where token masks chose the text, as the journal and a local model's reply have them:
// `[{"pointer": "/title", "limit": "maxLength"}]`.
#pragma once

#include <span>
#include <vector>

#include "holdform/forced.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

void write_forced(json::Writer& out, std::span<const Forced> places);
[[nodiscard]] std::vector<Forced> read_forced(json::Value list);

}  // namespace holdform::diagnosis
