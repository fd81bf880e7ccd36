#include "python/scripting.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace holdform::python {

std::vector<std::string_view> feedbacks_in(const exchange::Exchange& asking,
                                           const exchange::Attempts& answers) {
  std::vector<std::string_view> texts;
  for (const exchange::Attempt& answer : answers) {
    const bool is_own = answer.prompt == &asking.prompt() && answer.model == &asking.model();
    if (is_own && !answer.feedback.empty()) texts.emplace_back(answer.feedback);
  }
  return texts;
}

ScriptedAnswer scripted_answer(const exchange::Exchange& asking, std::string_view type,
                               std::string value) {
  const auto types = asking.plan().answer_types();
  const exchange::Stage& stage = asking.stage();
  const auto named = std::ranges::find(types, type, &exchange::AnswerType::name);
  const auto index = std::size_t(named == types.end() ? 0 : named - types.begin());
  const std::string tool = index < stage.schemas.size() ? stage.schemas[index].name : "";
  json::Document document;
  if (stage.compilations.empty() || document.read(value)) return {tool, std::move(value)};
  try {
    return {tool, stage.compilations[index].write(document.root())};
  } catch (const compile::Refusal&) {
    return {tool, std::move(value)};
  }
}

}  // namespace holdform::python
