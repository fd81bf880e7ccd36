#include <simdjson.h>

#include <cmath>

#include "fuzz/targets.hpp"
#include "holdform/json.hpp"

namespace holdform::fuzz {
namespace {

using simdjson::dom::element;

template <typename Result>
auto known(Result result) {
  require(!result.error(), "the type is simdjson's");
  return std::move(result).value_unsafe();
}

void require_same(json::Value ours, element theirs) {
  if (ours.is_array()) {
    const auto items = known(theirs.get_array());
    auto item = items.begin();
    for (const json::Value own : ours.items()) {
      require(item != items.end(), "no item is added");
      require_same(own, *item++);
    }
    require(item == items.end(), "no item is lost");
  } else if (ours.is_object()) {
    const auto members = known(theirs.get_object());
    auto member = members.begin();
    for (const json::Member own : ours.members()) {
      require(member != members.end() && member.key() == own.name(), "a key is simdjson's");
      require_same(own.value, member.value());
      ++member;
    }
    require(member == members.end(), "no member is lost");
  } else if (ours.is_string()) {
    require(known(theirs.get_string()) == ours.string(), "a string is simdjson's");
  } else if (ours.is_number()) {
    require(known(theirs.get_double()) == ours.to_double(), "a number is simdjson's");
  } else if (ours.is_boolean()) {
    require(known(theirs.get_bool()) == ours.is_true(), "a boolean is simdjson's");
  } else {
    require(theirs.is_null(), "a null is simdjson's");
  }
}

bool has_lone_surrogate(std::string_view text) {
  return !simdjson::validate_utf8(text.data(), text.size());
}

/// The deliberate differences: holdform keeps lone surrogates, and numbers that do not fit 64 bits.
bool is_beyond_simdjson(json::Value value) {
  for (const json::Value item : value.items()) {
    if (is_beyond_simdjson(item)) return true;
  }
  for (const json::Member member : value.members()) {
    if (has_lone_surrogate(member.name()) || is_beyond_simdjson(member.value)) return true;
  }
  if (value.is_string()) return has_lone_surrogate(value.string());
  if (!value.is_number()) return false;
  const bool whole = value.digits().find_first_of(".eE") == std::string_view::npos;
  const double magnitude = std::abs(value.to_double().value_or(HUGE_VAL));
  return whole ? magnitude >= 0x1p63 : std::isinf(magnitude);
}

}  // namespace

void fuzz_tokenizer(std::string_view input) {
  static json::Document document;
  static simdjson::dom::parser oracle;
  const auto error = document.read(input);
  // Its limits are holdform's own.
  if (error && error->is_limit()) return;
  const simdjson::padded_string padded(input.data(), input.size());
  const auto expected = oracle.parse(padded);
  if (error) {
    require(error->offset <= input.size(), "a fault lies in the text");
    require(expected.error() != simdjson::SUCCESS, "what simdjson reads is read");
    return;
  }

  const json::Value root = document.root();
  if (!is_beyond_simdjson(root)) {
    require(expected.error() == simdjson::SUCCESS, "what simdjson refuses is refused");
    require_same(root, expected.value_unsafe());
  }
  const std::string written = json::to_string(root);
  const auto again = json::Document::parse(json::to_string(root, 2));
  require(json::to_string(again.root()) == written, "writing and reading changes nothing");
  require(again.root() == root, "a value equals its copy");
  const auto spanned = input.substr(root.span().begin, root.span().end - root.span().begin);
  require(json::to_string(json::Document::parse(spanned).root()) == written,
          "a span holds its value");
}

}  // namespace holdform::fuzz
