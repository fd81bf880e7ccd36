#include "rules/datum.hpp"

#include <utility>

namespace holdform::rules {

struct Datum::Built {
  json::Type type;
  std::size_t bytes;
  std::variant<Rational, std::string, std::vector<Datum>> content;
};

Datum::Datum(Rational number) {
  const std::size_t bytes = 4 * (number.numerator.size() + number.denominator.size());
  held_ = std::make_shared<const Built>(Built{json::Type::number, bytes, std::move(number)});
}

Datum::Datum(std::string text) {
  const std::size_t bytes = text.size();
  if (bytes > max_built_bytes) throw PastLimit();
  held_ = std::make_shared<const Built>(Built{json::Type::string, bytes, std::move(text)});
}

Datum::Datum(json::Type type, std::vector<Datum> children) {
  std::size_t bytes = 0;
  for (const Datum& child : children) bytes += child.bytes();
  if (bytes > max_built_bytes) throw PastLimit();
  held_ = std::make_shared<const Built>(Built{type, bytes, std::move(children)});
}

Datum Datum::boolean(bool value) {
  static const json::Document yes = json::Document::parse("true");
  static const json::Document no = json::Document::parse("false");
  return value ? yes.root() : no.root();
}

std::optional<json::Type> Datum::type() const {
  if (fault() != nullptr) return std::nullopt;
  return view() != nullptr ? view()->type() : built().type;
}

std::size_t Datum::bytes() const {
  const bool owns = view() == nullptr && fault() == nullptr;
  return sizeof(Datum) + (owns ? sizeof(Built) + built().bytes : 0);
}

std::string_view Datum::string() const {
  return view() != nullptr ? view()->string() : std::get<std::string>(built().content);
}

Rational Datum::number(const Arithmetic& arithmetic) const {
  return view() != nullptr ? arithmetic.read(view()->digits())
                           : std::get<Rational>(built().content);
}

std::size_t Datum::size() const {
  if (view() != nullptr) return view()->size();
  return std::get<std::vector<Datum>>(built().content).size() / (is(json::Type::object) ? 2 : 1);
}

Datum::ItemIterator::ItemIterator(const Datum& container)
    : left_(container.size() * (container.is(json::Type::object) ? 2 : 1)) {
  if (container.view() != nullptr) {
    node_ = container.view()->node() + 1;
  } else {
    child_ = std::get<std::vector<Datum>>(container.built().content).data();
  }
}

Datum Datum::ItemIterator::next() {
  --left_;
  if (node_ == nullptr) return *child_++;
  return json::Value(std::exchange(node_, node_ + node_->extent()));
}

}  // namespace holdform::rules
