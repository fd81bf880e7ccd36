#include "lint/lint.hpp"

#include "dialect/checks.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "lint/advice.hpp"
#include "lint/loading.hpp"

namespace holdform::lint {

namespace {

std::optional<schema::Unwrapped> find_schema(const std::string& name, std::string_view text,
                                             json::Value root) {
  std::deque<json::Document> documents;
  schema::Sources sources(documents);
  try {
    schema::Unwrapped found = schema::unwrap(sources.read(name, text), sources);
    found.schema = json::value_at(root, found.schema.span().begin).value_or(root);
    return found;
  } catch (const SchemaError&) {
    return std::nullopt;
  }
}

/// Loading allows these inside a Gemini request, but only one of its dialects does.
void reject_capital_types(const Sites& sites, Findings& findings) {
  for (const Site& site : sites) {
    const std::string_view type = site["type"].string();
    if (type.empty() || type[0] < 'A' || type[0] > 'Z') continue;
    findings.add(Level::rejected, "open_api", site["type"], "a type in capitals is rejected",
                 "Write it in lower case");
  }
}

void write_problems(json::Writer& out, const std::vector<Problem>& problems) {
  out.key("accepted").boolean(dialect::accepted(problems)).key("problems").begin_array();
  for (const Problem& problem : problems) {
    out.begin_object().key("level").string(name(problem.level));
    out.key("rule").string(problem.rule).key("path").string(problem.path);
    out.key("message").string(problem.message).key("fix").string(problem.fix).end_object();
  }
  out.end_array();
}

}  // namespace

Linter::Linter(std::string name, std::string text, Load load)
    : name_(std::move(name)),
      text_(std::move(text)),
      load_(std::move(load)),
      document_(json::Document::parse(text_)),
      unwrapped_(find_schema(name_, text_, document_.root())) {}

std::vector<Problem> Linter::problems(const dialect::Dialect& dialect) const {
  const bool open_api = dialect.rules.open_api;
  const json::Value root = unwrapped_ ? unwrapped_->schema : document_.root();
  const Sites sites = unwrapped_ ? dialect::outline(root, open_api) : Sites();
  Findings findings;
  const std::optional<Schema> loaded = load_or_report(
      {name_, open_api ? in_standard_form(text_, sites) : text_, document_.root(), sites}, load_,
      findings);
  if (unwrapped_) {
    dialect::check(sites, dialect, findings);
    if (unwrapped_->open_api && !open_api) reject_capital_types(sites, findings);
    advise(sites, open_api, findings);
    advise_on_limits(sites, dialect, findings);
    if (loaded) advise_on_emptiness(*loaded, sites, findings);
  }
  return std::move(findings).problems(root);
}

Overview Linter::overview() const {
  const Schema loaded = load_(text_);
  const schema::Unwrapped found = unwrapped_.value_or(schema::Unwrapped{document_.root()});
  const Sites sites = dialect::outline(found.schema, found.open_api);
  Findings advice;
  advise(sites, found.open_api, advice);
  advise_on_emptiness(loaded, sites, advice);
  Overview overview{std::move(advice).problems(found.schema), {}};
  for (const dialect::Dialect& dialect : dialect::built_in_dialects()) {
    Findings findings;
    const Sites as_read = dialect::outline(found.schema, dialect.rules.open_api);
    dialect::check(as_read, dialect, findings);
    advise_on_limits(as_read, dialect, findings);
    if (found.open_api && !dialect.rules.open_api) reject_capital_types(as_read, findings);
    overview.fits.push_back({&dialect, std::move(findings).problems(found.schema)});
  }
  return overview;
}

std::string to_json(const std::vector<Problem>& problems, int indent) {
  std::string text;
  json::Writer out(text, indent);
  write_problems(out.begin_object(), problems);
  out.end_object();
  return text;
}

std::string to_json(const Overview& overview, int indent) {
  std::string text;
  json::Writer out(text, indent);
  write_problems(out.begin_object(), overview.advice);
  out.key("dialects").begin_object();
  for (const Fit& fit : overview.fits) {
    write_problems(out.key(fit.dialect->name).begin_object(), fit.problems);
    out.end_object();
  }
  out.end_object().end_object();
  return text;
}

}  // namespace holdform::lint
