#include "analysis/tally.hpp"

#include <span>
#include <string_view>

#include "json/writer.hpp"

namespace holdform::analysis {

namespace {

void write_rate(json::Writer& out, const Rate& rate) {
  out.begin_object().key("value").real(rate.value);
  out.key("low").real(rate.low).key("high").real(rate.high);
  out.key("method").string(rate.method).end_object();
}

void write_categories(json::Writer& out, const CategoryCounts& counts) {
  out.begin_object();
  for (std::size_t index = 0; index < category_count; ++index) {
    if (counts[index] != 0) out.key(name(Category(index))).integer(counts[index]);
  }
  out.end_object();
}

void write_group(json::Writer& out, std::span<const std::string> fields, const GroupKey& key,
                 const Counts& counts) {
  out.begin_object().key("key").begin_object();
  for (std::size_t index = 0; index < key.size(); ++index) out.key(fields[index]).raw(key[index]);
  out.end_object().key("attempts").integer(counts.attempts);

  out.key("outcomes").begin_object();
  for (std::size_t index = 0; index < outcome_count; ++index) {
    out.key(name(Outcome(index))).integer(counts.outcomes[index]);
  }
  out.end_object();

  write_rate(out.key("failure_rate"), counts.failure_rate());
  write_rate(out.key("residual_rate"), counts.residual_rate());
  write_categories(out.key("primary"), counts.primary);
  write_categories(out.key("cause"), counts.cause);
  write_categories(out.key("any"), counts.any);
  write_categories(out.key("hidden"), counts.hidden);

  out.key("fenced").begin_object().key("total").integer(counts.fenced());
  out.key("pure_formatting").integer(counts.fenced_pure);
  out.key("compound").integer(counts.fenced_compound()).end_object();
  out.end_object();
}

}  // namespace

void Tally::merge(const Tally& other) {
  for (const auto& [key, counts] : other.groups_) groups_[key].merge(counts);
  skipped_ += other.skipped_;
}

Counts Tally::total() const {
  Counts sum;
  for (const auto& [key, counts] : groups_) sum.merge(counts);
  return sum;
}

std::string Tally::to_json(int indent) const {
  const Counts sum = total();
  std::string text;
  json::Writer out(text, indent);
  out.begin_object().key("records").integer(sum.attempts).key("skipped").integer(skipped_);
  write_group(out.key("total"), fields_, {}, sum);
  out.key("groups").begin_array();
  for (const auto& [key, counts] : groups_) write_group(out, fields_, key, counts);
  out.end_array().end_object();
  return text;
}

}  // namespace holdform::analysis
