#include "analyze/recorded_findings.hpp"

#include <string>

#include "diagnose/categories.hpp"
#include "diagnose/verdict_state.hpp"

namespace holdform::analyze {

void restore_findings(const logs::Record& record, Verdict& verdict) {
  const json::Value findings = record.field("findings").value_or(json::Value());
  if (findings.size() == 0 && !record.is_outcome_only()) return;
  // A path starts from an empty object, as the value that it is about may not be there.
  static const auto nowhere = json::Document::parse("{}");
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
  if (is_withheld || record.is_outcome_only()) {
    state.records.erase(state.records.begin(), state.records.begin() + std::ptrdiff_t(found_now));
  }
  state.findings.clear();
  state.close(record.is_outcome_only() && !is_withheld ? nowhere.root() : judged);
}

logs::Skip lack_of_content() {
  return {
      logs::Skip::Kind::not_recorded,
      "the span holds no text to judge again; set "
      "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY in the program, or give its "
      "client a journal"};
}

}  // namespace holdform::analyze
