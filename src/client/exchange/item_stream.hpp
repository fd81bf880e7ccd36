// Hands out the items of a list while the model is still writing it. One rule holds:
//
//   What has been handed out is the start of the list that the task ends with. If it is not, or if
//   the task ends without a value, the host must raise an error.
//
// An item that has closed is judged by `diagnose` as a list of one. It is handed out if that holds
// without a doubt, and if all before it were. So a bad item stops the stream until the next answer.
// That answer, be it a retry, a fallback or a request after a cut, must first repeat what has been
// handed out. Say that the first answer is [A, B, bad], so that A and B are out:
//
//   the next answer    gives    and in the end
//   [A, B, C, D]       C, D     nothing is retracted
//   [A, X, C]          nothing  `retracted` is 1
//
// To hold an item back is always safe, since the host takes the rest from the final value. So all
// wait where an item cannot be judged alone: under rules for the whole list, with second opinions
// or parts, and under token masks, which tell only at the end what they forced.
//
//   ItemStream items(task, nullptr);
//   after each Body:  while (const Verdict* one = items.next())
//   give(*one->value()->items().begin()); at the end:       if (items.retracted()) fail(); else
//   give those from items.handed_out() on
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "exchange/task.hpp"
#include "prefix/item_finder.hpp"
#include "schema/node.hpp"

namespace holdform::exchange {

/// For the thread that drives the task. Time is linear in the answers.
class ItemStream {
 public:
  /// Both must outlive it. `arbiter` may be null. It judges a list of one item, and is not the
  /// task's own. Throws ConfigError unless the task asks for a list.
  ItemStream(const Task& task, diagnosis::Arbiter* arbiter);

  /// The verdict on a list that holds just the next item; null if there is none yet. It lives until
  /// the next call. What the arbiter throws leaves here, and the next call tries that item again.
  [[nodiscard]] const Verdict* next();
  [[nodiscard]] std::size_t handed_out() const { return items_.size(); }
  /// The first place where the task's value, which it must have, lacks what was handed out.
  [[nodiscard]] std::optional<std::size_t> retracted() const;

 private:
  /// Nothing unless the item holds, and is beyond doubt.
  [[nodiscard]] std::optional<json::Value> judge(const std::string& response,
                                                 diagnosis::Options options);
  /// Whether the list may have this item after those that are out.
  [[nodiscard]] bool has_room_for(json::Value item) const;

  const Task& task_;
  diagnosis::Arbiter* arbiter_;
  /// For a list of one. Absent if every item waits for the end.
  std::optional<Schema> schema_;
  const schema::ArrayChecks* limits_ = nullptr;

  std::size_t request_ = 0;
  /// Absent once the answer to `request_` can give no more.
  std::optional<prefix::ItemFinder> finder_;
  /// The item that is being judged, as a response.
  std::optional<std::string> unjudged_;
  /// How many items of that answer have held.
  std::size_t held_ = 0;
  Verdict verdict_;

  std::deque<json::Document> items_;
  /// Only where items must be unique.
  std::unordered_multimap<std::uint64_t, json::Value> by_hash_;
};

}  // namespace holdform::exchange
