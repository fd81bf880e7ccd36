#include "compile/limits_to_words.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "compile/adapt.hpp"
#include "compile/constraints.hpp"
#include "compile/rule_words.hpp"
#include "compile/shape_words.hpp"
#include "dialect/outline.hpp"
#include "json/builder.hpp"
#include "json/pointer.hpp"
#include "schema/keywords.hpp"

namespace holdform::compile {
namespace {

using dialect::Site;

bool is_false_schema(json::Value value) {
  return value.is_boolean() && !value.is_true();
}

/// The keyword that lists the items of a tuple, and the one for the items after them.
struct TupleKeywords {
  std::string_view places;
  std::string_view rest;
};

std::optional<TupleKeywords> tuple_keywords(const Site& site) {
  if (site["prefixItems"].size() > 0) return TupleKeywords{"prefixItems", "items"};
  if (site["items"].is_array() && site["items"].size() > 0)
    return TupleKeywords{"items", "additionalItems"};
  return std::nullopt;
}

/// Whether a key has to match a pattern in order to have the value that the pattern gives it.
bool has_patterned_keys(const Site& site) {
  return site["patternProperties"].size() > 0 && site.has("additionalProperties") &&
         !site["additionalProperties"].is_true();
}

bool has_own_limit(const Site& site) {
  const auto tuple = tuple_keywords(site);
  return (tuple && is_false_schema(site[tuple->rest])) || has_patterned_keys(site) ||
         std::ranges::any_of(site.entries, [](const dialect::Entry& entry) {
           return schema::is_limit_keyword(entry.keyword);
         });
}

std::string limits_in_words(const schema::Node& node) {
  std::string words;
  Shape shape{.kind = Kind::list, .nodes = {&node}, .open = true};
  if (node.arrays && node.arrays->rest.node != nullptr && node.arrays->rest.node->is_false()) {
    shape.parts.resize(node.arrays->prefix.size());
    shape.open = false;
  }
  for (const schema::Types types : {schema::types::string, schema::types::number,
                                    schema::types::array, schema::types::object}) {
    shape.types = types;
    for (const Constraint& constraint : constraints_of(shape)) {
      if (constraint.is_limit) append_sentence(words, constraint.words);
    }
  }
  return words;
}

class LimitRemover {
 public:
  LimitRemover(json::Value root, const schema::Program& program, const dialect::Dialect& dialect,
               json::Builder& out, std::vector<Change>& changes)
      : dialect_(dialect),
        sites_(dialect::outline(root, dialect.rules.open_api)),
        source_(program.source()),
        out_(out),
        changes_(changes) {
    for (const schema::Node& node : program.nodes()) nodes_.emplace(node.source.node(), &node);
    for (std::size_t index = 0; index < sites_.size(); ++index)
      places_.emplace(sites_[index].value.node(), index);
    mark_holders_of_targets();
    mark_sites_with_limits();
  }

  void copy(json::Value value) {
    if (!value.is_container()) return out_.copy(value);
    const auto place = places_.find(value.node());
    if (place != places_.end() && value.is_object()) return copy_subschema(sites_[place->second]);
    value.is_object() ? out_.begin_object() : out_.begin_array();
    for (const json::Value item : value.items()) copy(item);
    for (const json::Member member : value.members()) {
      out_.copy(member.key);
      copy(member.value);
    }
    out_.end();
  }

 private:
  /// What becomes of one subschema's keywords.
  struct Edit {
    std::vector<std::string_view> dropped;
    bool loosens_one_of = false;
    bool allows_any_items = false;
    /// New keywords, each with the subschemas of which a value must pass one.
    std::vector<std::pair<std::string_view, std::vector<json::Value>>> unions;
    std::string words;
  };

  void mark_holders_of_targets() {
    holds_target_.resize(sites_.size());
    for (const Site& site : sites_) {
      for (std::size_t at = site.target; at != dialect::no_site && !holds_target_[at];
           at = sites_[at].parent) {
        holds_target_[at] = true;
      }
    }
  }

  void mark_sites_with_limits() {
    std::vector<std::vector<std::size_t>> users(sites_.size());
    std::vector<std::size_t> waiting;
    for (std::size_t index = 0; index < sites_.size(); ++index) {
      const Site& site = sites_[index];
      for (const std::size_t child : site.children) users[child].push_back(index);
      if (site.target != dialect::no_site) users[site.target].push_back(index);
      if (has_own_limit(site) || is_fixed_tuple(site)) waiting.push_back(index);
    }
    has_limit_.resize(sites_.size());
    while (!waiting.empty()) {
      const std::size_t index = waiting.back();
      waiting.pop_back();
      if (has_limit_[index]) continue;
      has_limit_[index] = true;
      waiting.insert(waiting.end(), users[index].begin(), users[index].end());
    }
  }

  [[nodiscard]] bool is_fixed_tuple(const Site& site) const {
    return dialect_.rules.fixed_tuples && tuple_keywords(site);
  }

  [[nodiscard]] bool is_any_under(const Site& site, std::string_view keyword,
                                  const std::vector<bool>& marks) const {
    return std::ranges::any_of(site.children, [&](std::size_t child) {
      return sites_[child].under == keyword && marks[child];
    });
  }

  /// A keyword has to stay if a reference leads into it.
  [[nodiscard]] bool can_move(const Site& site,
                              const std::vector<std::string_view>& keywords) const {
    return std::ranges::none_of(keywords, [&](std::string_view keyword) {
      return is_any_under(site, keyword, holds_target_);
    });
  }

  bool drop(const Site& site, const std::vector<std::string_view>& keywords, Edit& edit) const {
    if (!can_move(site, keywords)) return false;
    edit.dropped.insert(edit.dropped.end(), keywords.begin(), keywords.end());
    return true;
  }

