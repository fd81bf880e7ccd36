#include "study/runs.hpp"

#include <algorithm>

#include "diagnose/categories.hpp"
#include "json/writer.hpp"

namespace holdform::study {

namespace {

constexpr std::array<std::string_view, 3> violation_words = {"none", "seen", "hidden"};

json::Value member_of(json::Value object, std::string_view key) {
  return object.find(key).value_or(json::Value());
}

std::uint64_t count_of(json::Value object, std::string_view key) {
  return std::uint64_t(member_of(object, key).to_integer().value_or(0));
}

bool breaks_schema(const Finding& finding) {
  using diagnosis::Layer;
  const Layer layer = diagnosis::layer_of(finding.category());
  return !finding.recovered() && (layer == Layer::echo || layer == Layer::value);
}

void write_faults(json::Writer& out, const Verdict& verdict) {
  std::map<std::string_view, bool> hidden;
  Violation violation = Violation::none;
  for (const Finding& finding : verdict.findings()) {
    hidden.emplace(name(finding.category()), true).first->second &= finding.hidden();
    if (breaks_schema(finding) && violation != Violation::seen) {
      violation = finding.hidden() ? Violation::hidden : Violation::seen;
    }
  }
  out.key("violation").string(violation_words.at(std::size_t(violation)));
  out.key("categories").begin_object();
  for (const auto& [category, unseen] : hidden) {
    out.key(category).string(unseen ? "hidden" : "seen");
  }
  out.end_object();
}

}  // namespace

std::string note_on(const Design& design, const Run& run, const exchange::Attempt& attempt) {
  const exchange::Plan& plan = *run.arm->steps[run.values.size()].plan;
  std::string note;
  json::Writer out(note);
  out.begin_object().key("plan").string(design.digest());
  out.key("tokens").integer(attempt.usage.input_tokens + attempt.usage.output_tokens);
  // An arm without recovery has hidden faults too, though its own verdicts do not show them.
  diagnosis::Options thorough = attempt.options;
  thorough.strict = false;
  write_faults(out, diagnose(plan.answer_types().front().schema, attempt.response, thorough));
  if (attempt.has_value()) {
    out.key("value").raw(plan.redact_data(attempt.verdict.value_text()));
  } else if (attempt.is_final() || attempt.number >= design.max_attempts()) {
    out.key("gave_up").boolean(true);
  }
  out.end_object();
  return note;
}

void Run::take(json::Value note) {
  ++calls;
  tokens += count_of(note, "tokens");
  for (const json::Member category : member_of(note, "categories").members()) {
    Occurrences& found = mix[std::string(category.name())];
    ++found.any;
    if (category.value.string() == "hidden") ++found.hidden;
  }
  if (++attempts == 1) {
    const std::string_view word = member_of(note, "violation").string();
    const Violation unless_seen = word == "hidden" ? Violation::hidden : Violation::none;
    first_answers.push_back(word == "seen" ? Violation::seen : unless_seen);
  }
  if (const auto value = note.find("value")) {
    values.push_back(json::to_string(*value));
    attempts = 0;
    if (values.size() == arm->steps.size()) state = State::completed;
  } else if (note.find("gave_up")) {
    state = State::failed;
  }
  if (attempts == 0 || state != State::open) earlier_lines.clear();
}

std::vector<Run> lay_out_runs(const Design& design) {
  std::vector<Run> runs;
  for (const Question& question : design.questions()) {
    for (const Arm& arm : design.arms()) {
      runs.push_back({.id = arm.name + "/" + question.id, .arm = &arm, .question = &question});
    }
  }
  return runs;
}

void replay(const batch::Journal& journal, const std::filesystem::path& path, const Design& design,
            std::vector<Run>& runs) {
  std::map<std::string_view, Run*> by_id;
  for (Run& run : runs) by_id[run.id] = &run;
  const std::string digest = design.digest();
  journal.for_each_line([&](std::string_view text, json::Value line) {
    const json::Value note = member_of(line, "study");
    if (note.is_null()) throw FileError(path, "is not a study's journal; name another --journal");
    const auto found = by_id.find(member_of(line, "run_id").string());
    if (member_of(note, "plan").string() != digest || found == by_id.end()) {
      throw FileError(path,
                      "the plan, its models, schemas or questions have changed since this "
                      "journal was begun; change them back, or name another --journal");
    }
    Run& run = *found->second;
    // Two processes at once may have given one answer twice.
    if (run.state != Run::State::open || count_of(line, "attempt") != run.attempts + 1 ||
        member_of(line, "step").string() != run.arm->steps[run.values.size()].name) {
      return;
    }
    run.earlier_lines.emplace_back(text);
    run.take(note);
  });
}

}  // namespace holdform::study
