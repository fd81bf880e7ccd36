#include "holdform/verdict.hpp"

#include <array>

#include "diagnose/finding_messages.hpp"
#include "diagnose/verdict_state.hpp"
#include "recover/unambiguous_text.hpp"

namespace holdform {
namespace {

using diagnosis::Record;

/// The precedence of docs/check/categories.md. Records are sorted by level, and then by place.
std::optional<Category> leading_category(std::span<const Record> records, bool unrecovered_only) {
  const auto counts_for_choice = [&](const Record& record) {
    return unrecovered_only ? record.withholds_value() : !record.is_warning();
  };
  std::array<std::size_t, category_count> counts{};
  for (const Record& record : records) {
    if (!counts_for_choice(record)) continue;
    if (diagnosis::layer_of(record.category) <= diagnosis::Layer::wrapping) return record.category;
    ++counts[std::size_t(record.category)];
  }
  for (const Category category : {Category::parse_error, Category::schema_mirroring}) {
    if (counts[std::size_t(category)] > 0) return category;
  }
  const auto count = [&](const Record& record) { return counts[std::size_t(record.category)]; };
  const Record* leader = nullptr;
  for (const Record& record : records) {
    if (!counts_for_choice(record)) continue;
    if (leader == nullptr || count(record) > count(*leader) ||
        (count(record) == count(*leader) && record.span.begin < leader->span.begin)) {
      leader = &record;
    }
  }
  return leader != nullptr ? std::optional(leader->category) : std::nullopt;
}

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

bool Finding::is_warning() const {
  return record_->is_warning();
}

bool Finding::withholds_value() const {
  return record_->withholds_value();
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
  const diagnosis::Doubt* const doubt = record_->doubt();
  if (doubt == nullptr || doubt->advice.empty()) return feedback();
  return feedback().append(". ").append(doubt->advice);
}

std::string Finding::feedback() const {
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
  if (const auto* const doubt = record_->doubt()) return doubt->place;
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

Verdict::Verdict() : state_(std::make_unique<diagnosis::VerdictState>()) {}
Verdict::Verdict(Verdict&&) noexcept = default;
Verdict& Verdict::operator=(Verdict&&) noexcept = default;
Verdict::~Verdict() = default;

Outcome Verdict::outcome() const {
  return state_->outcome;
}

std::optional<json::Value> Verdict::value() const {
  return state_->answer;
}

std::optional<json::Value> Verdict::opinion() const {
  return outcome() == Outcome::not_found ? state_->judged : value();
}

std::string Verdict::value_text(int indent) const {
  return state_->answer ? recover::unambiguous_text(*state_->answer, indent) : "";
}

std::span<const Finding> Verdict::findings() const {
  return state_->findings;
}

std::vector<Evidence> Verdict::evidence() const {
  std::vector<Evidence> found;
  found.reserve(state_->located.size());
  for (const auto& [value, place] : state_->located) {
    found.push_back(evidence::evidence_at(*state_->source, place));
    found.back().path = state_->locator(*state_->judged).pointer(value);
  }
  return found;
}

std::optional<Category> Verdict::primary() const {
  return state_->records.empty() ? std::nullopt : leading_category(state_->records, false);
}

std::optional<Category> Verdict::cause() const {
  return state_->answer ? std::nullopt : leading_category(state_->records, true);
}

}  // namespace holdform
