// Ajv's and Hyperjump's opinion, from one Node process.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "bench/cell.hpp"

namespace holdform::bench {

/// Every fault throws std::runtime_error.
class CrossCheck {
 public:
  /// Has both validators compile every schema, so that what is lacking shows before any call.
  explicit CrossCheck(std::span<const BenchSchema> schemas);

  /// Moves each run that they judge otherwise than holdform to `validator_disagreement`.
  void review(Grid& grid) const;

 private:
  class Node {
   public:
    Node();
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node();

    /// One line each way.
    [[nodiscard]] std::string ask(std::string line) const;

   private:
    int socket_ = -1;
    pid_t process_ = 0;
  };

  Node node_;
};

}  // namespace holdform::bench
