// Runs the evaluator on a value that has just closed, for the deferred checks that its alternative
// could not enforce on the way. The value's text is parsed anew for this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "matcher/grammar.hpp"

namespace holdform::matcher {

/// Only scratch memory, so a copy starts empty.
class CloseCheck {
 public:
  CloseCheck();
  CloseCheck(const CloseCheck& other);
  CloseCheck& operator=(const CloseCheck&) = delete;
  ~CloseCheck();

  /// Takes the value to be checked. False if it is past a limit of the parser.
  [[nodiscard]] bool read(std::string_view text);
  [[nodiscard]] json::Value value() const;
  [[nodiscard]] bool passes(const Grammar& grammar, const Atom& deferred);
  /// Of the last check that failed. It adds to the pointer of the value.
  void explain(MatchFault& fault) const;

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace holdform::matcher
