#include "cli/extract_review.hpp"

#include "batch/line_file.hpp"
#include "batch/results.hpp"
#include "exchange/exchange.hpp"
#include "exchange/judging.hpp"

namespace holdform::cli {

namespace {

/// What the offsets of evidence refer to. Under `x-grounded`, that may be the user's own words.
std::string text_to_review(const exchange::Plan& plan, const exchange::Prompt& prompt) {
  const std::optional<Source> source = exchange::judging_for(plan, prompt).source;
  return source ? plan.redact_source(source->text()) : "";
}

}  // namespace

review::Page review_of(const exchange::Task& task) {
  review::Page page;
  page.add("Answer", json::Document::parse(exchange::result_json(task.result())).root(),
           text_to_review(task.plan(), task.prompt()));
  return page;
}

void BatchReview::note_source(const batch::Item& item) {
  const auto text =
      texts_.insert(text_to_review(plan_, {.messages = item.messages, .source = item.source}));
  by_id_[item.id] = {plan_.redact_data(item.source_file.filename().string()), *text.first};
}

review::Page BatchReview::page_of(const std::filesystem::path& output) const {
  review::Page page;
  json::Document result;
  batch::LineFile(output).for_each_line([&](const batch::LineFile::Line& line) {
    if (result.read(line.text)) return;  // A blank line.
    const std::string id(batch::id_text(result.root().find("id").value_or(json::Value())));
    const auto found = by_id_.find(id);
    // The output may also hold results for ids that are no longer in the input.
    const Noted source = found == by_id_.end() ? Noted() : found->second;
    const bool adds_to_id = !source.file.empty() && !id.ends_with(source.file);
    page.add(adds_to_id ? id + " · " + source.file : id, result.root(), source.text);
  });
  return page;
}

}  // namespace holdform::cli
