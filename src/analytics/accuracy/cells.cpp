#include "accuracy/cells.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "diagnose/applied_schemas.hpp"
#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::accuracy {
namespace {

namespace types = schema::types;
using diagnosis::SchemaNodes;

/// The digits of `whole` if any `marks` in it part it in thousands, as "1,250" or "12,34,567".
std::optional<std::string> without_groups(std::string_view whole, char mark) {
  const std::size_t last = whole.rfind(mark);
  if (last != whole.npos && whole.size() - last != 4) return std::nullopt;
  std::string digits(whole);
  std::erase(digits, mark);
  return digits;
}

/// As spreadsheets write numbers in any country. Nothing for "1,250", which may be either of two.
std::optional<std::string> number_in(std::string_view written) {
  json::Document parsed;
  const auto is_number = [&](std::string_view text) {
    return !parsed.read(text) && parsed.root().is_number();
  };
  if (is_number(written)) return std::string(written);
  std::optional<std::string> found;
  for (const auto& [point, group] : {std::pair('.', ','), std::pair(',', '.')}) {
    const std::size_t at = std::min(written.find(point), written.size());
    std::optional<std::string> number = without_groups(written.substr(0, at), group);
    if (number && at < written.size()) number->append(".").append(written.substr(at + 1));
    if (!number || !is_number(*number)) continue;
    if (found) return std::nullopt;
    found = std::move(number);
  }
  return found;
}

/// What `cell` says as one of the types `allowed` other than string, as JSON text.
std::optional<std::string> read_cell(std::string_view cell, schema::Types allowed) {
  const std::string word = text::lowered(cell);
  if ((allowed & types::number) != 0) {
    if (auto number = number_in(cell)) return number;
  }
  const bool takes_text = (allowed & types::string) != 0;
  if ((allowed & types::boolean) != 0) {
    if (word == "true" || word == "false") return word;
    if (!takes_text && text::is_one_of(word, {"yes", "y", "1", "1.0"})) return "true";
    if (!takes_text && text::is_one_of(word, {"no", "n", "0", "0.0"})) return "false";
  }
  if (!takes_text && text::is_one_of(word, {"", "null", "none", "nan", "na", "n/a", "#n/a"})) {
    return "null";
  }
  json::Document parsed;
  if (parsed.read(cell) || !parsed.root().is_container()) return std::nullopt;
  if (takes_text && (allowed & schema::type_of(parsed.root())) == 0) return std::nullopt;
  return std::string(cell);
}

/// Outside a table, a string is read again only where the schema allows none.
std::string typed_cell(json::Value cell, schema::Types allowed, bool is_table,
                       const std::string& what) {
  const bool takes_text = (allowed & types::string) != 0;
  if (cell.is_number() && takes_text && (allowed & types::number) == 0) {
    return json::quoted(cell.digits());
  }
  if (!cell.is_string() || (takes_text && !is_table)) return json::to_string(cell);
  const std::string_view written = text::trimmed(cell.string());
  if (written.empty()) return "null";
  if (auto value = read_cell(written, allowed)) return std::move(*value);
  if (takes_text) return json::to_string(cell);
  throw BadAnswer(what + " must hold " +
                  ((allowed & types::number) != 0    ? "a plain number, such as 1250.5"
                   : (allowed & types::boolean) != 0 ? "true or false"
                                                     : R"(JSON, such as ["a"] or {"a": 1})"));
}

struct Column {
  json::Member cell;
  /// What is left of its name.
  std::string_view rest;
};

class RowShaper {
 public:
  RowShaper(const schema::Program& program, json::Value row, bool is_table)
      : applied_(program, row), row_(row), is_table_(is_table) {}

  /// Nothing if no column is a field.
  std::optional<std::string> object_of(SchemaNodes nodes, const std::vector<Column>& columns) {
    std::vector<std::string_view> names;
    applied_.add_in_place(nodes, row_, [&](const schema::Node& node, std::size_t /*distance*/) {
      for (const json::Member field :
           node.source.find("properties").value_or(json::Value()).members()) {
        if (std::ranges::count(names, field.name()) == 0) names.push_back(field.name());
      }
    });
    // A schema without named fields is that of a map.
    if (names.empty()) {
      for (const Column& column : columns) names.push_back(column.rest);
    }
    std::string text;
    json::Writer out(text);
    out.begin_object();
    for (const std::string_view name : names) {
      if (const auto value = field_of(applied_.of_member(nodes, name), name, names, columns)) {
        out.key(name).raw(*value);
      }
    }
    out.end_object();
    return text == "{}" ? std::nullopt : std::optional(text);
  }

 private:
  std::optional<std::string> field_of(const SchemaNodes& nodes, std::string_view name,
                                      const std::vector<std::string_view>& names,
                                      const std::vector<Column>& columns) {
    schema::Types allowed = types::all;
    for (const schema::Node* node : nodes) allowed &= node->types;
    const auto stands_for_it = [&](std::string_view title) {
      return title == name ||
             (json::same_name(title, name) && std::ranges::count(names, title) == 0);
    };
    std::vector<Column> nested;
    for (const auto& [cell, rest] : columns) {
      if (stands_for_it(rest)) {
        return typed_cell(cell.value, allowed, is_table_,
                          "the column " + json::quoted(cell.name()));
      }
      const std::size_t end = rest.find_first_of("./");
      if (end != rest.npos && stands_for_it(rest.substr(0, end))) {
        nested.push_back({cell, rest.substr(end + 1)});
      }
    }
    if (nested.empty()) return std::nullopt;
    if ((allowed & types::object) == 0) {
      throw BadAnswer("the column " + json::quoted(nested[0].cell.name()) +
                      " names a part of what is no object; put a list in one cell, as JSON");
    }
    return object_of(nodes, nested);
  }

  diagnosis::AppliedSchemas applied_;
  json::Value row_;
  bool is_table_;
};

}  // namespace

json::Value answer_in_cell(json::Value cell, const Schema& schema, json::Document& buffer) {
  if (cell.is_container() || cell.is_null()) return cell;
  const schema::Types allowed = schema.program().root().types;
  // A schema that names fields but no type allows a string only by oversight.
  const bool wants_object = schema.program().declares_fields_at_root() && allowed == types::all;
  buffer = json::Document::parse(
      typed_cell(cell, wants_object ? types::object : allowed, false, "the right answer"));
  return buffer.root();
}

std::string answer_in_columns(json::Value row, bool is_table, const Schema& schema) {
  std::vector<Column> columns;
  for (const json::Member cell : row.members()) {
    const std::string_view title = text::trimmed(cell.name());
    if (title.empty() || json::same_name(title, "id")) continue;
    columns.push_back({cell, title.substr(title.starts_with('/') ? 1 : 0)});
  }
  const schema::Program& program = schema.program();
  auto answer = RowShaper(program, row, is_table).object_of({&program.root()}, columns);
  if (!answer) throw BadAnswer("there is no \"expected\", and no column is a field of the schema");
  return std::move(*answer);
}

}  // namespace holdform::accuracy
