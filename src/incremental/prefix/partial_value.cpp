#include "prefix/partial_value.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "recover/latex.hpp"
#include "recover/reader.hpp"

namespace holdform::prefix {

void PartialValue::take(const Token& token, const Tokenizer& tokens) {
  using enum Token::Kind;
  const bool is_content =
      token.kind == string_part || (token.kind == uncertain_escape && !tokens.is_in_key());
  if (token.kind == open || token.kind == string_begin || token.ends_value()) {
    closing_marks_ = tokens.closing_marks();
    held_until_ = 0;
  } else {
    // What comes next says whether "$a \neq" is a formula or a line, so neither is shown yet.
    const bool is_open =
        tokens.is_escaped_twice() ||
        (!tokens.leaves_backslashes_unescaped() && (token.text.size() > 1 || token.text == "\b"));
    if (token.kind == uncertain_escape && is_open) {
      held_until_ = tokens.position() + recover::evidence_reach;
    }
    // A backslash that stands for itself would escape the closing quote.
    if (!is_content || token.text == "\\" || tokens.position() < held_until_) return;
  }
  end_ = tokens.position();
}

std::string PartialValue::to_json(std::string_view text, schema::Types types,
                                  const diagnosis::Restorer* restorer) const try {
  const std::string closed = std::string(text.substr(begin_, size())) + closing_marks_;
  json::Document written;
  json::Builder builder(written);
  std::vector<recover::Deviation> deviations;
  const auto has_one_reading = [&](const recover::Deviation& deviation) {
    return deviation.is_recoverable() &&
           !(may_be_parsed_ && deviation.kind == recover::DeviationKind::lost_backslash);
  };
  if (recover::Reader().read(closed, 0, builder, deviations).state != recover::State::whole ||
      !std::ranges::all_of(deviations, has_one_reading)) {
    return "";
  }
  const auto shown = [&](json::Value value) {
    return (schema::type_of(value) & types) != 0 ? json::to_string(value) : "";
  };
  if (restorer == nullptr) return shown(written.root());

  json::Document restored;
  json::Builder out(restored);
  diagnosis::Restoration report;
  restorer->restore(written.root(), out, report);
  const bool is_sound = std::ranges::all_of(report.records, &diagnosis::Record::recovered);
  return is_sound ? shown(restored.root()) : "";
} catch (const std::length_error&) {
  return "";  // The verdict will name the limit.
}

}  // namespace holdform::prefix
