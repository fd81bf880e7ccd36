#include "statistics/accuracy_json.hpp"

namespace holdform::statistics {

namespace {

void write_scores(json::Writer& out, const Scores& values) {
  out.key("right").integer(values.right).key("wrong").integer(values.wrong);
  out.key("missed").integer(values.missed).key("invented").integer(values.invented);
}

void write_mistake(json::Writer& out, const Mistake& mistake) {
  out.begin_object().key("id").raw(mistake.id).key("file").string(mistake.file);
  out.key("line").integer(mistake.line).key("kind").string(mistake.kind);
  out.key("path").string(mistake.path);
  for (const auto& [title, value] :
       {std::pair("got", &mistake.got), std::pair("expected", &mistake.expected)}) {
    if (value->empty()) continue;
    // What was cut is no longer JSON.
    value->ends_with("…") ? out.key(title).string(*value) : out.key(title).raw(*value);
  }
  out.end_object();
}

void write_ids(json::Writer& out, const IdSample& sample) {
  out.begin_object().key("count").integer(sample.count).key("ids").begin_array();
  for (const std::string& id : sample.ids) out.string(id);
  out.end_array().end_object();
}

}  // namespace

void write_accuracy(json::Writer& out, const Accuracy& accuracy) {
  write_scores(out.key("accuracy").begin_object(), accuracy.values);
  out.key("perfect").integer(accuracy.perfect).end_object();
  out.key("scored").integer(accuracy.records);
  write_rate(out.key("accuracy_rate"), accuracy.rate);
  write_rate(out.key("perfect_rate"), accuracy.perfect_rate);
  if (!accuracy.doubts) return;
  const DoubtEffect& doubts = *accuracy.doubts;
  out.key("doubts").begin_object().key("wrong").integer(doubts.wrong);
  out.key("caught").integer(doubts.caught).key("right").integer(doubts.right);
  out.key("cost").integer(doubts.cost).key("withheld").integer(doubts.withheld).end_object();
}

void write_scoring(json::Writer& out, const Scoring& scoring) {
  out.key("field_accuracy").begin_array();
  for (const FieldAccuracy& row : scoring.fields) {
    out.begin_object().key("schema");
    row.schema.empty() ? out.null() : out.string(row.schema);
    write_scores(out.key("field").string(row.field), row.values);
    write_rate(out.key("accuracy_rate"), row.rate);
    out.key("examples").begin_array();
    for (const Mistake& mistake : row.examples) write_mistake(out, mistake);
    out.end_array().end_object();
  }
  out.end_array().key("unmatched").begin_object();
  write_ids(out.key("records"), scoring.without_answer);
  write_ids(out.key("answers"), scoring.without_record);
  write_ids(out.key("duplicates"), scoring.repeated);
  out.end_object();
}

}  // namespace holdform::statistics
