// Reads a table. Whatever it does not understand is refused, since a rule that is silently
// dropped would make lint accept what the provider rejects.

#include <algorithm>
#include <array>
#include <variant>

#include "dialect/dialect.hpp"
#include "format/format.hpp"
#include "holdform/schema.hpp"
#include "regex/pattern.hpp"
#include "schema/keywords.hpp"
#include "schema/sources.hpp"
#include "text/wording.hpp"

namespace holdform::dialect {

namespace {

using schema::cite;

struct Field {
  std::string_view name;
  std::variant<bool Rules::*, std::size_t Rules::*, std::string Rules::*, Names Rules::*,
               Support Rules::*, Recursion Rules::*>
      member;
};

constexpr std::array fields{
    Field{"root_object", &Rules::root_object},
    Field{"root_forbids", &Rules::root_forbids},
    Field{"root_property_names", &Rules::root_property_names},
    Field{"open_api", &Rules::open_api},
    Field{"boolean_schemas", &Rules::boolean_schemas},
    Field{"typed_by", &Rules::typed_by},
    Field{"type_arrays", &Rules::type_arrays},
    Field{"type_array_forbids", &Rules::type_array_forbids},
    Field{"keywords_match_type", &Rules::keywords_match_type},
    Field{"value_types", &Rules::value_types},
    Field{"other_values", &Rules::other_values},
    Field{"closed_objects", &Rules::closed_objects},
    Field{"closes_objects", &Rules::closes_objects},
    Field{"all_required", &Rules::all_required},
    Field{"undeclared_required", &Rules::undeclared_required},
    Field{"empty_objects", &Rules::empty_objects},
    Field{"arrays_need_items", &Rules::arrays_need_items},
    Field{"tuple_items", &Rules::tuple_items},
    Field{"fixed_tuples", &Rules::fixed_tuples},
    Field{"items_hide_prefix", &Rules::items_hide_prefix},
    Field{"integer_bounds_only", &Rules::integer_bounds_only},
    Field{"boolean_bounds", &Rules::boolean_bounds},
    Field{"formats", &Rules::formats},
    Field{"other_formats", &Rules::other_formats},
    Field{"risky_formats", &Rules::risky_formats},
    Field{"pattern_forbids", &Rules::pattern_forbids},
    Field{"anchored_patterns", &Rules::anchored_patterns},
    Field{"any_of_forbids", &Rules::any_of_forbids},
    Field{"unions_hide_siblings", &Rules::unions_hide_siblings},
    Field{"all_of_merges", &Rules::all_of_merges},
    Field{"all_of_member_forbids", &Rules::all_of_member_forbids},
    Field{"refs_to_definitions_only", &Rules::refs_to_definitions_only},
    Field{"refs_to_root", &Rules::refs_to_root},
    Field{"external_refs", &Rules::external_refs},
    Field{"ref_siblings", &Rules::ref_siblings},
    Field{"other_ref_siblings", &Rules::other_ref_siblings},
    Field{"recursion", &Rules::recursion},
    Field{"max_min_items", &Rules::max_min_items},
    Field{"max_length_bound", &Rules::max_length_bound},
    Field{"max_pattern_repeat", &Rules::max_pattern_repeat},
    Field{"max_long_enum_characters", &Rules::max_long_enum_characters},
    Field{"long_enum_values", &Rules::long_enum_values},
    Field{"max_optional_per_object", &Rules::max_optional_per_object},
    Field{"max_unions_per_object", &Rules::max_unions_per_object},
    Field{"max_depth", &Rules::max_depth},
    Field{"max_properties", &Rules::max_properties},
    Field{"max_optional", &Rules::max_optional},
    Field{"max_unions", &Rules::max_unions},
    Field{"max_enum_values", &Rules::max_enum_values},
    Field{"max_characters", &Rules::max_characters},
    Field{"max_items_total", &Rules::max_items_total},
    Field{"risky_bytes", &Rules::risky_bytes},
};

/// Keywords of no draft that some provider, or holdform, gives a meaning.
bool is_extension(std::string_view keyword) {
  return keyword.starts_with("x-") ||
         contains({"*", "nullable", "example", "discriminator", "propertyOrdering"}, keyword);
}

class TableReader {
 public:
  TableReader(std::string_view text, const std::string& file) : root_(sources_.read(file, text)) {}

  Dialect read() {
    allow_only(root_, {"name", "title", "date", "extends", "sources", "keywords", "rules"});
    Dialect dialect = base();
    dialect.name = text(need(root_, "name"));
    if (const auto title = root_.find("title")) dialect.title = text(*title);
    dialect.date = date(need(root_, "date"));
    for (const json::Member source : optional("sources", json::Type::object).members()) {
      expect(source.value, json::Type::string);
    }
    for (const json::Value group : optional("keywords", json::Type::array).items()) {
      read_keywords(group, dialect);
    }
    for (const json::Member rule : optional("rules", json::Type::object).members()) {
      read_rule(rule, dialect.rules);
    }
    if (!dialect.keywords.contains("*")) {
      sources_.refuse(root_, R"(list "*" under "keywords", for the keywords that are not named)");
    }
    return dialect;
  }

