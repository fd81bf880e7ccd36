// What an expression gives: a view of JSON, a value that the rule built, or a fault.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "holdform/json.hpp"
#include "rules/rational.hpp"
#include "rules/rule.hpp"

namespace holdform::rules {

/// Of one value that a rule builds, with all that is in it.
inline constexpr std::size_t max_built_bytes = std::size_t{256} << 20;

class Datum {
 public:
  Datum(json::Value value) : held_(value) {}
  Datum(Fault fault) : held_(fault) {}
  explicit Datum(Rational number);
  // These two throw PastLimit past `max_built_bytes`.
  explicit Datum(std::string text);
  /// An array, or an object whose keys and values alternate.
  Datum(json::Type type, std::vector<Datum> children);
  [[nodiscard]] static Datum boolean(bool value);
  /// The fault of whatever depends on a doubted value. It names no problem.
  [[nodiscard]] static Datum unknown() { return Fault{}; }

  [[nodiscard]] const Fault* fault() const { return std::get_if<Fault>(&held_); }
  [[nodiscard]] bool is_unknown() const {
    return fault() != nullptr && fault()->problem == nullptr;
  }
  /// Null unless this is a view.
  [[nodiscard]] const json::Value* view() const { return std::get_if<json::Value>(&held_); }
  /// Nothing for a fault.
  [[nodiscard]] std::optional<json::Type> type() const;
  [[nodiscard]] bool is(json::Type wanted) const { return type() == wanted; }
  [[nodiscard]] bool is_true() const { return view() != nullptr && view()->is_true(); }
  /// The memory that it takes.
  [[nodiscard]] std::size_t bytes() const;

  // Each of the rest needs a datum of the fitting type.
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] Rational number(const Arithmetic& arithmetic) const;
  [[nodiscard]] std::size_t size() const;

  /// Goes through the items of an array, or the keys and values of an object by turns.
  class ItemIterator {
   public:
    explicit ItemIterator(const Datum& container);

    [[nodiscard]] bool done() const { return left_ == 0; }
    Datum next();

   private:
    const json::detail::Node* node_ = nullptr;
    const Datum* child_ = nullptr;
    std::size_t left_;
  };

 private:
  struct Built;
  [[nodiscard]] const Built& built() const {
    return *std::get<std::shared_ptr<const Built>>(held_);
  }

  std::variant<json::Value, std::shared_ptr<const Built>, Fault> held_;
};

}  // namespace holdform::rules
