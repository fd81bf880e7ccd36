// A data frame that pandas wrote as one JSON object. Its `orient` is one of:
//
//   columns   {"model": {"0": "a", "1": "b"}, "response": {"0": ..., "1": ...}}
//   index     {"0": {"model": "a", "response": ...}, "1": {...}}
//   split     {"columns": ["model", "response"], "index": [0, 1], "data": [["a", ...], [...]]}
//   table     {"schema": {"fields": [...]}, "data": [{"model": "a", "response": ...}, {...}]}
//
// A log of a single record is one object too, and must not be taken apart.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "records/splitter.hpp"
#include "text/strings.hpp"

namespace holdform::records {

namespace {

using json::Value;

struct FrameRow {
  Value label;
  std::vector<json::Member> cells;
};
using Frame = std::vector<FrameRow>;

bool has_numbered_keys(Value object) {
  return std::ranges::all_of(object.members(), [](json::Member member) {
    return !member.name().empty() && std::ranges::all_of(member.name(), text::is_digit);
  });
}

Value first_member(Value object) {
  return object.size() == 0 || !object.is_object() ? Value() : (*object.members().begin()).value;
}

Frame split_frame(Value root) {
  const Value names = root.find("columns").value_or(Value());
  const Value labels = root.find("index").value_or(Value());
  const Value data = root.find("data").value_or(Value());
  if (!names.is_array()) return {};
  Frame frame;
  auto label = labels.items().begin();
  for (const Value cells : data.items()) {
    if (!cells.is_array() || cells.size() != names.size()) return {};
    FrameRow& row = frame.emplace_back();
    if (label != labels.items().end()) row.label = *label++;
    auto name = names.items().begin();
    for (const Value cell : cells.items()) row.cells.push_back({*name++, cell});
  }
  return frame;
}

FrameRow row_of_object(Value label, Value object) {
  return {label, {object.members().begin(), object.members().end()}};
}

Frame table_frame(Value root) {
  if (root.size() != 2 || !root.at("/schema/fields")) return {};
  Frame frame;
  for (const Value row : root.find("data").value_or(Value()).items()) {
    if (!row.is_object()) return {};
    frame.push_back(row_of_object({}, row));
  }
  return frame;
}

/// Nothing unless all columns have the same labels.
Frame columns_frame(Value root) {
  Frame frame;
  for (const json::Member cell : first_member(root).members()) frame.push_back({cell.key, {}});
  for (const json::Member column : root.members()) {
    if (column.value.size() != frame.size()) return {};
    auto row = frame.begin();
    for (const json::Member cell : column.value.members()) {
      if (cell.name() != row->label.string()) return {};
      (row++)->cells.push_back({column.key, cell.value});
    }
  }
  return frame;
}

/// One record may hold objects with the same keys, such as a response and its right answer. But
/// its id, model or prompt is no object, and only a wrapper of a response has a member with JSON.
bool has_plain_columns(const json::Cursor& root) {
  const auto names = {"id", "model", "finish_reason", "prompt"};
  if (std::ranges::any_of(names, [&](const char* name) { return root[name].exists(); }))
    return true;
  const auto wrapped = {"text", "content", "output", "body", "message", "generation", "completion"};
  const json::Cursor response = root["response"];
  return std::ranges::none_of(wrapped, [&](const char* name) { return response[name].exists(); }) &&
         std::ranges::any_of(response->members(), [](json::Member cell) {
           return text::holds(cell.value.string(), "{\"");
         });
}

Frame frame_of(const json::Cursor& cursor, const FieldMap& fields) {
  const Value root = cursor.value();
  if (!root.is_object() || root.size() == 0) return {};
  if (!std::ranges::all_of(root.members(),
                           [](json::Member one) { return one.value.is_object(); })) {
    Frame frame = split_frame(root);
    return frame.empty() ? table_frame(root) : frame;
  }
  const auto has_wanted_column = [&](Value object) {
    return std::ranges::any_of(response_columns(fields), [&](const std::string& name) {
      return cursor.with(object)[name].exists();
    });
  };
  const Value first = first_member(root);
  if (has_numbered_keys(root) || (!has_wanted_column(root) && has_wanted_column(first))) {
    Frame frame;
    for (const json::Member row : root.members())
      frame.push_back(row_of_object(row.key, row.value));
    return root.size() > 1 || has_numbered_keys(root) ? frame : Frame();
  }
  const bool is_numbered = has_numbered_keys(first) && (root.size() > 1 || first.find("0"));
  return is_numbered || has_plain_columns(cursor) ? columns_frame(root) : Frame();
}

std::string_view label_text(Value label) {
  return label.is_number() ? label.digits() : label.string();
}

/// An index that does more than count the rows holds their ids.
bool labels_are_ids(const Frame& frame) {
  const auto is_id = [](json::Member cell) { return json::same_name(cell.name(), "id"); };
  if (frame.front().label.is_null() || std::ranges::any_of(frame.front().cells, is_id))
    return false;
  std::size_t place = 0;
  return std::ranges::any_of(
      frame, [&](const FrameRow& row) { return label_text(row.label) != std::to_string(place++); });
}

}  // namespace

bool unfold_data_frame(Batch& batch, const FieldMap& fields) {
  const std::string_view source = batch.entries.front().text;
  json::Document document;
  if (document.read(source)) return false;
  const Frame frame = frame_of({document.root(), source}, fields);
  if (frame.empty()) return false;

  const bool with_ids = labels_are_ids(frame);
  Rewriter rows;
  for (std::size_t index = 0; index < frame.size(); ++index) {
    json::Writer out(rows.text);
    out.begin_object();
    if (with_ids) out.key("id").value(frame[index].label);
    for (const json::Member cell : frame[index].cells) {
      const Span span = cell.value.span();
      out.key(label_text(cell.key)).raw(source.substr(span.begin, span.end - span.begin));
    }
    out.end_object();
    rows.end_entry(index + 1, Entry::Form::json);
  }
  batch.entries.clear();
  rows.move_to(batch);
  return true;
}

}  // namespace holdform::records
