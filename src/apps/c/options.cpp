#include "c/options.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "json/writer.hpp"
#include "text/wording.hpp"

namespace holdform::c {
namespace {

std::size_t index_among(Options::Words words, std::string_view word, const std::string& opening) {
  const auto* const found = std::find(words.begin(), words.end(), word);
  if (found != words.end()) return std::size_t(found - words.begin());
  std::string known;
  for (const std::string_view one : words) text::append_listed(known, one);
  throw std::invalid_argument(opening + known + "; not " + json::quoted(word));
}

}  // namespace

Options::Options(const char* text, Words names) {
  if (text == nullptr) return;
  if (document_.read(text) || !document_.root().is_object()) {
    throw std::invalid_argument("the options are not a JSON object");
  }
  for (const json::Member option : document_.root().members()) {
    index_among(names, option.name(), "the options are ");
  }
}

json::Value Options::of_type(std::string_view name, json::Type type) const {
  const json::Value value = document_.root().find(name).value_or(json::Value());
  if (value.is_null() || value.type() == type) return value;
  throw std::invalid_argument(std::string(name) + " takes a value of type " +
                              std::string(json::name(type)) + "; not " +
                              std::string(json::name(value.type())));
}

bool Options::flag(std::string_view name, bool otherwise) const {
  const json::Value value = of_type(name, json::Type::boolean);
  return value.is_null() ? otherwise : value.is_true();
}

std::size_t Options::count(std::string_view name) const {
  const json::Value value = of_type(name, json::Type::number);
  const std::int64_t whole = value.is_null() ? 0 : value.to_integer().value_or(-1);
  if (whole >= 0 && whole <= std::numeric_limits<int>::max()) return std::size_t(whole);
  throw std::invalid_argument(std::string(name) + " takes a whole number from 0 to 2147483647");
}

std::optional<std::string_view> Options::text(std::string_view name) const {
  const json::Value value = of_type(name, json::Type::string);
  return value.is_null() ? std::nullopt : std::optional(value.string());
}

std::optional<std::size_t> Options::choice(std::string_view name, Words words) const {
  const auto word = text(name);
  if (!word) return std::nullopt;
  return index_among(words, *word, std::string(name) + " takes ");
}

}  // namespace holdform::c
