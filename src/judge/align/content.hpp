#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::align {

/// A value as it is compared: without the order of its children, and without those that are empty.
struct Content {
  struct Child {
    std::uint32_t name;  // A number for the member's name, or 0 for an item.
    const Content* content;
  };

  json::Value value;
  std::uint32_t identity = 0;  // Equal for equal contents, and 0 for one without scalars.
  std::size_t scalars = 0;
  std::vector<Child> children{};  // Members by their name's number, and items as written.
};

using Contents = std::span<const Content* const>;

}  // namespace holdform::align
