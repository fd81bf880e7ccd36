#include "diagnose/restorer.hpp"

#include <vector>

#include "recover/reader.hpp"

namespace holdform::diagnosis {

using json::Value;

bool Restoration::decode(Value text, json::Document& out) {
  json::Document inner;
  if (inner.read(text.string())) return false;
  if (inner.has_duplicate_keys() || (!strict && inner.has_escape_before_letter())) {
    const std::uint32_t begin = inner.root().span().begin;
    json::Builder builder(inner);
    std::vector<recover::Deviation> deviations;
    if (recover::Reader().read(text.string(), begin, builder, deviations).state !=
        recover::State::whole) {
      return false;
    }
    for (recover::Deviation deviation : deviations) {
      deviation.span = text.span();
      deviation.owner = deviation.span.begin;
      records.push_back({category_of(deviation.kind), deviation.is_recoverable() && !strict, true,
                         deviation.span, deviation});
    }
  }
  json::Document placed;
  json::Builder(placed).borrow(inner.root(), text.span());
  json::Builder(out).copy(placed.root());
  return true;
}

}  // namespace holdform::diagnosis
