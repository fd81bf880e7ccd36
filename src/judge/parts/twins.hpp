// Finds the items that two neighbouring parts both report.
#pragma once

#include <string_view>

#include "align/aligner.hpp"
#include "parts/listing.hpp"
#include "parts/shape.hpp"

namespace holdform::parts {

/// Links each item of `earlier` to its twin in `later`, and marks those that a part's edge cut.
/// `item` is the shape of an item, and `source` the whole text. Returns false if it cannot be told
/// which items are one. The links are then the likeliest.
[[nodiscard]] bool link_twins(Listing& earlier, Listing& later, const Shape& item,
                              std::string_view source, align::Aligner& aligner);

}  // namespace holdform::parts
