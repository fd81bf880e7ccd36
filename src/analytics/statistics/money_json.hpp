#pragma once

#include "json/writer.hpp"
#include "statistics/money.hpp"

namespace holdform::statistics {

/// As one object, which docs/analyze/money.md describes.
void write_money(json::Writer& out, const Money& money);

}  // namespace holdform::statistics
