#include "python/screen.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "text/ascii.hpp"

namespace holdform::python {

namespace {

/// places.py gives the meaning of each.
enum class Form : unsigned {
  null,
  boolean,
  integer,
  fraction,
  padded_fraction,
  long_fraction,
  extreme_number,
  numeral,
  iso_time,
  string,
  array,
  object,
};

constexpr unsigned bit(Form form) {
  return 1U << unsigned(form);
}

unsigned form_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> names{
      "null",           "boolean", "integer",  "fraction", "padded_fraction", "long_fraction",
      "extreme_number", "numeral", "iso_time", "string",   "array",           "object"};
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) throw std::invalid_argument("there is no form " + std::string(word));
  return bit(Form(found - names.begin()));
}

constexpr std::size_t exact_digits = 15;

Form form_of_any_number(std::string_view digits) {
  constexpr std::size_t far_from_underflow = 100;
  std::size_t point = digits.size();
  std::size_t exponent = digits.size();
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] == '.') point = at;
    if (digits[at] > '9') exponent = at;
  }
  if (std::min(point, exponent) > exact_digits || digits.size() > far_from_underflow) {
    return Form::extreme_number;
  }
  if (exponent < digits.size()) {
    const bool is_small = digits[exponent + 1] == '-' && digits.size() - exponent <= 4;
    return is_small ? Form::long_fraction : Form::extreme_number;
  }
  if (point == digits.size()) return Form::integer;
  if (digits.size() > exact_digits + 1) return Form::long_fraction;
  return digits.back() == '0' ? Form::padded_fraction : Form::fraction;
}

/// The parser has noted enough about most numbers that their digits need not be read again.
[[gnu::always_inline]] inline Form form_of_number(json::Value number) {
  using json::detail::Node;
  const std::string_view digits = number.digits();
  if (digits.size() <= exact_digits) {
    if ((number.node()->bits & Node::plain) != 0) return Form::integer;
    if ((number.node()->bits & Node::without_exponent) != 0) {
      return digits.back() == '0' ? Form::padded_fraction : Form::fraction;
    }
  }
  return form_of_any_number(digits);
}

bool is_numeral(std::string_view text) {
  return text.size() <= exact_digits &&
         text.find_first_not_of("0123456789.", text.starts_with('-') ? 1 : 0) ==
             std::string_view::npos;
}

bool is_iso_time(std::string_view text) {
  const bool begins_well = (text.size() >= 10 && text[4] == '-' && text[7] == '-') ||
                           (text.size() >= 5 && text[2] == ':');
  if (!begins_well) return false;
  const std::size_t point = text.find_first_of(".,");
  if (point == std::string_view::npos) return true;
  constexpr std::size_t microsecond_digits = 6;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
  return end - point - 1 <= microsecond_digits;
}

Form form_of_string(std::string_view text) {
  if (is_numeral(text)) return Form::numeral;
  return is_iso_time(text) ? Form::iso_time : Form::string;
}

[[gnu::always_inline]] inline Form form_of(json::Value value) {
  switch (value.type()) {
    case json::Type::number: return form_of_number(value);
    case json::Type::string: return form_of_string(value.string());
    case json::Type::boolean: return Form::boolean;
    case json::Type::array: return Form::array;
    case json::Type::object: return Form::object;
    case json::Type::null: break;
  }
  return Form::null;
}

/// Nothing if the key is not ASCII, since only Python knows how it folds the rest.
std::optional<std::string> folded(std::string_view key) {
  std::string letters;
  for (const char c : key) {
    if (static_cast<unsigned char>(c) >= 0x80) return std::nullopt;
    if (text::is_alnum(c)) letters.push_back(text::to_lower(c));
  }
  return letters;
}

constexpr unsigned changed_by_a_float =
    bit(Form::padded_fraction) | bit(Form::long_fraction) | bit(Form::extreme_number);

}  // namespace

class Screen::Walk {
 public:
  Walk(const Screen& screen, json::Value root)
      : places_(screen.places_), steps_left_(steps_a_value * root.node()->extent()) {
    visit(screen.root_, root, true);
  }

  bool needs_guards = false;
  /// In the order of the text.
  std::vector<Span> decimals;

 private:
  /// Unions within unions could take exponential time. The guards are right for any response.
  static constexpr std::size_t steps_a_value = 64;

  /// `is_certain` says that no other member of a union may read the value.
  [[gnu::always_inline]] void visit(PlaceId id, json::Value value, bool is_certain) {
    if (id != 0) visit(places_[id], value, is_certain);
  }

  [[gnu::always_inline]] void visit(const Place& place, json::Value value, bool is_certain) {
    const unsigned form = bit(form_of(value));
    if ((place.notable & form) != 0) visit_notable(place, value, form, is_certain);
  }

  void visit_notable(const Place& place, json::Value value, unsigned form, bool is_certain) {
    const std::size_t steps = 1 + value.size();
    if (steps_left_ < steps) {
      steps_left_ = 0;
      needs_guards = true;
      return;
    }
    steps_left_ -= steps;
    if (place.is_decimal && is_certain && (form & changed_by_a_float) != 0) {
      decimals.push_back(value.span());
      return;
    }
    needs_guards |= (place.guarded & form) != 0;
    if (!place.members.empty()) {
      visit_union(place, value, is_certain);
    } else if (value.is_object()) {
      visit_fields(place, value, is_certain);
    } else if (value.is_array()) {
      visit_items(place, value, is_certain);
    }
  }