  void loosen_tuple(const Site& site, Edit& edit) const {
    const auto tuple = tuple_keywords(site);
    if (!tuple) return;
    const json::Value rest = site[tuple->rest];
    if (!is_fixed_tuple(site) || !drop(site, {tuple->places, tuple->rest}, edit)) {
      if (is_false_schema(rest) && drop(site, {tuple->rest}, edit))
        edit.allows_any_items = dialect_.rules.arrays_need_items && tuple->rest == "items";
      return;
    }
    const auto places = site[tuple->places].items();
    edit.unions.emplace_back("items", std::vector(places.begin(), places.end()));
    if (rest.is_object()) edit.unions.back().second.push_back(rest);
    append_sentence(edit.words, "Give one item for each choice under \"items\", in that order.");
  }

  void loosen_keys(const Site& site, Edit& edit) const {
    if (!has_patterned_keys(site) ||
        !drop(site, {"patternProperties", "additionalProperties"}, edit)) {
      return;
    }
    std::vector<json::Value> values{site["additionalProperties"]};
    for (const json::Member member : site["patternProperties"].members())
      values.push_back(member.value);
    edit.unions.emplace_back("additionalProperties", std::move(values));
  }

  void loosen_conditions(const Site& site, const schema::Node* node, Edit& edit) const {
    const auto is_limited = [&](std::string_view keyword) {
      return is_any_under(site, keyword, has_limit_);
    };
    const schema::InPlace nothing;
    const schema::InPlace& in_place = node != nullptr && node->in_place ? *node->in_place : nothing;
    if (is_limited("not") && drop(site, {"not"}, edit))
      append_sentence(edit.words, negation_in_words(in_place));
    if (is_limited("if") && drop(site, {"if", "then", "else"}, edit))
      append_sentence(edit.words, outcomes_in_words(in_place));
    if (!is_limited("oneOf") || !can_move(site, {"oneOf"})) return;
    edit.loosens_one_of = !site.has("anyOf") && takes(dialect_, "anyOf");
    if (edit.loosens_one_of) return;
    drop(site, {"oneOf"}, edit);
    for (const schema::Union& alternatives : in_place.unions) {
      if (alternatives.exclusive) append_sentence(edit.words, union_in_words(alternatives));
    }
  }

  [[nodiscard]] Edit edit_for(const Site& site) const {
    // A subschema that nothing uses has no node, and nothing to tell.
    const auto found = nodes_.find(site.value.node());
    const schema::Node* const node = found != nodes_.end() ? found->second : nullptr;
    Edit edit;
    loosen_tuple(site, edit);
    loosen_keys(site, edit);
    for (const dialect::Entry& entry : site.entries) {
      if (schema::is_limit_keyword(entry.keyword)) drop(site, {entry.keyword}, edit);
    }
    if (node != nullptr && has_own_limit(site)) append_sentence(edit.words, limits_in_words(*node));
    loosen_conditions(site, node, edit);
    return edit;
  }

  void copy_union(std::vector<json::Value> branches) {
    std::erase_if(branches, is_false_schema);
    if (branches.empty()) return out_.boolean(false);
    out_.begin_object();
    if (std::ranges::none_of(branches, &json::Value::is_true)) {
      out_.key("anyOf");
      out_.begin_array();
      for (const json::Value branch : branches) copy(branch);
      out_.end();
    }
    out_.end();
  }

  void list_changes(const Site& site, const Edit& edit) {
    if (!source_.contains(site.value)) return;
    if (edit.loosens_one_of) {
      changes_.push_back(
          {"union", source_.pointer(site.value),
           "oneOf is not sent; that just one branch fits is checked on the way back"});
    }
    if (edit.dropped.empty()) return;
    changes_.push_back({edit.words.empty() ? "dropped" : "described", source_.pointer(site.value),
                        edit.words.empty() ? "not sent: limits that constrain nothing here"
                                           : "in the description: " + edit.words});
  }

  void copy_subschema(const Site& site) {
    const Edit edit = edit_for(site);
    list_changes(site, edit);
    const bool describes = !edit.words.empty() && takes(dialect_, "description");
    out_.begin_object();
    for (const dialect::Entry& entry : site.entries) {
      if (std::ranges::count(edit.dropped, entry.keyword) > 0) continue;
      if (describes && entry.keyword == "description") continue;
      out_.key(edit.loosens_one_of && entry.keyword == "oneOf" ? "anyOf" : entry.key.string());
      copy(entry.value);
    }
    for (const auto& [keyword, branches] : edit.unions) {
      out_.key(keyword);
      copy_union(branches);
    }
    if (edit.allows_any_items) {
      out_.key("items");
      out_.begin_object();
      out_.end();
    }
    if (describes) {
      std::string description(site["description"].string());
      append_sentence(description, edit.words);
      out_.key("description");
      out_.string(description);
    }
    out_.end();
  }

  const dialect::Dialect& dialect_;
  std::vector<Site> sites_;
  json::Locator source_;
  json::Builder& out_;
  std::vector<Change>& changes_;
  std::unordered_map<const void*, const schema::Node*> nodes_;
  std::unordered_map<const void*, std::size_t> places_;
  /// For each site: whether a reference leads to it or into it, and whether it leads to a limit.
  std::vector<bool> holds_target_;
  std::vector<bool> has_limit_;
};

}  // namespace

json::Document limits_to_words(json::Value schema, const schema::Program& program,
                               const dialect::Dialect& dialect, std::vector<Change>& changes) {
  json::Document result;
  json::Builder out(result);
  LimitRemover(schema, program, dialect, out, changes).copy(schema);
  return result;
}

}  // namespace holdform::compile
