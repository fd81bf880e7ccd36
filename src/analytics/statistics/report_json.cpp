// Reports as `analyze --json` and `compare --json` print them. docs/analyze/analysis.md lists the
// fields.
#include "json/writer.hpp"
#include "statistics/accuracy_json.hpp"
#include "statistics/money_json.hpp"
#include "statistics/report.hpp"
#include "statistics/timeline_report.hpp"

namespace holdform::statistics {

namespace {

using json::Writer;
using Fields = std::vector<std::string>;

void write_objects(Writer& out, const auto& items, auto write_members) {
  out.begin_array();
  for (const auto& item : items) {
    out.begin_object();
    write_members(item);
    out.end_object();
  }
  out.end_array();
}

void write_named(Writer& out, const std::vector<Named>& counts) {
  out.begin_object();
  for (const Named& one : counts) out.key(one.name).integer(one.count);
  out.end_object();
}

void write_key(Writer& out, const Fields& by, const GroupKey& key) {
  out.key("key").begin_object();
  for (std::size_t index = 0; index < key.size(); ++index) out.key(by[index]).raw(key[index]);
  out.end_object();
}

void write_categories(Writer& out, const Group& group) {
  const auto counts = [&](const char* title, std::uint64_t CategoryRow::*count) {
    out.key(title).begin_object();
    for (const CategoryRow& row : group.categories) {
      if (row.*count > 0) out.key(row.name).integer(row.*count);
    }
    out.end_object();
  };
  const auto rates = [&](const char* title, Rate CategoryRow::*rate) {
    out.key(title).begin_object();
    for (const CategoryRow& row : group.categories) {
      if (row.primary > 0) write_rate(out.key(row.name), row.*rate);
    }
    out.end_object();
  };
  counts("primary", &CategoryRow::primary);
  counts("cause", &CategoryRow::cause);
  counts("any", &CategoryRow::any);
  counts("hidden", &CategoryRow::hidden);
  rates("primary_rate", &CategoryRow::rate);
  rates("primary_share", &CategoryRow::share);
}

void write_group(Writer& out, const Fields& by, const Group& group) {
  write_key(out, by, group.key);
  out.key("attempts").integer(group.attempts);
  if (group.clusters > 0) out.key("clusters").integer(group.clusters);
  out.key("outcomes").begin_object();
  for (std::size_t index = 0; index < outcome_count; ++index) {
    out.key(name(Outcome(index))).integer(group.outcomes[index]);
  }
  out.end_object();
  write_rate(out.key("failure_rate"), group.failure_rate);
  write_rate(out.key("residual_rate"), group.residual_rate);
  if (group.first) {
    out.key("first_attempt").begin_object().key("attempts").integer(group.first->attempts);
    write_rate(out.key("failure_rate"), group.first->failure_rate);
    write_rate(out.key("residual_rate"), group.first->residual_rate);
    out.end_object();
  }
  write_categories(out, group);
  if (group.money) write_money(out.key("money"), *group.money);
  out.key("fenced").begin_object().key("total").integer(group.fenced_pure + group.fenced_compound);
  out.key("pure_formatting").integer(group.fenced_pure);
  out.key("compound").integer(group.fenced_compound).end_object();
  if (group.accuracy) write_accuracy(out, *group.accuracy);
}

void write_group_as(Writer& out, std::string_view title, const Fields& by, const Group& group) {
  write_group(out.key(title).begin_object(), by, group);
  out.end_object();
}

void write_schema_name(Writer& out, const std::string& schema) {
  schema.empty() ? out.key("schema").null() : out.key("schema").string(schema);
}

void write_example(Writer& out, const Example& example) {
  out.key("id").raw(example.id).key("file").string(example.file);
  out.key("line").integer(example.line).key("path").string(example.path);
  if (example.message.empty()) return;
  out.key("message").string(example.message).key("before").string(example.before);
  out.key("marked").string(example.marked).key("after").string(example.after);
  if (!example.prompt.empty()) out.key("prompt").string(example.prompt);
}

void write_fields(Writer& out, const std::vector<FieldRow>& rows) {
  write_objects(out, rows, [&](const FieldRow& row) {
    write_schema_name(out, row.schema);
    out.key("field").string(row.field).key("category").string(row.category);
    out.key("attempts").integer(row.attempts).key("unrecovered").integer(row.unrecovered);
    write_objects(out.key("examples"), row.examples,
                  [&](const Example& example) { write_example(out, example); });
  });
}

void write_retries(Writer& out, const RetryAudit& audit) {
  out.begin_object().key("chains").integer(audit.chains).key("attempts").integer(audit.attempts);
  out.key("completed").integer(audit.completed).key("exhausted").integer(audit.exhausted);
  const auto cost = audit.attempts_per_success();
  cost ? out.key("attempts_per_success").real(*cost) : out.key("attempts_per_success").null();
  write_named(out.key("died_of"), audit.died_of);
  out.key("retried").integer(audit.retried).key("messages").integer(audit.messages);
  out.key("messages_incomplete").integer(audit.messages_incomplete);
  out.key("estimated_incomplete").integer(audit.estimated_incomplete);
  out.key("calls_saved").integer(audit.calls_saved).end_object();
}

void write_advice(Writer& out, const advice::Item& item) {
  out.key("kind").string(item.kind).key("place").string(name(item.place));
  out.key("saved").integer(item.saved).key("proven").boolean(item.proven);
  out.key("action").string(item.action).key("evidence").begin_array();
  for (const advice::Line& line : item.evidence) {
    out.string(line.sent.empty() ? line.text : line.text + ": " + line.sent);
  }
  out.end_array();
  write_objects(out.key("changes"), item.changes, [&](const advice::Change& change) {
    write_schema_name(out, change.schema);
    out.key("pointer").string(change.pointer).key("keyword").string(change.keyword);
    if (!change.before.empty()) out.key("before").raw(change.before);
    if (!change.after.empty()) out.key("after").raw(change.after);
  });
}

void write_lengths(Writer& out, const advice::Histogram& lengths) {
  write_schema_name(out, lengths.schema);
  out.key("field").string(lengths.field).key("keyword").string(lengths.keyword);
  out.key("cap").integer(lengths.cap);
  if (lengths.advised_cap) out.key("advised_cap").integer(*lengths.advised_cap);
  out.key("values").integer(lengths.values).key("over").integer(lengths.over);
  out.key("p50").integer(lengths.p50).key("p95").integer(lengths.p95);
  out.key("max").integer(lengths.max);
}

void write_shift(Writer& out, const Fields& by, const Shift& shift) {
  out.key("records").integer(shift.before.attempts);
  out.key("fixed").integer(shift.fixed).key("broken").integer(shift.broken);
  write_group_as(out, "before", by, shift.before);
  write_group_as(out, "after", by, shift.after);
}

void write_selection(Writer& out, const Selection& selection) {
  out.key("unstructured").integer(selection.unstructured);
  if (selection.where.empty()) return;
  out.key("filter").begin_object().key("where").begin_array();
  for (const Condition& condition : selection.where) out.string(condition.text());
  out.end_array().key("left_out").integer(selection.left_out).end_object();
}

}  // namespace

std::string to_json(const Report& report, int indent) {
  std::string text;
  Writer out(text, indent);
  out.begin_object().key("records").integer(report.total.attempts);
  write_named(out.key("skipped").integer(report.skipped).key("skips"), report.skips);
  write_selection(out, report.selection);
  write_group_as(out, "total", report.by, report.total);
  write_objects(out.key("groups"), report.groups,
                [&](const Group& group) { write_group(out, report.by, group); });
  if (report.timeline) write_timeline(out, *report.timeline);
  write_fields(out.key("fields"), report.fields);
  if (report.scoring) write_scoring(out, *report.scoring);
  if (report.retries) write_retries(out.key("retries"), *report.retries);
  write_objects(out.key("advice"), report.advice,
                [&](const advice::Item& item) { write_advice(out, item); });
  write_objects(out.key("lengths"), report.histograms,
                [&](const advice::Histogram& lengths) { write_lengths(out, lengths); });
  out.end_object();
  return text;
}

std::string to_json(const Comparison& comparison, int indent) {
  std::string text;
  Writer out(text, indent);
  write_shift(out.begin_object(), comparison.by, comparison.total);
  write_named(out.key("skipped").integer(comparison.skipped).key("skips"), comparison.skips);
  write_selection(out, comparison.selection);
  write_objects(out.key("groups"), comparison.groups, [&](const Shift& shift) {
    write_key(out, comparison.by, shift.before.key);
    write_shift(out, comparison.by, shift);
  });
  write_fields(out.key("fixed_fields"), comparison.fixed_fields);
  write_fields(out.key("broken_fields"), comparison.broken_fields);
  if (comparison.scoring) write_scoring(out, *comparison.scoring);
  out.end_object();
  return text;
}

}  // namespace holdform::statistics
