#include "compile/keyword_support.hpp"

#include "dialect/check.hpp"
#include "json/writer.hpp"

namespace holdform::compile {

Carried KeywordSupport::carries(std::string_view type, std::string_view keyword,
                                std::string_view value) {
  if (dialect_.support(keyword) == dialect::Support::rejected) return Carried::by_words;
  std::string trial;
  json::Writer out(trial);
  out.begin_object().key("type").string("object").key("properties").begin_object().key("p");
  out.begin_object().key("type").string(type).key(keyword).raw(value);
  if (type == "array") out.key("items").raw(R"({"type": "string"})");
  out.end_object().end_object().end_object();

  const auto [entry, is_new] = known_.emplace(trial, Carried::by_keyword);
  if (!is_new) return entry->second;
  // Where nothing is enforced, the model reads a keyword as it would a description.
  const bool enforces = dialect_.support("type") == dialect::Support::enforced;
  const auto document = json::Document::parse(trial);
  for (const dialect::Problem& problem : dialect::check(document.root(), dialect_)) {
    if (!problem.path.starts_with("/properties/p/")) continue;
    const bool is_risky = problem.rule == "formats" && dialect_.rules.risky_formats;
    if (problem.level == dialect::Level::rejected || is_risky)
      return entry->second = Carried::by_words;
    if (problem.level == dialect::Level::unenforced && enforces) entry->second = Carried::by_both;
  }
  return entry->second;
}

}  // namespace holdform::compile
