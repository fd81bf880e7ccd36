#include "diagnose/repetition.hpp"

#include <algorithm>

#include "loops/detector.hpp"
#include "recover/text.hpp"
#include "text/utf8.hpp"

namespace holdform::diagnosis {
namespace {

bool is_cut(const Record& record) {
  const std::string_view limit = record.forcing_limit();
  return record.category == Category::truncated && !record.lacks_items() &&
         (limit.empty() || limit == "max_tokens");
}

/// Whether any part of a schema asks for a list this long, or offers the phrase as a choice.
bool invites(json::Value schema, const loops::Loop& loop) {
  const auto is_phrase = [&](json::Value choice) {
    return choice.is_string() && choice.string() == loop.phrase;
  };
  for (const json::Member member : schema.members()) {
    const json::Value value = member.value;
    const bool is_long = value.to_double().value_or(0) > double(loop.count);
    if ((member.name() == "minItems" && is_long) ||
        (member.name() == "const" && is_phrase(value)) ||
        (member.name() == "enum" &&
         std::any_of(value.items().begin(), value.items().end(), is_phrase)) ||
        invites(value, loop)) {
      return true;
    }
  }
  return std::any_of(schema.items().begin(), schema.items().end(),
                     [&](json::Value item) { return invites(item, loop); });
}

std::string_view message_for(loops::Loop::Kind kind) {
  switch (kind) {
    case loops::Loop::Kind::white_space: return "the response ends in a loop of white space";
    case loops::Loop::Kind::items: return "the response ends in a loop that repeats list items";
    case loops::Loop::Kind::members: return "the response ends in a loop that repeats fields";
    default: return "the response ends in a loop that repeats its text";
  }
}

}  // namespace

void name_repetition(VerdictState& state, const Schema& schema, std::string_view response,
                     const Options& options) {
  if (std::ranges::none_of(state.records, is_cut)) return;
  Span span;
  std::string_view message = "the reasoning ends in a loop that repeats its text";
  if (!options.reasoning_loops) {
    const auto loop = loops::find_loop(response, !options.forced.empty());
    if (!loop || (loop->kind == loops::Loop::Kind::items && invites(schema.source(), *loop)))
      return;
    span = recover::span_of(recover::skip(response, loop->begin, text::is_continuation),
                            response.size());
    message = message_for(loop->kind);
  }
  std::erase_if(state.records,
                [](const Record& record) { return record.category == Category::truncated; });
  state.add_record(Category::repetition, false, span, message);
}

}  // namespace holdform::diagnosis