  [[gnu::always_inline]] void visit_fields(const Place& place, json::Value object,
                                           bool is_certain) {
    std::size_t next = 0;
    for (const json::Member member : object.members()) {
      const std::string_view key = member.name();
      if (next == place.fields.size() || place.fields[next].key != key) {
        const auto found = place.field_indices.find(key);
        if (found == place.field_indices.end()) {
          needs_guards |= nearly_names_a_field(place, key);
          visit(place.other_fields, member.value, is_certain);
          continue;
        }
        next = found->second;
      }
      visit(place.fields[next++].place, member.value, is_certain);
    }
    const bool has_a_field = next > 0;
    needs_guards |= place.may_be_blank && !has_a_field && object.size() > 0;
  }

  [[gnu::noinline]] static bool nearly_names_a_field(const Place& place, std::string_view key) {
    if (place.folded_keys.empty()) return false;
    const auto letters = folded(key);
    return !letters || place.folded_keys.contains(*letters);
  }

  [[gnu::always_inline]] void visit_items(const Place& place, json::Value array, bool is_certain) {
    const auto items = array.items();
    auto item = items.begin();
    for (const PlaceId id : place.first_items) {
      if (item == items.end()) return;
      visit(id, *item++, is_certain);
    }
    if (place.other_items == 0) return;
    const Place& of_the_rest = places_[place.other_items];
    for (; item != items.end(); ++item) visit(of_the_rest, *item, is_certain);
  }

  [[gnu::noinline]] void visit_union(const Place& place, json::Value value, bool is_certain) {
    std::size_t records = 0;
    std::size_t fitting = 0;
    PlaceId last_fitting = 0;
    for (const PlaceId member : place.members) {
      if (!places_[member].is_record || !value.is_object()) {
        visit(member, value, false);
        continue;
      }
      ++records;
      if (!may_fit(places_[member], value)) continue;
      ++fitting;
      last_fitting = member;
    }
    if (fitting == 1) {
      visit(last_fitting, value, is_certain && records == place.members.size());
    } else if (records > 0) {
      needs_guards = true;  // It may be ambiguous, or have faults that only a guard reports.
    }
  }

  static bool may_fit(const Place& record, json::Value object) {
    const auto is_met = [&](const Condition& condition) {
      const auto field = object.find(condition.key);
      if (!field) return !condition.is_required;
      const auto choices = condition.choices.items();
      return !condition.choices.is_array() ||
             std::find(choices.begin(), choices.end(), *field) != choices.end();
    };
    return std::all_of(record.conditions.begin(), record.conditions.end(), is_met);
  }

  const std::vector<Place>& places_;
  std::size_t steps_left_;
};

Screen::Screen(std::string_view description) : description_(json::Document::parse(description)) {
  const auto id_of = [](json::Value number) { return PlaceId(number.to_integer().value_or(0)); };
  const auto part = [](json::Value object, std::string_view key) {
    return object.find(key).value_or(json::Value());
  };
  root_ = id_of(part(description_.root(), "root"));
  for (const json::Value each : part(description_.root(), "places").items()) {
    Place& place = places_.emplace_back();
    for (const json::Value form : part(each, "guarded").items()) {
      place.guarded |= form_named(form.string());
    }
    place.is_decimal = part(each, "is_decimal").is_true();
    for (const json::Member field : part(each, "fields").members()) {
      place.field_indices.emplace(field.name(), place.fields.size());
      place.fields.push_back({field.name(), id_of(field.value)});
    }
    for (const json::Value key : part(each, "folded_keys").items()) {
      place.folded_keys.insert(key.string());
    }
    place.may_be_blank = part(each, "may_be_blank").is_true();
    place.other_fields = id_of(part(each, "other_fields"));
    for (const json::Value item : part(each, "first_items").items()) {
      place.first_items.push_back(id_of(item));
    }
    place.other_items = id_of(part(each, "other_items"));
    place.is_record = part(each, "is_record").is_true();
    for (const json::Member condition : part(each, "conditions").members()) {
      place.conditions.push_back({condition.name(), part(condition.value, "is_required").is_true(),
                                  part(condition.value, "choices")});
    }
    for (const json::Value member : part(each, "members").items()) {
      place.members.push_back(id_of(member));
    }
    place.notable = place.guarded | bit(Form::array) | bit(Form::object);
    if (place.is_decimal) place.notable |= changed_by_a_float;
    if (!place.members.empty()) place.notable = ~0U;
  }
}

Screen::Result Screen::look_at(json::Value value, std::string_view text) const {
  const Walk walk(*this, value);
  if (walk.decimals.empty()) return {walk.needs_guards, std::nullopt};

  // The spans of `value` are those of the response, which may differ from `text`.
  json::Document document;
  if (document.read(text)) return {true, std::nullopt};
  const Walk in_text(*this, document.root());
  std::string quoted;
  std::size_t copied = 0;
  for (const Span span : in_text.decimals) {
    quoted.append(text.substr(copied, span.begin - copied)).push_back('"');
    quoted.append(text.substr(span.begin, span.end - span.begin)).push_back('"');
    copied = span.end;
  }
  quoted.append(text.substr(copied));
  return {walk.needs_guards, std::move(quoted)};
}

}  // namespace holdform::python
