#include "compile/constraint_printer.hpp"

#include <algorithm>

#include "compile/rule_words.hpp"
#include "compile/shape_words.hpp"

namespace holdform::compile {

void ConstraintPrinter::describe(const Shape& shape, std::string& sentences,
                                 const std::string& words) {
  append_sentence(sentences, words);
  changes_.add(shape, "described", "in the description: " + words);
}

void ConstraintPrinter::enumeration(const Shape& shape, std::string& sentences) {
  if (!shape.choices || shape.types == schema::types::null) return;
  const std::string_view type = type_name(shape.types);
  const std::size_t count = shape.choices->values().size();
  const std::string values = listed(shape.choices->values());
  const bool was_const =
      count == 1 && std::ranges::any_of(shape.nodes, [](const schema::Node* node) {
        return !node->enumerations.empty() && node->enumerations.front().origin.keyword == "const";
      });
  if (was_const && job_.keyword_support.carries(type, "const", values) == Carried::by_keyword) {
    out_.key("const").raw(values);
    return;
  }
  const Carried carried = count > job_.allowance.enum_values
                              ? Carried::by_words
                              : job_.keyword_support.carries(type, "enum", "[" + values + "]");
  if (carried != Carried::by_keyword) {
    describe(shape, sentences, (count == 1 ? "Must be " : "Must be one of ") + values + ".");
  }
  if (carried == Carried::by_words) return;
  out_.key("enum").raw("[" + values + "]");
  largest_enum_ = std::max(largest_enum_, count);
  if (was_const) changes_.add(shape, "const", "const is written as an enum of one value");
}

Carried ConstraintPrinter::carry(const Shape& shape, const Constraint::Form& form,
                                 std::vector<std::string_view>& sent) {
  if (std::ranges::find(sent, form.keyword) != sent.end()) return Carried::by_words;
  const Carried carried =
      job_.keyword_support.carries(type_name(shape.types), form.keyword, form.value);
  if (carried == Carried::by_words) return carried;
  if (form.keyword == "maxItems") {
    const std::size_t items = std::stoull(form.value);
    if (items > job_.dialect.rules.max_items_total - items_sent_) return Carried::by_words;
    items_sent_ += items;
  }
  sent.push_back(form.keyword);
  out_.key(form.keyword).raw(form.value);
  return carried;
}

void ConstraintPrinter::constraints(const Shape& shape, std::string& sentences) {
  const bool takes_keywords = shape.kind == Kind::scalar || shape.kind == Kind::list;
  std::vector<std::string_view> sent;
  for (const Constraint& constraint : constraints_of(shape)) {
    const bool may_send = takes_keywords && (job_.enforce_limits || !constraint.is_limit);
    bool is_said = false;
    for (std::size_t form = 0; may_send && form < constraint.forms.size(); ++form) {
      const Carried carried = carry(shape, constraint.forms[form], sent);
      is_said = form == 0 && carried == Carried::by_keyword;
      if (carried != Carried::by_words) break;
    }
    if (!is_said) describe(shape, sentences, constraint.words);
  }
}

}  // namespace holdform::compile
