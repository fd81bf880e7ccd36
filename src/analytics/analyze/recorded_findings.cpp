#include "analyze/recorded_findings.hpp"

#include <string>

#include "diagnose/categories.hpp"
#include "diagnose/verdict_state.hpp"

namespace holdform::analyze {

void restore_findings(const logs::Record& record, Verdict& verdict) {
  const json::Value findings = record.field("findings").value_or(json::Value());
  if (findings.size() == 0) return;
  diagnosis::VerdictState& state = verdict.state();
  const bool has_value = !record.response().empty();
  const std::optional<json::Value> judged = has_value ? state.judged : std::nullopt;
  const std::size_t found_now = state.records.size();
  bool is_withheld = false;
  for (const json::Value finding : findings.items()) {
    const auto member = [&](std::string_view key) {
      return finding.find(key).value_or(json::Value());
    };
    const auto category = diagnosis::category_named(member("category").string());
    if (!category) continue;
    // The path starts from an empty object, as the value that it is about may not be there.
    static const auto nowhere = json::Document::parse("{}");
    const diagnosis::Doubt words{.place = nowhere.root(),
                                 .text = state.keep(std::string(member("message").string())),
                                 .rest = state.keep(std::string(member("path").string())),
                                 .is_warning = member("warning").is_true()};
    state.records.push_back({*category,
                             member("recovered").is_true(),
                             member("hidden").is_true(),
                             {},
                             words,
                             nowhere.root()});
    is_withheld = is_withheld || state.records.back().withholds_value();
  }
  if (is_withheld) {
    state.records.erase(state.records.begin(), state.records.begin() + std::ptrdiff_t(found_now));
  }
  state.findings.clear();
  state.close(judged);
}

}  // namespace holdform::analyze
