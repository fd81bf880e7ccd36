#include "provider/object_builder.hpp"

#include <utility>

#include "json/writer.hpp"

namespace holdform::provider {

void ObjectBuilder::set(std::string_view name, const Cursor& value) {
  if (!value && members_.contains(name)) return;
  if (value->is_string()) {
    growing(name, Form::text) = value.text();
  } else {
    growing(name, Form::json) = value ? value.written() : "null";
  }
}

void ObjectBuilder::merge(const Cursor& object, std::string_view except) {
  for (const json::Member member : object->members()) {
    if (member.name() != except) set(member.name(), object.with(member.value));
  }
}

void ObjectBuilder::set_json(std::string_view name, std::string json) {
  growing(name, Form::json) = std::move(json);
}

void ObjectBuilder::append_text(std::string_view name, std::string_view text) {
  growing(name, Form::text) += text;
}

void ObjectBuilder::append_item(std::string_view name, std::string_view json) {
  std::string& items = growing(name, Form::items);
  if (!items.empty()) items += ',';
  items += json;
}

std::string ObjectBuilder::to_json() const {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const auto& [name, piece] : members_) {
    out.key(name);
    if (piece.form == Form::json) out.raw(piece.content);
    if (piece.form == Form::text) out.string(piece.content);
    if (piece.form == Form::items) out.raw('[' + piece.content + ']');
  }
  out.end_object();
  return text;
}

std::string& ObjectBuilder::growing(std::string_view name, Form form) {
  auto member = members_.find(name);
  if (member == members_.end()) member = members_.emplace(name, Piece()).first;
  Piece& piece = member->second;
  if (std::exchange(piece.form, form) != form) piece.content.clear();
  return piece.content;
}

std::string joined_lists(const Cursor& first, const Cursor& second) {
  std::string text;
  json::Writer out(text);
  out.begin_array();
  for (const Cursor& list : {first, second}) {
    for (const Cursor& item : list.items()) {
      if (item->is_container()) out.raw(item.written());
    }
  }
  out.end_array();
  return text;
}

}  // namespace holdform::provider