 private:
  [[nodiscard]] Dialect base() const {
    const auto extended = root_.find("extends");
    if (!extended) return {};
    Names known;
    for (const Dialect& dialect : built_in_dialects()) known.push_back(dialect.name);
    return built_in_dialects()[choice(*extended, known)];
  }

  void read_keywords(json::Value group, Dialect& dialect) {
    allow_only(group, {"support", "source", "note", "names"});
    check_source(group);
    KeywordEntry entry;
    assign(entry.support, need(group, "support"));
    if (const auto note = group.find("note")) entry.note = text(*note);
    for (const json::Value name : expect(need(group, "names"), json::Type::array).items()) {
      if (contains(listed_, text(name))) sources_.refuse(name, cite(name) + " is listed twice");
      listed_.push_back(keyword(name));
      dialect.keywords[listed_.back()] = entry;
    }
  }

  void read_rule(json::Member rule, Rules& rules) const {
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const Field& one) { return one.name == rule.name(); });
    if (field == fields.end()) sources_.refuse(rule.key, "there is no rule " + cite(rule.name()));
    allow_only(rule.value, {"value", "source"});
    check_source(rule.value);
    const json::Value value = need(rule.value, "value");
    std::visit([&](auto member) { assign(rules.*member, value); }, field->member);
    for (const json::Value item : value.items()) check_name(rule.name(), item);
  }

  void check_name(std::string_view rule, json::Value item) const {
    if (rule == "pattern_forbids") {
      choice(item, {"lookaround", "backreference", "word_boundary", "unicode_property"});
    } else if (rule == "value_types") {
      choice(item, {"string", "number", "boolean", "null", "array", "object"});
    } else if (rule != "formats") {
      keyword(item);
    }
  }

  void check_source(json::Value entry) const {
    const auto source = entry.find("source");
    if (source && !optional("sources", json::Type::object).find(text(*source))) {
      sources_.refuse(*source, cite(*source) + R"( is not under "sources")");
    }
  }

  void assign(bool& flag, json::Value value) const {
    flag = expect(value, json::Type::boolean).is_true();
  }
  void assign(std::size_t& limit, json::Value value) const {
    const std::int64_t number = value.to_integer().value_or(-1);
    if (number < 0 && !value.is_null()) {
      sources_.refuse(value, "expected a count, or null for no limit, not " + cite(value));
    }
    limit = value.is_null() ? unlimited : static_cast<std::size_t>(number);
  }
  void assign(std::string& pattern, json::Value value) const {
    try {
      pattern = regex::Pattern(text(value)).source();
    } catch (const regex::PatternError& error) {
      sources_.refuse(value, error.what());
    }
  }
  void assign(Names& names, json::Value value) const {
    names.clear();
    for (const json::Value item : expect(value, json::Type::array).items()) {
      names.push_back(text(item));
    }
  }
  void assign(Support& support, json::Value value) const {
    support = static_cast<Support>(choice(value, {"enforced", "unenforced", "rejected"}));
  }
  void assign(Recursion& recursion, json::Value value) const {
    recursion = static_cast<Recursion>(choice(value, {"any", "finite", "none"}));
  }

  // NOLINTBEGIN(modernize-use-nodiscard): these also serve as checks alone.
  json::Value expect(json::Value value, json::Type type) const {
    if (value.type() == type) return value;
    sources_.refuse(value, "expected a JSON " + std::string(name(type)) + ", not " + cite(value));
  }
  std::size_t choice(json::Value value, const Names& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), value.string());
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    std::string list;
    for (const std::string& one : choices) text::append_listed(list, one);
    sources_.refuse(value, cite(value) + " is not one of " + list);
  }
  std::string keyword(json::Value value) const {
    if (schema::find_keyword(value.string()) == nullptr && !is_extension(value.string())) {
      sources_.refuse(value, cite(value) + " is not a JSON Schema keyword");
    }
    return text(value);
  }
  // NOLINTEND(modernize-use-nodiscard)

  [[nodiscard]] std::string text(json::Value value) const {
    return std::string(expect(value, json::Type::string).string());
  }
  [[nodiscard]] std::string date(json::Value value) const {
    if (!format::find("date")->accepts(value.string())) {
      sources_.refuse(value, "expected a date as YYYY-MM-DD, not " + cite(value));
    }
    return text(value);
  }
  [[nodiscard]] json::Value need(json::Value object, std::string_view key) const {
    if (const auto value = object.find(key)) return *value;
    sources_.refuse(object, cite(key) + " is missing");
  }
  [[nodiscard]] json::Value optional(std::string_view key, json::Type type) const {
    const auto value = root_.find(key);
    return value ? expect(*value, type) : json::Value();
  }
  void allow_only(json::Value object, const Names& keys) const {
    if (!object.is_object()) {
      sources_.refuse(object, "expected an object with " + cite(keys[0]) + ", not " + cite(object));
    }
    for (const json::Member member : object.members()) choice(member.key, keys);
  }

  std::deque<json::Document> documents_;
  schema::Sources sources_{documents_};
  json::Value root_;
  Names listed_;
};

}  // namespace

Dialect parse_dialect(std::string_view text, const std::string& file) {
  try {
    return TableReader(text, file).read();
  } catch (const SchemaError& error) {
    throw DialectError(error.what());
  }
}

}  // namespace holdform::dialect
