#include "advice/suggest.hpp"

#include <algorithm>
#include <stdexcept>

#include "json/comments.hpp"
#include "json/number.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"

namespace holdform::advice {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Splice {
  Span span;
  std::string text;
};

/// Two items may set one `maxLength`: a raised cap, and the length from a pattern. Both held
/// before, so the lower holds now.
std::vector<Change> changes_for(std::string_view name, std::span<const Item> items) {
  std::vector<Change> changes;
  for (const Item& item : items) {
    for (const Change& change : item.changes) {
      if (change.schema != name) continue;
      const auto rival = std::find_if(changes.begin(), changes.end(), [&](const Change& other) {
        return other.pointer == change.pointer && other.keyword == change.keyword;
      });
      if (rival == changes.end()) {
        changes.push_back(change);
      } else if (json::Number(change.after) < json::Number(rival->after)) {
        *rival = change;
      }
    }
  }
  return changes;
}

/// A new keyword follows the last member, and is laid out as that is.
Splice splice_for(const Change& change, json::Value subschema, std::string_view text) {
  if (const auto value = subschema.find(change.keyword)) return {value->span(), change.after};
  json::Member last;
  for (const json::Member member : subschema.members()) last = member;
  const Span key = last.key.span();
  const Span value = last.value.span();
  const std::size_t gap = text.find_last_not_of(" \t\r\n", key.begin - 1) + 1;
  const std::string_view colon = text.substr(key.end, value.begin - key.end);
  std::string lead(text.substr(gap, key.begin - gap));
  if (lead.empty() && colon.size() > 1) lead = " ";
  return {{value.end, value.end},
          "," + lead + json::quoted(change.keyword) + std::string(colon) + change.after};
}

/// `place` is where the schema lies in the text, if it is not all of it.
Suggestion edited(std::string_view name, std::optional<Span> place, std::string_view text,
                  std::span<const Item> items) {
  Suggestion suggestion{.changes = changes_for(name, items)};
  if (text.starts_with(byte_order_mark)) {
    suggestion.text = byte_order_mark;
    text.remove_prefix(byte_order_mark.size());
  }
  const json::Document file = json::Document::parse(json::without_comments(text));
  const auto source = place ? json::value_at(file.root(), place->begin) : file.root();
  if (!source || (place && source->span() != *place)) {
    throw std::invalid_argument("the schema file has changed since it was loaded");
  }
  if (file.has_duplicate_keys() && !suggestion.changes.empty()) {
    throw std::invalid_argument(
        "the schema has a key twice in one object, so an edit could make the two disagree");
  }

  std::vector<Splice> splices;
  splices.reserve(suggestion.changes.size());
  for (const Change& change : suggestion.changes) {
    splices.push_back(splice_for(change, source->at(change.pointer).value(), text));
  }
  std::stable_sort(splices.begin(), splices.end(), [](const Splice& left, const Splice& right) {
    return left.span.begin < right.span.begin;
  });
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    suggestion.text.append(text.substr(copied, splice.span.begin - copied)).append(splice.text);
    copied = splice.span.end;
  }
  suggestion.text += text.substr(copied);
  return suggestion;
}

}  // namespace

Suggestion suggest(std::string_view name, const Schema& schema, std::string_view text,
                   std::span<const Item> items) {
  return edited(name, schema.source().span(), text, items);
}

Suggestion suggest(std::string_view name, std::string_view text, std::span<const Item> items) {
  return edited(name, std::nullopt, text, items);
}

std::string describe(const Change& change) {
  return (change.pointer.empty() ? "the top level" : change.pointer) + ": " + change.keyword + " " +
         (change.before.empty() ? change.after + " added" : change.before + " -> " + change.after);
}

}  // namespace holdform::advice
