// The pipeline's side of restoring.
#include "diagnose/restorer.hpp"

#include <algorithm>

#include "diagnose/value_recovery.hpp"
#include "recover/reader.hpp"

namespace holdform::diagnosis {

using json::Value;

bool Restoration::decode(Value text, json::Document& out) {
  json::Document inner;
  if (inner.read(text.string())) return false;
  if (inner.has_duplicate_keys() || (!strict && inner.has_escape_before_letter())) {
    const std::uint32_t begin = inner.root().span().begin;
    json::Builder builder(inner);
    std::vector<recover::Slip> slips;
    if (recover::Reader().read(text.string(), begin, builder, slips).state !=
        recover::State::whole) {
      return false;
    }
    for (recover::Slip slip : slips) {
      slip.span = text.span();
      slip.owner = slip.span.begin;
      records.push_back(
          {category_of(slip.kind), slip.is_mended() && !strict, true, slip.span, slip});
    }
  }
  json::Document placed;
  json::Builder(placed).borrow(inner.root(), text.span());
  json::Builder(out).copy(placed.root());
  return true;
}

bool ValueRecovery::declares(std::string_view name) const {
  return program_->declares(name) || (restorer_ != nullptr && restorer_->declares(name));
}

const Restoration::Alias* ValueRecovery::alias(Span object, std::string_view name) const {
  const auto& aliases = restoration_.aliases;
  auto found = std::partition_point(aliases.begin(), aliases.end(), [&](const auto& alias) {
    return alias.object.begin < object.begin;
  });
  for (; found != aliases.end() && found->object.begin == object.begin; ++found) {
    if (found->object == object && found->name == name) return &*found;
  }
  return nullptr;
}

Value ValueRecovery::restore(Value written, bool hidden) {
  if (restorer_ == nullptr) return written;
  restoration_.records.clear();
  json::Document& restored = new_document();
  json::Builder builder(restored);
  restorer_->restore(written, builder, restoration_);
  for (Record& record : restoration_.records) {
    record.root = restored.root();
    record.hidden |= hidden;
    if (!record.recovered) unrestored_.push_back(record.span.begin);
    records_.push_back(record);
  }
  std::sort(unrestored_.begin(), unrestored_.end());
  std::stable_sort(restoration_.aliases.begin(), restoration_.aliases.end(),
                   [](const auto& a, const auto& b) { return a.object.begin < b.object.begin; });
  return restored.root();
}

void ValueRecovery::begin_value(Value written) {
  decoded_.clear();
  unrestored_.clear();
  restoration_.aliases.clear();
  if (restorer_ != nullptr) written_ = written;
}

bool ValueRecovery::is_unrestored(Value value) const {
  return std::binary_search(unrestored_.begin(), unrestored_.end(), value.span().begin);
}

}  // namespace holdform::diagnosis
