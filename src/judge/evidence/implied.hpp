// A field's name may say part of its number. "debit": 45.2 is the source's "-45.20",
// "sales_in_millions": 1.2 its "1.2 million", and "deaths": 0 its "no deaths occurred". In a field
// named "total", each of these would be a wrong value.
#pragma once

#include <map>
#include <span>
#include <string>

#include "evidence/choose.hpp"
#include "evidence/find.hpp"
#include "evidence/index.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

/// By the number that was looked for.
using ImpliedNumbers = std::map<std::string, Found>;

/// Looks again for each number that has no place, as its field implies it. A leaf that is found
/// then points into `implied`.
void find_implied(const Index& source, json::Value root, std::span<Leaf> leaves,
                  ImpliedNumbers& implied);

}  // namespace holdform::evidence
