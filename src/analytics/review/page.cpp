#include "review/page.hpp"

#include "html/head.hpp"
#include "json/writer.hpp"
#include "review/rows.hpp"

namespace holdform::review {
namespace {

// The build turns these files into string literals.
constexpr html::Literal style_sheet =
#include <review.css.inc>
    ;
constexpr html::Literal body =
#include <body.html.inc>
    ;
constexpr html::Literal script =
#include <script.inc>
    ;
constexpr std::string_view script_hash =
#include <script_hash.inc>
    ;

/// What concerns the result as a whole, and is no fault of the answer.
void write_notes(json::Writer& out, json::Value result) {
  out.begin_array();
  if (const auto message = result.at("/error/message")) out.string(message->string());
  if (const auto refusal = result.find("refusal")) out.string(refusal->string());
  if (const auto part = result.find("failed_part")) {
    out.string("Part " + std::string(member(*part, "number").digits()) +
               " of the source gave no value. What follows concerns that part alone.");
  }
  if (result.find("opinions_left_out"))
    out.string("A second opinion had no value, and was left out.");
  for (const json::Value change : member(result, "changed").items()) {
    out.string("A retry changed " + std::string(member(change, "path").string()) + ".");
  }
  out.end_array();
}

}  // namespace

void Page::add(std::string_view name, json::Value result, std::string_view source) {
  if (!results_.empty()) results_ += ',';
  json::Writer out(results_);
  out.begin_object().key("name").string(name);
  out.key("outcome").string(member(result, "outcome").string());
  if (!source.empty()) {
    auto known = source_numbers_.find(source);
    if (known == source_numbers_.end()) {
      known = source_numbers_.emplace(source, source_numbers_.size()).first;
    }
    out.key("source").integer(known->second);
  }
  write_notes(out.key("notes"), result);
  write_rows(out.key("rows"), result);
  out.end_object();
}

std::string Page::render() const {
  html::Html page;
  html::write_head(page, "holdform: review", style_sheet, script_hash);
  page.markup(body);
  page.data("data", "[" + results_ + "]");
  // Each source stands apart, so that the browser parses only the one that is shown.
  for (const auto& [text, number] : source_numbers_) {
    page.data("source-" + std::to_string(number), json::quoted(text));
  }
  html::write_script(page, script);
  page.markup("\n</html>\n");
  return page.take();
}

}  // namespace holdform::review
