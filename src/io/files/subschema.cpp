#include "files/subschema.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "files/role.hpp"
#include "json/builder.hpp"
#include "json/pointer.hpp"
#include "schema/keywords.hpp"
#include "schema/uri.hpp"

namespace holdform::files {

namespace {

class Gatherer {
 public:
  Gatherer(json::Value document, std::string_view pointer, json::Document& gathered)
      : document_(document), chosen_(document.at(pointer).value()), out_(gathered) {
    const std::string_view steps = pointer.substr(1);
    document_is_schema_ = schema::find_keyword(steps.substr(0, steps.find('/'))) != nullptr;
    for (const json::Member own : own_definitions().members()) taken_.emplace(own.name());
    for (std::size_t end = 1; end < pointer.size(); ++end) {
      if (pointer[end] != '/') continue;
      const auto id = document.at(pointer.substr(0, end)).value().find("$id");
      depends_on_place_ |= id && id->is_string();
    }
  }

  /// Returns whether the result means what the original does.
  bool gather() {
    const Span span = chosen_.span();
    if (!chosen_.is_object()) {
      out_.copy(chosen_);
      return true;
    }
    out_.begin_object(span.begin);
    if (const auto draft = document_.find("$schema");
        draft && document_is_schema_ && !chosen_.find("$schema")) {
      out_.key("$schema", draft->span());
      out_.copy(*draft);
    }
    for (const json::Member member : chosen_.members()) {
      if (member.name() != "$defs") write_member(member, Role::keywords);
    }
    if (own_definitions().size() > 0 || !wanted_.empty()) write_definitions();
    out_.end(span.end);
    return !depends_on_place_;
  }

 private:
  [[nodiscard]] json::Value own_definitions() const {
    return chosen_.find("$defs").value_or(json::Value());
  }

  void write_definitions() {
    out_.key("$defs", chosen_.span());
    out_.begin_object(chosen_.span().begin);
    for (const json::Member own : own_definitions().members()) write_member(own, Role::names);
    // Writing one may add more.
    for (std::size_t next = 0; next < wanted_.size(); ++next) {
      const json::Value definition = wanted_[next];
      out_.key(names_.at(definition.node()), definition.span());
      write(definition, Role::keywords);
    }
    out_.end(chosen_.span().end);
  }

  void write(json::Value value, Role role) {
    if (!value.is_container() || role == Role::data) return out_.copy(value);
    if (value.is_object()) {
      out_.begin_object(value.span().begin);
      for (const json::Member member : value.members()) write_member(member, role);
    } else {
      out_.begin_array(value.span().begin);
      for (const json::Value item : value.items()) write(item, role);
    }
    out_.end(value.span().end);
  }

  void write_member(json::Member member, Role role) {
    out_.copy(member.key);
    if (role == Role::keywords && member.value.is_string()) {
      if (member.name() == "$ref") {
        return out_.string(redirected(member.value.string()), member.value.span());
      }
      depends_on_place_ |= text::is_one_of(member.name(), {"$id", "$dynamicRef", "$recursiveRef"});
    }
    write(member.value, role_under(role, member.name()));
  }

  /// A reference that leads nowhere in the document stays, since a tool's schema counts from
  /// itself.
  std::string redirected(std::string_view reference) {
    if (!reference.starts_with('#')) return std::string(reference);
    const std::string pointer = schema::percent_decode(reference.substr(1));
    depends_on_place_ |= !pointer.empty() && !pointer.starts_with('/');
    auto [known, is_new] = targets_.try_emplace(pointer);
    if (is_new && (!pointer.empty() || document_is_schema_)) known->second = document_.at(pointer);
    const std::optional<json::Value> target = known->second;
    if (!target) return std::string(reference);
    if (target->node() == chosen_.node()) return "#";
    std::string& name = names_[target->node()];
    if (name.empty()) {
      name = unused_name(std::string_view(pointer).substr(pointer.rfind('/') + 1));
      wanted_.push_back(*target);
    }
    return "#/$defs/" + name;
  }

  /// It needs no escape in a pointer or a URI.
  std::string unused_name(std::string_view token) {
    std::string stem = token.empty() ? "document" : json::unescape_token(token);
    for (char& letter : stem) {
      if (text::is_ascii(letter) && !text::is_alnum(letter) && letter != '.' && letter != '-') {
        letter = '_';
      }
    }
    std::string name = stem;
    while (!taken_.insert(name).second) name = stem + "_" + std::to_string(++repeats_[stem] + 1);
    return name;
  }

  json::Value document_;
  json::Value chosen_;
  json::Builder out_;
  bool document_is_schema_ = false;
  bool depends_on_place_ = false;
  std::map<std::string, std::optional<json::Value>> targets_;
  std::vector<json::Value> wanted_;
  std::map<const json::detail::Node*, std::string> names_;
  std::set<std::string, std::less<>> taken_;
  std::map<std::string, std::size_t> repeats_;
};

}  // namespace

std::optional<json::Document> standalone(json::Value document, std::string_view pointer) {
  json::Document gathered;
  if (!Gatherer(document, pointer, gathered).gather()) return std::nullopt;
  return gathered;
}

}  // namespace holdform::files
