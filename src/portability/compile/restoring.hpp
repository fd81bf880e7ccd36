// The way back. What is not in the compiled shape is passed on as it stands, for the original
// schema to judge: a model may have ignored the compiled one. What would be lost is a finding.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compile/matcher.hpp"
#include "diagnose/restorer.hpp"

namespace holdform::compile {

/// Serves one value.
class Restoring {
 public:
  Restoring(const Plan& plan, json::Value root, json::Builder& out, diagnosis::Restoration& report)
      : plan_(plan), matcher_(plan, root), out_(out), report_(report) {}

  void add(ShapeId id, json::Value written);

 private:
  /// An object that is being restored.
  struct Object {
    std::size_t node;
    /// The names so far, with what was written for each.
    std::unordered_map<std::string_view, json::Value> names;
  };
  using Slots = std::vector<std::optional<json::Member>>;

  static constexpr std::string_view form_of_entries =
      R"(must be a list of entries, each with a string "key", a "value" and nothing else)";

  // restore.cpp
  void descend();
  void fault(Category category, json::Value place, std::size_t node, std::string_view words);
  void add_rewritten(const Shape& shape, json::Value written);
  void add_as_it_stands(const Shape& shape, json::Value written);
  bool add_stringified(ShapeId id, json::Value written);
  void add_text(json::Value written);
  void add_choice(const Shape& shape, json::Value written);
  void add_boxed(const Shape& shape, json::Value written);
  void add_maybe(const Shape& shape, json::Value written);
  void add_list(const Shape& shape, json::Value written);
  [[nodiscard]] bool is_no_value(const Field& field, json::Value written) const;
  [[nodiscard]] bool is_absent(const Field& field, json::Value written) const;
  void add_tuple(const Shape& shape, json::Value written);

  // restore_objects.cpp
  bool add_key(Object& object, std::string_view name, json::Member written);
  void add_entries(Object& object, ShapeId id, json::Value written);
  void add_map(const Shape& shape, json::Value written);
  void add_field(Object& object, const Field& field, json::Member member);
  void note_alias(const Object& object, const Field& field, Span span);
  void add_object(const Shape& shape, json::Value written);
  void add_parts(const Shape& shape, const Group& group, const Slots& slots, Object& object,
                 Span span);
  std::optional<json::Member> first_given(const Shape& shape, const Group& group,
                                          const Slots& slots);
  void add_group(const Shape& shape, const Group& group, const Slots& slots, Object& parent,
                 Span around);

  const Plan& plan_;
  Matcher matcher_;
  json::Builder& out_;
  diagnosis::Restoration& report_;
  /// They stay alive, since the matcher remembers values by their address.
  std::deque<json::Document> decoded_;
  std::size_t depth_ = 0;
};

}  // namespace holdform::compile
