#include "analyze/judge.hpp"

#include <charconv>
#include <stdexcept>
#include <utility>

#include "analyze/recorded_findings.hpp"
#include "parts/question.hpp"
#include "provider/response.hpp"
#include "provider/route_schema.hpp"
#include "statistics/random.hpp"

namespace holdform::analyze {

namespace {

using Member = logs::SchemaSet::Member;

/// Data frames save a column with gaps as 1.0, 2.0 and so on.
std::optional<std::uint16_t> attempt_number(std::string_view text) {
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = text.substr(std::size_t(end - text.data()));
  return error == std::errc() && (rest.empty() || rest == ".0") ? std::optional(number)
                                                                : std::nullopt;
}

std::uint64_t chain_of(const logs::Record& record, std::string_view question) {
  using statistics::fingerprint;
  if (const std::string_view run = record.text("run_id"); !run.empty()) {
    return fingerprint(record.text("step"), fingerprint(run));
  }
  return fingerprint(question, fingerprint(record.text("task"), fingerprint(record.text("model"))));
}

/// A validator's errors may be logged as a list, whose JSON text names the same fields.
std::string_view feedback_of(const logs::Record& record, std::string& buffer) {
  const json::Value feedback = record.field("feedback").value_or(json::Value());
  if (feedback.size() == 0) return feedback.string();
  buffer = json::to_string(feedback);
  return buffer;
}

bool is_about_part(const logs::Record& record) {
  return record.is_journal() && record.field("is_part").value_or(json::Value()).is_true();
}

bool asks_for_no_schema(const logs::Request& request) {
  return request.is_logged && !request.schema &&
         (request.mode == logs::Request::Mode::none || request.mode == logs::Request::Mode::json);
}

}  // namespace

std::string_view Judge::name_in(logs::SchemaSet& schemas, const logs::Record& record) {
  if (!schemas.is_folder()) return "";
  const bool may_have_versions = sent_.is_from_requests();
  if (const std::string_view own = record.text("schema"); !own.empty() && !may_have_versions)
    return own;
  const logs::Request request = record.request();
  const std::string_view name = schema_name_of(record, request);
  if (!may_have_versions || !request.schema) return name;
  marked_name_ = statistics::marked_name(name, logged_.find(request)->mark);
  return std::holds_alternative<const Member*>(schemas.find(marked_name_)) ? marked_name_ : name;
}

std::variant<Judge::Chosen, logs::Skip> Judge::given_schema(const logs::Record& record) {
  const std::string_view name = name_in(schemas_, record);
  auto known = known_.find(name);
  if (known == known_.end()) {
    const auto found = schemas_.find(name);
    if (const auto* problem = std::get_if<std::string>(&found)) {
      if (name.empty() && asks_for_no_schema(record.request())) {
        return logs::Skip{logs::Skip::Kind::unstructured};
      }
      return logs::Skip{logs::Skip::Kind::unknown_schema, *problem};
    }
    const Member& member = *std::get<const Member*>(found);
    if (!job_.options.strict) member.schema.require_constraints();
    known = known_.emplace(name, Known{&member.schema, member.arbiter()}).first;
  }
  return Chosen{&known->second, known->first};
}

std::variant<Judge::Chosen, logs::Skip> Judge::requested_schema(const logs::Record& record) {
  const logs::Request request = record.request();
  if (asks_for_no_schema(request)) return logs::Skip{logs::Skip::Kind::unstructured};
  if (!request.schema) {
    return logs::Skip{logs::Skip::Kind::no_request,
                      "the log does not hold the schema of this call"};
  }
  requested_ = logged_.find(request);
  const std::optional<Schema>& schema = requested_->schema;
  if (!schema) return logs::Skip{logs::Skip::Kind::bad_schema, requested_->problem};
  requested_known_.schema = &*schema;
  const std::string_view name = schema_name_of(record, request);
  return Chosen{&requested_known_, name, {{name, requested_->mark, requested_->text}}};
}

std::variant<statistics::Attempt, logs::Skip> Judge::judge(const logs::Record& record) {
  const bool needs_text = job_.is_scored() || job_.options.strict ||
                          job_.taxonomy != Taxonomy::holdform || job_.fields.contains("source");
  if (needs_text && record.is_outcome_only()) return lack_of_content();
  const auto choice = schemas_.is_from_requests() ? requested_schema(record) : given_schema(record);
  if (const auto* problem = std::get_if<logs::Skip>(&choice)) return *problem;
  const auto& [known, name, version] = std::get<Chosen>(choice);
  if (job_.fields.contains("source")) {
    if (auto problem = take_source(record)) {
      return logs::Skip{logs::Skip::Kind::not_recorded, std::move(*problem)};
    }
  }
  statistics::Attempt attempt{.summary = summary_of(*known, record),
                              .schema = known->schema,
                              .schema_name = name,
                              .response = record.response(),
                              .finish = record.finish(),
                              .verdict = &verdict_,
                              .file = record.file(),
                              .line = record.line(),
                              .id = record.field("id"),
                              .question = record.text("question_id"),
                              .number = attempt_number(record.text("attempt"))};
  if (record.is_discarded() && provider::leaves_no_answer(verdict_)) {
    return logs::Skip{logs::Skip::Kind::provider_error, std::string(provider::discarded_answer)};
  }
  attempt.prompt = [&record] { return record.field("prompt"); };
  attempt.version = version;
  if (!attempt.summary.has_value()) attempt.enforcement = enforcement_of(record);
  attempt.spend = job_.prices.spend_of(record);
  if (attempt.number) {
    attempt.chain = chain_of(record, attempt.question);
    attempt.feedback = feedback_of(record, feedback_);
  }
  attempt.is_result = record.is_result();
  if (job_.is_scored()) attempt.grade = grader_.grade(record, attempt);
  return attempt;
}

std::optional<std::string> Judge::take_source(const logs::Record& record) {
  const std::string_view text = record.text("source");
  // The attempts of one question stand together, and share its index.
  if (source_ && source_->text() == text) return std::nullopt;
  try {
    source_.emplace(std::string(text));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return std::nullopt;
}

const Schema& Judge::asked_schema(const Schema& whole, const logs::Record& record) {
  if (!is_about_part(record)) return whole;
  auto known = part_schemas_.find(&whole);
  if (known == part_schemas_.end()) {
    known = part_schemas_.emplace(&whole, parts::part_schema(whole)).first;
  }
  return known->second;
}

const diagnosis::Restorer* Judge::restorer_for(const logs::Record& record) {
  if (record.is_journal()) return restorer_of_journal(record);
  if (!job_.target || record.is_result()) return nullptr;
  const std::string_view name = name_in(sent_, record);
  auto known = compilations_.find(name);
  if (known == compilations_.end()) {
    const auto found = sent_.find(name);
    const auto* const member = std::get_if<const Member*>(&found);
    // The record is then skipped by the judge of those schemas.
    if (member == nullptr) return nullptr;
    compile::Options options = job_.target->options;
    options.with_source = job_.fields.contains("source");
    known = compilations_
                .try_emplace(std::string(name), (*member)->schema, job_.target->dialect, options)
                .first;
  }
  return known->second.restorer();
}

const diagnosis::Restorer* Judge::restorer_of_journal(const logs::Record& record) {
  const std::string_view dialect = record.text("dialect");
  if (dialect.empty()) return nullptr;
  const std::string_view name = name_in(sent_, record);
  const std::string_view mode = record.text("mode");
  const bool with_source = record.field("with_source").value_or(json::Value()).is_true();
  const std::array key{std::string(name),
                       std::string(dialect),
                       std::string(mode),
                       std::string(record.text("flatten")),
                       std::string(with_source ? "source" : ""),
                       std::string(is_about_part(record) ? "part" : "")};
  auto known = journal_compilations_.find(key);
  if (known == journal_compilations_.end()) {
    const auto found = sent_.find(name);
    const auto* const member = std::get_if<const Member*>(&found);
    if (member == nullptr) return nullptr;
    const provider::Route route{provider::parse_mode(mode).value_or(provider::Mode::native),
                                dialect};
    const auto flatten = record.field("flatten").value_or(json::Value()).to_integer().value_or(0);
    known = journal_compilations_
                .emplace(key, provider::compile_for(
                                  asked_schema((*member)->schema, record), route,
                                  {.flatten = std::size_t(flatten), .with_source = with_source}))
                .first;
  }
  return known->second.restorer();
}

statistics::Summary Judge::summary_of(const Known& known, const logs::Record& record) {
  const Schema& schema = asked_schema(*known.schema, record);
  if (std::exchange(are_options_of_journal_, record.is_journal())) options_ = job_.options;
  record.fill_in(options_);
  options_.restorer = restorer_for(record);
  if (source_) options_.source = source_;
  options_.arbiter = options_.is_part ? nullptr : known.arbiter.get();
  if (job_.taxonomy == Taxonomy::holdform || record.is_result()) {
    diagnose(schema, record.response(), options_, verdict_);
    if (record.is_result()) restore_findings(record, verdict_);
    return statistics::summarise(verdict_);
  }
  const statistics::PaperLabel label =
      paper_.classify(schema, record.response(), options_, verdict_);
  const statistics::Summary summary = statistics::summarise(label, verdict_.outcome());
  // The fields, the audit and the advice need what a plain validator does not see.
  if (!label.valid && !options_.strict) diagnose(schema, record.response(), options_, verdict_);
  return summary;
}

}  // namespace holdform::analyze
