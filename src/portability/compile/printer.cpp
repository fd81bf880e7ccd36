#include "compile/printer.hpp"

#include <algorithm>

#include "compile/changes.hpp"
#include "compile/constraint_printer.hpp"
#include "compile/definitions.hpp"
#include "compile/guidance.hpp"
#include "compile/rule_words.hpp"
#include "compile/shape_words.hpp"
#include "json/writer.hpp"

namespace holdform::compile {
namespace {

/// What the shapes around a subschema have to say in it.
struct Said {
  Notes notes;
  std::string sentences;
  bool nullable = false;
};

class Printer {
 public:
  explicit Printer(const PrintJob& job)
      : job_(job),
        plan_(job.adapted),
        rules_(job.dialect.rules),
        changes_(job.source),
        definitions_(plan_, job.allowance.references) {}

  std::optional<Printed> run() {
    out_.begin_object();
    keywords(plan_.root, {});
    if (!definitions_.named().empty()) {
      out_.key("$defs").begin_object();
      // Printing one definition may name more.
      for (std::size_t next = 0; next < definitions_.named().size(); ++next) {
        const ShapeId id = definitions_.named()[next];
        out_.key(definitions_.name_of(id)).begin_object();
        keywords(id, {});
        out_.end_object();
      }
      out_.end_object();
    }
    out_.end_object();
    if (is_full()) return std::nullopt;
    return Printed{std::move(text_), changes_.take(), values_.largest_enum()};
  }

 private:
  [[nodiscard]] bool is_full() const { return text_.size() > most_printed_bytes; }

  void subschema(ShapeId id, Said said) {
    out_.begin_object();
    if (!is_full()) definitions_.includes(id) ? reference(id, said) : keywords(id, std::move(said));
    out_.end_object();
  }

  void reference(ShapeId id, const Said& said) {
    const bool is_bare = !said.notes.description.is_string() && said.sentences.empty();
    const bool allows_siblings = rules_.other_ref_siblings != dialect::Support::rejected;
    const bool wraps = !is_bare && !allows_siblings;
    if (wraps) out_.key("anyOf").begin_array().begin_object();
    out_.key("$ref").string("#/$defs/" + definitions_.name_of(id));
    if (wraps) out_.end_object().end_array();
    if (!is_bare) annotations(said);
  }

  void annotations(const Said& said) {
    if (said.notes.title.is_string() && takes(job_.dialect, "title"))
      out_.key("title").value(said.notes.title);
    std::string description(said.notes.description.string());
    append_sentence(description, said.sentences);
    if (!description.empty() && takes(job_.dialect, "description")) {
      out_.key("description").string(description);
    }
  }

  void keywords(ShapeId id, Said said) {
    const Shape& shape = plan_[id];
    changes_.add_rewrites(shape);
    said.notes.fill(shape.notes);
    append_sentence(said.sentences, guidance_for(shape, job_.neutral));
    if (shape.kind == Kind::choice) return choice(shape, std::move(said));
    if (may_be_list(id)) return tuple_or_list(shape, std::move(said));
    if (shape.kind != Kind::any) type(type_name(shape.written_types()), said.nullable);
    if (shape.kind == Kind::scalar) values_.enumeration(shape, said.sentences);
    values_.constraints(shape, said.sentences);
    preset(shape, said);
    annotations(said);
    contents(shape);
  }

  /// Such a list is judged as it stands, so its items must need no restoring.
  [[nodiscard]] bool may_be_list(ShapeId id) const {
    const Shape& shape = plan_[id];
    if (!job_.tuples_may_be_lists || shape.kind != Kind::tuple) return false;
    const bool has_any_length = shape.fields.back().role == Role::rest &&
                                std::ranges::count(shape.fields, true, &Field::required) == 1;
    const auto is_plain = [&](const Field& field) { return plan_[field.shape].plain; };
    return !has_any_length && !(id == plan_.root && rules_.root_object) &&
           std::ranges::all_of(shape.fields, is_plain);
  }

  /// The object alone would make a model drop an item, or invent one.
  void tuple_or_list(const Shape& shape, Said said) {
    values_.constraints(shape, said.sentences);
    append_sentence(said.sentences, "If you have more or fewer items, write a plain list of them.");
    preset(shape, said);
    annotations(said);
    if (said.nullable) out_.key("nullable").boolean(true);
    out_.key("anyOf").begin_array().begin_object().key("type").string("object");
    members(shape);
    out_.end_object().begin_object().key("type").string("array").key("items").begin_object();
    out_.key("anyOf").begin_array();
    for (const Field& field : shape.fields) subschema(field.shape, {});
    out_.end_array().end_object().end_object().end_array();
  }

