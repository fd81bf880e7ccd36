#include "files/standard_form.hpp"

#include <algorithm>
#include <string>

#include "files/role.hpp"
#include "json/builder.hpp"
#include "schema/keywords.hpp"

namespace holdform::files {

namespace {

json::Value member_of(json::Value object, std::string_view key) {
  return object.find(key).value_or(json::Value());
}

bool has_item(json::Value list, auto matches) {
  return std::any_of(list.items().begin(), list.items().end(), matches);
}

bool spells_a_count(std::string_view word) {
  return !word.empty() && std::all_of(word.begin(), word.end(), text::is_digit) &&
         (word[0] != '0' || word == "0");
}

bool is_count_in_quotes(std::string_view keyword, std::string_view value) {
  const schema::Keyword* const known = schema::find_keyword(keyword);
  return known != nullptr && known->keyword_type == schema::KeywordType::count &&
         spells_a_count(value);
}

/// "minItems" for "min_items"; `name` itself if that gives no keyword.
std::string standard_keyword(std::string_view name) {
  const std::size_t gap = name.find('_');
  if (gap == std::string_view::npos || gap + 1 == name.size()) return std::string(name);
  const char letter = name[gap + 1];
  if (letter < 'a' || letter > 'z') return std::string(name);
  std::string joined(name.substr(0, gap));
  joined.append(1, char(letter - 'a' + 'A')).append(name.substr(gap + 2));
  return schema::find_keyword(joined) != nullptr ? joined : std::string(name);
}

class Standardiser {
 public:
  explicit Standardiser(json::Document& document) : out_(document) {}

  void write(json::Value value, Role role) {
    if (!value.is_container() || role == Role::data) return out_.copy(value);
    if (value.is_object() && role == Role::keywords) return write_schema(value);
    if (value.is_array()) {
      out_.begin_array(value.span().begin);
    } else {
      out_.begin_object(value.span().begin);
    }
    for (const json::Value item : value.items()) write(item, role);
    for (const json::Member member : value.members()) {
      out_.copy(member.key);
      write(member.value, Role::keywords);
    }
    out_.end(value.span().end);
  }

 private:
  void write_schema(json::Value schema) {
    const Span span = schema.span();
    const bool is_nullable =
        member_of(schema, "nullable").is_true() || member_of(schema, "x-nullable").is_true();
    const auto members = schema.members();
    const bool needs_union =
        is_nullable && std::any_of(members.begin(), members.end(), [](json::Member member) {
          return !member.value.is_null() &&
                 text::is_one_of(standard_keyword(member.name()),
                                 {"$ref", "allOf", "anyOf", "oneOf", "not", "const"});
        });
    out_.begin_object(span.begin);
    if (needs_union) {
      out_.key("anyOf", span);
      out_.begin_array(span.begin);
      out_.begin_object(span.begin);
    }
    for (const json::Member member : members) {
      write_keyword(schema, member, is_nullable && !needs_union);
    }
    if (needs_union) {
      out_.end(span.end);
      out_.begin_object(span.begin);
      out_.key("type", span);
      out_.string("null", span);
      out_.end(span.end);
      out_.end(span.end);
    }
    out_.end(span.end);
  }

  void write_keyword(json::Value schema, json::Member member, bool allows_null) {
    // Beside a type in lower case, a key such as "max_length" is the author's own.
    const std::string_view type = member_of(schema, "type").string();
    const bool is_standard = !type.empty() && type[0] >= 'a';
    const std::string name =
        is_standard ? std::string(member.name()) : standard_keyword(member.name());
    const json::Value value = member.value;
    if (is_left_out(schema, name, value)) return;
    out_.key(name, member.key.span());
    if (name == "type" && (value.is_string() || value.is_array())) {
      write_type(value, allows_null);
    } else if (name == "enum" && value.is_array()) {
      write_choices(value, type == "INTEGER", allows_null);
    } else if (const auto bound = excluded_bound(schema, name); bound && value.is_true()) {
      out_.copy(*bound);
    } else if (is_count_in_quotes(name, value.string())) {
      out_.number(value.string(), value.span());
    } else {
      write(value, role_under(Role::keywords, name));
    }
  }

  static std::optional<json::Value> excluded_bound(json::Value schema, std::string_view name) {
    if (name == "exclusiveMinimum") return schema.find("minimum");
    return name == "exclusiveMaximum" ? schema.find("maximum") : std::nullopt;
  }

  static bool is_left_out(json::Value schema, std::string_view name, json::Value value) {
    if (value.is_null()) return !text::is_one_of(name, {"const", "default", "$ref"});
    if (name == "nullable" || name == "x-nullable") return value.is_boolean();
    if (name == "type") return value.string() == "TYPE_UNSPECIFIED";
    if (name == "minimum") return member_of(schema, "exclusiveMinimum").is_true();
    if (name == "maximum") return member_of(schema, "exclusiveMaximum").is_true();
    return text::is_one_of(name, {"exclusiveMinimum", "exclusiveMaximum"}) && value.is_boolean() &&
           !value.is_true();
  }

  void write_type(json::Value type, bool allows_null) {
    const auto write_name = [&](json::Value name) {
      const std::string lower = text::lowered(name.string());
      if (schema::find_type(lower) == 0) return out_.copy(name);
      out_.string(lower, name.span());
    };
    const auto is_null = [](json::Value name) { return text::lowered(name.string()) == "null"; };
    const bool adds_null = allows_null && !is_null(type) && !has_item(type, is_null);
    if (type.is_string() && !adds_null) return write_name(type);
    out_.begin_array(type.span().begin);
    if (type.is_string()) write_name(type);
    for (const json::Value name : type.items()) write_name(name);
    if (adds_null) out_.string("null", type.span());
    out_.end(type.span().end);
  }

  /// Gemini takes only strings as choices, even for integers.
  void write_choices(json::Value choices, bool are_integers, bool allows_null) {
    out_.begin_array(choices.span().begin);
    for (const json::Value choice : choices.items()) {
      if (are_integers && spells_a_count(choice.string())) {
        out_.number(choice.string(), choice.span());
      } else {
        out_.copy(choice);
      }
    }
    if (allows_null && !has_item(choices, [](json::Value choice) { return choice.is_null(); })) {
      out_.null(choices.span());
    }
    out_.end(choices.span().end);
  }

  json::Builder out_;
};

}  // namespace

bool is_open_api(json::Value document) {
  return document.find("openapi") || document.find("swagger");
}

json::Document in_standard_form(json::Value root) {
  json::Document standard;
  Standardiser(standard).write(root, Role::keywords);
  return standard;
}

}  // namespace holdform::files
