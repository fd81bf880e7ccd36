#include "exchange/opinions.hpp"

#include <string>

#include "exchange/division.hpp"

namespace holdform::exchange {

namespace {

/// Whether the model takes the likeliest token each time, or draws the same ones.
bool repeats_itself(const Model& model) {
  const json::Value extra = model.settings.extra_body;
  std::optional<double> temperature = model.settings.temperature;
  for (const std::string place : {"", "/options", "/generationConfig"}) {
    if (extra.at(place + "/seed")) return true;
    if (const auto given = extra.at(place + "/temperature")) temperature = given->to_double();
  }
  return temperature == 0.0;
}

}  // namespace

std::optional<json::Value> opinion_in(const Result& result) {
  if (result.error) return std::nullopt;
  return result.last->verdict.opinion();
}

bool is_misconfigured(const Error& error) {
  // A refused schema ends a run only where no answer has come, and a wrong path never does.
  return error.ends_run || error.kind == Error::Kind::rejected || error.status == 404;
}

LeftOutOpinion left_out(const Exchange& opinion) {
  const Plan& plan = opinion.plan();
  const Prompt& prompt = opinion.prompt();
  const Result& result = opinion.result();
  return {plan.models()[plan.models_for(prompt.opinion).first].target.label(),
          prompt.part ? prompt.part->number : 0,
          result.error ? name(result.error->kind) : name(result.last->outcome())};
}

Notice notice_of_left_out(const Exchange& opinion) {
  const std::optional<Error>& error = opinion.result().error;
  const LeftOutOpinion absent = left_out(opinion);
  std::string why = "its last answer was " + std::string(absent.reason);
  if (error)
    why = error->kind == Error::Kind::cancelled ? "the earlier run got none" : error->message;
  return {Notice::Kind::opinion, subject_of(opinion.prompt()) + "the second opinion of " +
                                     absent.model + " gave no value, and is left out (" + why +
                                     ")"};
}

std::vector<Notice> warnings_about_opinions(Run& run) {
  const Plan& plan = run.plan();
  const Model& main = plan.models().front();
  for (std::size_t opinion = 1; opinion <= plan.options().second_opinions.size(); ++opinion) {
    if (plan.models_for(opinion).first == 0 && repeats_itself(main) && run.is_news("same sample")) {
      return {{Notice::Kind::opinion,
               main.target.label() +
                   ": at temperature 0, or with a fixed seed, a model repeats its own mistakes, so "
                   "it is no second opinion; raise the temperature, or name another model"}};
    }
  }
  return {};
}

}  // namespace holdform::exchange
