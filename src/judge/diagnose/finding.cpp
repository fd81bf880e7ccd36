#include "diagnose/wording.hpp"

namespace holdform {
namespace {

bool breaks_keyword(const diagnosis::Record& record) {
  return record.violation() != nullptr && !record.violation()->keyword.empty();
}

}  // namespace

Category Finding::category() const {
  return record_->category;
}

bool Finding::recovered() const {
  return record_->recovered;
}

bool Finding::hidden() const {
  return record_->hidden;
}

Span Finding::span() const {
  return record_->span;
}

std::string Finding::path() const {
  return owner_->path(*record_, false);
}

std::string Finding::written_path() const {
  return owner_->written_path(*record_);
}

std::string Finding::field() const {
  return owner_->path(*record_, true);
}

std::string Finding::message() const {
  return describe(*owner_, *record_);
}

std::string_view Finding::keyword() const {
  if (record_->early_fault() != nullptr) return record_->early_fault()->keyword;
  return record_->violation() != nullptr ? record_->violation()->keyword : record_->forcing_limit();
}

std::optional<json::Value> Finding::limit() const {
  return breaks_keyword(*record_) ? std::optional(record_->violation()->limit) : std::nullopt;
}

std::optional<json::Value> Finding::subschema() const {
  return breaks_keyword(*record_) ? std::optional(record_->violation()->schema) : std::nullopt;
}

std::optional<json::Value> Finding::instance() const {
  if (const auto* const arbiter_finding = record_->arbiter_finding()) return arbiter_finding->place;
  const schema::Violation* const violation = record_->violation();
  return violation != nullptr ? std::optional(violation->instance) : std::nullopt;
}

std::optional<std::size_t> Finding::measured() const {
  return record_->violation() != nullptr ? diagnosis::measure(*record_->violation()) : std::nullopt;
}

std::optional<PatternCauses> Finding::pattern_causes() const {
  if (record_->category != Category::regex_pattern || record_->violation() == nullptr)
    return std::nullopt;
  const regex::Mismatch mismatch = diagnosis::explain_mismatch(*record_->violation());
  return PatternCauses{mismatch.too_long, mismatch.too_short, mismatch.bad_character,
                       mismatch.other, mismatch.position};
}

std::span<const std::string> Finding::rule_fields() const {
  if (record_->category != Category::rule_violation || record_->violation() == nullptr) return {};
  return record_->violation()->rule->fields();
}

}  // namespace holdform
