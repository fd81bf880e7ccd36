#include "diagnose/restorer.hpp"

#include <optional>

#include "recover/encoded_value.hpp"

namespace holdform::diagnosis {

using json::Value;

bool Restoration::decode(Value text, json::Document& out) {
  json::Document plain;
  const bool is_json = !plain.read(text.string());
  if (!is_json && strict) return false;
  std::optional<Value> inner;
  recover::EncodedValueReader reader;
  if (is_json && !plain.has_duplicate_keys() && (strict || !plain.has_escape_before_letter())) {
    inner = plain.root();
  } else {
    inner = reader.read_once(text.string());
    // Any value may stand here, so 'x' and None could as well be the text itself.
    if (!inner || (!is_json && !inner->is_container())) return false;
    for (const recover::Deviation& deviation : reader.deviations()) {
      records.push_back(record_inside(text, deviation));
      records.back().recovered &= !strict;
    }
  }
  json::Document placed;
  json::Builder(placed).borrow(*inner, text.span());
  json::Builder(out).copy(placed.root());
  return true;
}

}  // namespace holdform::diagnosis
