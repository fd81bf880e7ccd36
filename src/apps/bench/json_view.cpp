#include "bench/views.hpp"
#include "json/writer.hpp"

namespace holdform::bench {

namespace {

void write_cell_json(json::Writer& out, const Cell& cell) {
  const Figures figures = cell.figures();
  out.begin_object().key("model").string(cell.model()).key("schema").string(cell.subject.name);
  out.key("arm").string(name(cell.arm)).key("runs").integer(figures.runs);
  out.key("buckets").begin_object();
  for (std::size_t index = 0; index < bucket_words.size(); ++index) {
    if (figures.buckets[index] > 0)
      out.key(bucket_words[index].name).integer(figures.buckets[index]);
  }
  const statistics::Rate& rate = figures.strict_rate;
  out.end_object().key("strict_rate").begin_object().key("value").real(rate.value);
  out.key("low").real(rate.low).key("high").real(rate.high).key("method").string(rate.method);
  out.end_object().key("latency_ms");
  if (figures.p50 && figures.p95) {
    out.begin_object()
        .key("p50")
        .integer(*figures.p50)
        .key("p95")
        .integer(*figures.p95)
        .end_object();
  } else {
    out.null();
  }
  out.key("usage").begin_object().key("input_tokens").integer(figures.usage.input_tokens);
  out.key("output_tokens").integer(figures.usage.output_tokens).end_object().key("cost");
  (figures.cost ? out.real(*figures.cost) : out.null()).end_object();
}

}  // namespace

std::string to_json(const Grid& grid, int indent) {
  std::string text;
  json::Writer out(text, indent);
  out.begin_object().key("cells").begin_array();
  for (const Cell& cell : grid.cells) write_cell_json(out, cell);
  out.end_array().key("runs_left").integer(grid.runs_left()).end_object();
  return text;
}

}  // namespace holdform::bench
