// Sources, checking and verdicts.
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "c/arbiter.hpp"
#include "c/options.hpp"
#include "c/schema.hpp"
#include "c/source.hpp"
#include "host/names.hpp"
#include "host/sdk.hpp"

namespace holdform::c {
namespace {

/// A host may free a verdict as the program exits, when the thread's own objects are gone.
thread_local bool spare_is_gone = false;

/// A verdict's memory serves the next check, which for a short response is most of its cost.
thread_local struct Spare {
  ~Spare() { spare_is_gone = true; }

  std::optional<Verdict> verdict;
} spare;

/// Bounds what the spare verdict keeps alive.
constexpr std::size_t most_spared_bytes = std::size_t{256} << 10;

Verdict empty_verdict() {
  if (spare_is_gone || !spare.verdict) return {};
  Verdict verdict = std::move(*spare.verdict);
  spare.verdict.reset();
  return verdict;
}

}  // namespace
}  // namespace holdform::c

struct holdform_verdict final : holdform::c::Object {
  ~holdform_verdict() override {
    if (is_small && !holdform::c::spare_is_gone) holdform::c::spare.verdict = std::move(verdict);
  }

  holdform::Verdict verdict = holdform::c::empty_verdict();
  std::string found_text;
  bool is_small = false;
};

namespace holdform::c {
namespace {

static_assert(HOLDFORM_NOT_FOUND == int(Outcome::not_found) &&
              HOLDFORM_NOT_FOUND + 1 == outcome_count);

/// What the response is, in the order of the option's words.
enum class Form : std::uint8_t { text, json, reply };

std::vector<json::Value> opinions_in(json::Value verdicts) {
  std::vector<json::Value> opinions;
  for (const json::Value verdict : verdicts.items()) {
    if (!verdict.find("outcome")) throw std::invalid_argument("opinions takes a list of verdicts");
    if (const auto opinion = host::opinion_in(verdict)) opinions.push_back(*opinion);
  }
  return opinions;
}

void judge_with_options(const holdform_schema& owner, std::string_view response, const char* text,
                        diagnosis::Options& options, holdform_verdict& made) {
  const Options given(text, {"strict", "accept", "finish_reason", "dialect", "flatten", "doubts",
                             "opinions", "form"});
  const Schema schema = owner.schema;  // The arbiter may free its owner.
  options.strict = given.flag("strict");
  if (!options.strict) schema.require_constraints();
  const json::Value recoveries = given.of_type("accept", json::Type::array);
  if (options.strict && recoveries.size() > 0) {
    throw std::invalid_argument("strict allows no recovery, so it cannot go with accept");
  }
  for (const json::Value name : recoveries.items()) {
    options.accept.*host::recovery_named(name.string()) = true;
  }
  if (const auto reason = given.text("finish_reason")) {
    options.finish = parse_finish_reason(*reason);
  }
  options.doubts = Doubts(given.choice("doubts", {"reject", "warn"}).value_or(0));
  options.opinions = opinions_in(given.of_type("opinions", json::Type::array));
  std::optional<compile::Compilation> compilation;
  if (const auto dialect = given.text("dialect")) {
    compilation = owner.compilation(*dialect, {given.count("flatten")});
    options.restorer = compilation->restorer();
  }

  const auto form = Form(given.choice("form", {"text", "json", "reply"}).value_or(0));
  if (form == Form::text || response.size() > json::max_bytes) {
    return diagnose(schema, response, options, made.verdict);
  }
  provider::Response found =
      host::response_in(std::string(response), form == Form::reply, {}, options);
  diagnose(schema, found.text, options, made.verdict);
  host::reject_if_discarded(found, made.verdict);
  made.found_text = std::move(found.text);
}

}  // namespace
}  // namespace holdform::c

holdform_source* holdform_source_new(const char* text, size_t size, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    // One byte past the limit is enough to be refused.
    return new holdform_source(
        Source(std::string(c::text_at(text, size).substr(0, max_source_bytes + 1))));
  });
}

holdform_verdict* holdform_check(const holdform_schema* schema, const char* response, size_t size,
                                 const char* options, const holdform_source* source,
                                 holdform_arbiter arbiter, void* context, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const std::string_view text = c::text_at(response, size);
    // The arbiter may free the schema and the source.
    const Schema kept = c::required(schema, "schema").schema;
    c::HostArbiter host(arbiter, context);
    diagnosis::Options all;
    if (arbiter != nullptr) all.arbiter = &host;
    if (source != nullptr) all.source = source->source;

    auto made = std::make_unique<holdform_verdict>();
    if (options == nullptr) {
      kept.require_constraints();
      diagnose(kept, text, all, made->verdict);
    } else {
      c::judge_with_options(*schema, text, options, all, *made);
    }
    made->is_small = size + (all.source ? all.source->text().size() : 0) <= c::most_spared_bytes;
    return made.release();
  });
}

int holdform_verdict_outcome(const holdform_verdict* verdict) {
  return verdict == nullptr ? int(HOLDFORM_INVALID) : int(verdict->verdict.outcome());
}

size_t holdform_verdict_finding_count(const holdform_verdict* verdict) {
  return verdict == nullptr ? 0 : verdict->verdict.findings().size();
}

int holdform_verdict_has_short_numbers(const holdform_verdict* verdict) {
  const auto value = verdict == nullptr ? std::nullopt : verdict->verdict.value();
  return !value || holdform::c::has_short_numbers(*value) ? 1 : 0;
}

holdform_text* holdform_verdict_value(const holdform_verdict* verdict, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    return new holdform_text(c::required(verdict, "verdict").verdict.value_text());
  });
}

holdform_text* holdform_verdict_found_text(const holdform_verdict* verdict, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error,
                    [&] { return new holdform_text(c::required(verdict, "verdict").found_text); });
}

holdform_text* holdform_verdict_json(const holdform_verdict* verdict, holdform_text** error) {
  using namespace holdform;
  return c::guarded(
      error, [&] { return new holdform_text(c::required(verdict, "verdict").verdict.to_json()); });
}
