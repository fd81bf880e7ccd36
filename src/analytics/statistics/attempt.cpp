#include "statistics/attempt.hpp"

#include "advice/field.hpp"
#include "json/writer.hpp"

namespace holdform::statistics {

namespace {

bool is_papers(Label label) {
  return std::size_t(label) > category_count;
}

void write_label(json::Writer& out, Label label) {
  label == Label::none ? out.null() : out.string(name(label));
}

}  // namespace

Label label_of(std::optional<Category> category) {
  return category ? Label(1 + std::size_t(*category)) : Label::none;
}

Label label_of(std::optional<PaperCategory> category) {
  return category ? Label(1 + category_count + std::size_t(*category)) : Label::none;
}

std::string_view name(Label label) {
  const std::size_t index = std::size_t(label) - 1;
  return is_papers(label) ? name(PaperCategory(index - category_count)) : name(Category(index));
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
