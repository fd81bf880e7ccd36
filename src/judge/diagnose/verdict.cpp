#include "holdform/verdict.hpp"

#include <array>

#include "diagnose/verdict_state.hpp"
#include "recover/latex.hpp"

namespace holdform {
namespace {

using diagnosis::Record;

/// The precedence of docs/check/categories.md. Records are sorted by level, and then by place.
std::optional<Category> leading_category(std::span<const Record> records, bool unrecovered_only) {
  std::array<std::size_t, category_count> counts{};
  for (const Record& record : records) {
    if (unrecovered_only && record.recovered) continue;
    if (record.category <= Category::multiple_values) return record.category;
    ++counts[std::size_t(record.category)];
  }
  for (const Category category : {Category::parse_error, Category::schema_mirroring}) {
    if (counts[std::size_t(category)] > 0) return category;
  }
  const auto count = [&](const Record& record) { return counts[std::size_t(record.category)]; };
  const Record* leader = nullptr;
  for (const Record& record : records) {
    if (unrecovered_only && record.recovered) continue;
    if (leader == nullptr || count(record) > count(*leader) ||
        (count(record) == count(*leader) && record.span.begin < leader->span.begin)) {
      leader = &record;
    }
  }
  return leader != nullptr ? std::optional(leader->category) : std::nullopt;
}

}  // namespace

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

std::string Verdict::value_text(int indent) const {
  return state_->answer ? recover::unambiguous_text(*state_->answer, indent) : "";
}

std::span<const Finding> Verdict::findings() const {
  return state_->findings;
}

std::optional<Category> Verdict::primary() const {
  return state_->records.empty() ? std::nullopt : leading_category(state_->records, false);
}

std::optional<Category> Verdict::cause() const {
  return state_->answer ? std::nullopt : leading_category(state_->records, true);
}

}  // namespace holdform
