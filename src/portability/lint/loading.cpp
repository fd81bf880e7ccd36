#include "lint/loading.hpp"

#include <algorithm>
#include <utility>

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "schema/keywords.hpp"
#include "text/strings.hpp"

namespace holdform::lint {

namespace {

/// Each further fault costs one more reading of the text; these bound the total.
constexpr std::size_t max_faults = 100;
constexpr std::size_t max_bytes_read = std::size_t{16} << 20;

bool overwrite(std::string& text, json::Value value, std::string replacement) {
  const std::size_t room = value.span().end - value.span().begin;
  if (replacement.size() > room) return false;
  replacement.resize(room, ' ');
  text.replace(value.span().begin, room, replacement);
  return true;
}

bool covers(json::Value outer, json::Value inner) {
  return outer.span().begin <= inner.span().begin && inner.span().end <= outer.span().end;
}

/// Nothing if the fault is in another file.
std::optional<json::Value> place_of(const SchemaError& error, const Subject& subject) {
  if (!std::string_view(error.what()).starts_with(std::string(subject.name) + ":")) return {};
  const json::Document edited = json::Document::parse(subject.text);
  const auto value = edited.root().at(error.pointer());
  return value ? json::value_at(subject.document, value->span().begin) : std::nullopt;
}

bool blank_out(json::Value fault, Subject& subject) {
  const Site* innermost = nullptr;
  for (const Site& site : subject.sites) {
    if (covers(site.value, fault) &&
        (innermost == nullptr || covers(innermost->value, site.value))) {
      innermost = &site;
    }
  }
  if (innermost == nullptr) return false;
  if (!innermost->value.is_object()) return overwrite(subject.text, innermost->value, "{}");
  for (const dialect::Entry& entry : innermost->entries) {
    if (!covers(entry.value, fault) || entry.keyword.empty()) continue;
    // With another first letter the keyword is unknown, and so ignored.
    char& first = subject.text[entry.key.span().begin + 1];
    return std::exchange(first, '_') != '_';
  }
  return false;
}

}  // namespace

std::optional<Schema> load_or_report(Subject subject, const Load& load, Findings& findings) {
  const std::size_t rounds =
      std::clamp<std::size_t>(max_bytes_read / subject.text.size(), 1, max_faults);
  for (std::size_t round = 0; round < rounds; ++round) {
    try {
      Schema loaded = load(subject.text);
      return round == 0 ? std::optional(std::move(loaded)) : std::nullopt;
    } catch (const SchemaError& error) {
      const std::optional<json::Value> place = place_of(error, subject);
      findings.add(Level::rejected, "invalid_schema", place.value_or(subject.document),
                   place ? error.problem() : error.what(), "Make it valid JSON Schema");
      if (!place || !blank_out(*place, subject)) return std::nullopt;
    }
  }
  findings.add(Level::advice, "too_many_problems", subject.document,
               "the search for invalid keywords stopped early",
               "Mend those listed, and lint again");
  return std::nullopt;
}

std::string in_standard_form(std::string text, const Sites& sites) {
  for (const Site& site : sites) {
    if (site["type"].is_string()) overwrite(text, site["type"], json::quoted(site.types.front()));
    for (const json::Value type : site["type"].items()) {
      if (type.is_string()) overwrite(text, type, json::quoted(text::lowered(type.string())));
    }
    for (const dialect::Entry& entry : site.entries) {
      if (entry.keyword != entry.key.string()) {
        overwrite(text, entry.key, json::quoted(entry.keyword));
      }
      const schema::Keyword* const keyword = schema::find_keyword(entry.keyword);
      if (keyword == nullptr || keyword->keyword_type != schema::KeywordType::count) continue;
      if (const auto count = site.count(entry.keyword); count && entry.value.is_string()) {
        overwrite(text, entry.value, std::to_string(*count));
      }
    }
  }
  return text;
}

}  // namespace holdform::lint
