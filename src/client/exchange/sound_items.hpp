// Told that one of its parallel calls was at fault, a model may send that call again and no other.
// The mended item is then a valid list by itself, and the rest would be lost. So the items in which
// no fault was found are remembered. An answer that has none of them, and no more items than were
// at fault, must be as long as the first. Any other may be shorter, as where an invented item goes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "exchange/exchange.hpp"
#include "exchange/list_calls.hpp"

namespace holdform::exchange {

class SoundItems {
 public:
  /// For a failed attempt, whose answer was `calls`.
  void note(const Attempt& attempt, const JoinedCalls& calls);

  /// The length of the earlier list, if the attempt's value holds only its mended items.
  [[nodiscard]] std::optional<std::size_t> length_owed_by(const Attempt& attempt) const;

 private:
  struct List {
    std::size_t answer_type = 0;
    std::vector<json::Document> sound;
    std::size_t faulty = 0;
  };

  std::vector<List> lists_;
};

}  // namespace holdform::exchange