  void type(std::string_view name, bool nullable) {
    out_.key("type");
    if (!nullable || rules_.open_api) {
      out_.string(name);
      if (nullable) out_.key("nullable").boolean(true);
    } else {
      out_.begin_array().string(name).string("null").end_array();
    }
  }

  [[nodiscard]] bool takes_null_in_type(ShapeId id) const {
    const Shape& shape = plan_[id];
    if (rules_.open_api) return !definitions_.includes(id);
    return rules_.type_arrays &&
           (shape.kind == Kind::text || (shape.kind == Kind::scalar && !shape.choices)) &&
           !definitions_.includes(id);
  }

  void choice(const Shape& shape, Said said) {
    values_.constraints(shape, said.sentences);
    std::vector<ShapeId> values = shape.parts;
    const bool nullable = std::erase_if(values, [&](ShapeId id) {
                            return plan_[id].written_types() == schema::types::null;
                          }) > 0;
    if (nullable && values.size() == 1 && takes_null_in_type(values[0])) {
      said.nullable = true;
      return keywords(values[0], std::move(said));
    }
    if (std::ranges::any_of(
            shape.own, [](const schema::Node* node) { return node->type_keyword.is_array(); })) {
      changes_.add(shape, "union", "the list of types is written as anyOf");
    }
    preset(shape, said);
    annotations(said);
    if (nullable && rules_.open_api) out_.key("nullable").boolean(true);
    out_.key("anyOf").begin_array();
    for (const ShapeId part : rules_.open_api ? values : shape.parts) subschema(part, {});
    out_.end_array();
  }

  void preset(const Shape& shape, const Said& said) {
    if (!said.notes.preset) return;
    if (shape.plain && takes(job_.dialect, "default")) {
      out_.key("default").value(*said.notes.preset);
    } else {
      changes_.add(shape, "dropped", "not sent: \"default\"");
    }
  }

  void contents(const Shape& shape) {
    switch (shape.kind) {
      case Kind::object:
      case Kind::tuple: return members(shape);
      case Kind::map: return entries(shape.key, shape.inner);
      case Kind::box: return fixed_members({{shape.name, shape.inner}});
      case Kind::list:
      case Kind::maybe: return items(shape.parts, shape.inner);
      default: return;
    }
  }

  void items(const std::vector<ShapeId>& prefix, ShapeId rest) {
    if (!prefix.empty()) {
      out_.key("prefixItems").begin_array();
      for (const ShapeId part : prefix) subschema(part, {});
      out_.end_array();
    }
    if (rest == none) return;
    out_.key("items");
    subschema(rest, {});
  }

  void entries(ShapeId key, ShapeId value) {
    out_.key("items").begin_object().key("type").string("object");
    fixed_members({{entry_key, key}, {entry_value, value}});
    out_.end_object();
  }

  void fixed_members(const std::vector<std::pair<std::string_view, ShapeId>>& all) {
    out_.key("properties").begin_object();
    for (const auto& [name, id] : all) {
      out_.key(name);
      subschema(id, {});
    }
    out_.end_object().key("required").begin_array();
    for (const auto& member : all) out_.string(member.first);
    out_.end_array();
    close_object();
  }

  void close_object() {
    if (takes(job_.dialect, "additionalProperties"))
      out_.key("additionalProperties").boolean(false);
  }

  void property(const Shape& owner, const Field& field) {
    const Said said{field.notes, guidance_for(owner, field, plan_)};
    out_.key(field.written);
    if (field.role != Role::rest) return subschema(field.shape, said);
    out_.begin_object().key("type").string("array");
    annotations(said);
    owner.kind == Kind::tuple ? items({}, field.shape) : entries(owner.key, field.shape);
    out_.end_object();
  }

  void members(const Shape& shape) {
    if (!shape.fields.empty() || (!shape.open && shape.inner == none)) {
      out_.key("properties").begin_object();
      for (const Field& field : shape.fields) property(shape, field);
      out_.end_object().key("required").begin_array();
      for (const Field& field : shape.fields) {
        if (!field.omissible) out_.string(field.written);
      }
      out_.end_array();
    }
    if (shape.inner == none) return shape.open ? void() : close_object();
    out_.key("additionalProperties");
    subschema(shape.inner, {});
  }

  const PrintJob& job_;
  const Plan& plan_;
  const dialect::Rules& rules_;
  ChangeList changes_;
  Definitions definitions_;
  std::string text_;
  json::Writer out_{text_};
  ConstraintPrinter values_{job_, out_, changes_};
};

}  // namespace

std::optional<Printed> print_schema(const PrintJob& job) {
  return Printer(job).run();
}

}  // namespace holdform::compile
