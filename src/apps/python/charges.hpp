// What each request of a task may be billed for. An attempt does not say, because a request that
// brings no answer may cost tokens too, and one answer may take several requests.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::python {

/// The counts, in the order of Python's `Usage`.
[[nodiscard]] nanobind::tuple counts_of(const provider::Usage& usage);
/// The number of its part of the source, or 0.
[[nodiscard]] std::size_t part_of(const exchange::Prompt& prompt);
/// The scheme, host and port of the model's address.
[[nodiscard]] std::string origin_of(const exchange::Plan& plan, const exchange::Model& model);

/// One request, from its Send until its exchange has taken the end of the reply.
struct Charge {
  Charge(const exchange::Exchange& asking, const provider::Request& request, std::int64_t now);

  /// Before the exchange takes the End, Fault or Cancel.
  void note_ending(const exchange::Event& event);

  const exchange::Exchange* exchange;
  const exchange::Model* model;
  std::int64_t unix_time;
  /// While it is under way, that of the exchange before it.
  provider::Usage usage;
  bool caches_for_an_hour;
  std::string served_model;
  int status = 0;
  bool was_closed_early = false;
  bool has_ended = false;
  /// Whether the reply came as far as its count of tokens.
  bool is_whole = false;
  bool may_be_billed = false;
};

/// Each list that it gives has the `_Charge` tuples of _core.pyi.
class Charges {
 public:
  /// After its exchange has taken the ending.
  void add(Charge charge);
  /// Finds the requests of the answers that are new among `answers`.
  void assign_to(const exchange::Attempts& answers);

  /// From the charge number `first` on.
  [[nodiscard]] nanobind::list listed(std::size_t first = 0) const;
  [[nodiscard]] nanobind::list of_answer(std::size_t answer) const;
  /// Of all requests so far for that opinion and part, whether they brought an answer or not.
  [[nodiscard]] provider::Usage usage_by(std::size_t opinion, std::size_t part) const;
  [[nodiscard]] std::size_t size() const { return charges_.size(); }

 private:
  std::vector<Charge> charges_;
  /// For the prompt of each exchange, its charges since its last answer.
  std::map<const exchange::Prompt*, std::vector<std::size_t>> unassigned_;
  std::vector<std::vector<std::size_t>> by_answer_;
};

}  // namespace holdform::python
