#include "review/rows.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "json/pointer.hpp"
#include "text/ascii.hpp"

namespace holdform::review {
namespace {

/// "/lines/0/price" as "lines[0].price".
std::string field_name(std::string_view pointer) {
  std::string name;
  while (!pointer.empty()) {
    pointer.remove_prefix(1);
    const std::string token = json::unescape_token(pointer.substr(0, pointer.find('/')));
    pointer.remove_prefix(std::min(pointer.find('/'), pointer.size()));
    if (token.empty()) {
      name += "[\"\"]";
    } else if (std::all_of(token.begin(), token.end(), text::is_digit)) {
      name.append("[").append(token).append("]");
    } else {
      name.append(name.empty() ? "" : ".").append(token);
    }
  }
  return name;
}

class RowWriter {
 public:
  RowWriter(json::Writer& out, json::Value result) : out_(out), result_(result) {
    for (const json::Value found : member(result, "evidence").items()) {
      evidence_.emplace(path_of(found), found);
    }
    for (const json::Value finding : member(result, "findings").items()) {
      if (!member(finding, "recovered").is_true()) faults_[path_of(finding)].push_back(finding);
    }
  }

  void write() {
    out_.begin_array();
    for (const std::string_view name : {"value", "rejected"}) {
      if (const auto value = result_.find(name)) write_scalars(*value);
    }
    // What is left concerns a list, an object, or a field that is not there.
    for (const json::Value finding : member(result_, "findings").items()) {
      if (faults_.contains(path_of(finding))) write_row(path_of(finding), std::nullopt);
    }
    out_.end_array();
  }

 private:
  static std::string_view path_of(json::Value entry) { return member(entry, "path").string(); }

  void write_scalars(json::Value value) {
    if (value.size() == 0) write_row(pointer_, value);
    const auto descend = [&](std::string_view token, json::Value child) {
      const std::size_t length = pointer_.size();
      json::append_token(pointer_, token);
      write_scalars(child);
      pointer_.resize(length);
    };
    std::size_t index = 0;
    for (const json::Value item : value.items()) descend(std::to_string(index++), item);
    for (const json::Member each : value.members()) descend(each.name(), each.value);
  }

  void write_row(std::string_view pointer, std::optional<json::Value> value) {
    out_.begin_object().key("field").string(field_name(pointer));
    if (value && value->is_string()) {
      out_.key("value").string(value->string()).key("is_text").boolean(true);
    } else if (value) {
      out_.key("value").string(json::to_string(*value));
    }
    if (const auto found = evidence_.find(pointer); found != evidence_.end()) {
      out_.key("evidence").value(found->second);
    }
    if (const auto faults = faults_.extract(pointer)) {
      out_.key("faults").begin_array();
      for (const json::Value fault : faults.mapped()) {
        out_.begin_object().key("category").string(member(fault, "category").string());
        out_.key("message").string(member(fault, "message").string()).end_object();
      }
      out_.end_array();
    }
    out_.end_object();
  }

  json::Writer& out_;
  json::Value result_;
  std::string pointer_;
  std::unordered_map<std::string_view, json::Value> evidence_;
  /// Those that no row has shown yet.
  std::unordered_map<std::string_view, std::vector<json::Value>> faults_;
};

}  // namespace

void write_rows(json::Writer& out, json::Value result) {
  RowWriter(out, result).write();
}

}  // namespace holdform::review
