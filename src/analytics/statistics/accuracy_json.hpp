// Accuracy as the JSON reports have it. Each function adds members to an open object.
#pragma once

#include "json/writer.hpp"
#include "statistics/accuracy.hpp"

namespace holdform::statistics {

void write_accuracy(json::Writer& out, const Accuracy& accuracy);
void write_scoring(json::Writer& out, const Scoring& scoring);

}  // namespace holdform::statistics
