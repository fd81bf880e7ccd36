#include "statistics/attempt.hpp"

#include "advice/field.hpp"
#include "json/writer.hpp"

namespace holdform::statistics {

namespace {

/// Saved reports hold labels as numbers, so none may move. After `none` come the first 29
/// categories, then the paper's, then all further categories.
constexpr std::size_t first_paper_label = 30;
constexpr std::size_t past_paper_labels = first_paper_label + paper_category_count;

bool is_papers(Label label) {
  return std::size_t(label) >= first_paper_label && std::size_t(label) < past_paper_labels;
}

void write_label(json::Writer& out, Label label) {
  label == Label::none ? out.null() : out.string(name(label));
}

}  // namespace

Label label_of(std::optional<Category> category) {
  if (!category) return Label::none;
  const std::size_t number = 1 + std::size_t(*category);
  return Label(number < first_paper_label ? number : number + paper_category_count);
}

Label label_of(std::optional<PaperCategory> category) {
  return category ? Label(first_paper_label + std::size_t(*category)) : Label::none;
}

std::string_view name(Label label) {
  const auto number = std::size_t(label);
  if (is_papers(label)) return name(PaperCategory(number - first_paper_label));
  return name(Category(number - 1 - (number < first_paper_label ? 0 : paper_category_count)));
}

Summary summarise(const Verdict& verdict) {
  Summary summary{verdict.outcome(), label_of(verdict.primary()), label_of(verdict.cause())};
  for (const Finding& finding : verdict.findings()) {
    const auto label = std::size_t(label_of(finding.category()));
    summary.any.set(label);
    if (finding.hidden()) summary.hidden.set(label);
  }
  return summary;
}

Summary summarise(const PaperLabel& label, Outcome outcome) {
  Summary summary{outcome, label_of(label.primary), label_of(label.primary)};
  if (label.under_fence) {
    summary.cause = label_of(label.under_fence);
    summary.hidden.set(std::size_t(summary.cause));
  }
  summary.any = summary.hidden;
  if (label.primary) summary.any.set(std::size_t(summary.primary));
  return summary;
}

std::string verdict_line(const Attempt& attempt, bool redact) {
  const Summary& summary = attempt.summary;
  if (!redact && !is_papers(summary.primary)) return attempt.verdict->to_json(0, attempt.id);
  std::string text;
  json::Writer out(text);
  out.begin_object();
  if (attempt.id) out.key("id").value(*attempt.id);
  out.key("outcome").string(name(summary.outcome));
  write_label(out.key("primary"), summary.primary);
  write_label(out.key("cause"), summary.cause);
  out.key("findings").begin_array();
  for (const Finding& finding : attempt.verdict->findings()) {
    out.begin_object().key("category").string(name(finding.category()));
    out.key("path").string(
        redact ? advice::schema_field(*attempt.schema, finding.field(), finding.category())
               : finding.path());
    if (!finding.keyword().empty()) out.key("keyword").string(finding.keyword());
    out.key("recovered").boolean(finding.recovered()).key("hidden").boolean(finding.hidden());
    if (!redact) out.key("message").string(finding.message());
    out.end_object();
  }
  out.end_array().end_object();
  return text;
}

}  // namespace holdform::statistics
