#include "io/record.hpp"

namespace holdform::io {

class Record::State {
 public:
  const FieldMap* fields;
  Entry entry;
  json::Document document;
  std::optional<Skip> skip;
};

Record::Record(const FieldMap& fields) : state_(new State{&fields}) {}
Record::Record(Record&&) noexcept = default;
Record& Record::operator=(Record&&) noexcept = default;
Record::~Record() = default;

void Record::read(const Entry& entry) {
  state_->entry = entry;
  state_->skip.reset();
  if (state_->document.read(entry.text) || !state_->document.root().find("response")) {
    state_->skip = {Skip::Kind::unreadable, "not a JSON object with a \"response\""};
  }
}
bool Record::next() {
  return false;
}
const std::optional<Skip>& Record::skip() const {
  return state_->skip;
}
std::string_view Record::file() const {
  return state_->entry.file;
}
std::size_t Record::line() const {
  return state_->entry.line;
}
std::string_view Record::response() const {
  const json::Value value = field("response").value_or(json::Value());
  if (!value.is_container()) return value.string();
  return state_->entry.text.substr(value.span().begin, value.span().end - value.span().begin);
}
Finish Record::finish() const {
  return parse_finish_reason(text("finish_reason"));
}
DiagnoseOptions Record::options(DiagnoseOptions base) const {
  base.finish = finish();
  return base;
}
std::optional<json::Value> Record::field(std::string_view name) const {
  if (const auto it = state_->fields->find(name); it != state_->fields->end()) name = it->second;
  const json::Value root = state_->document.root();
  return name.starts_with('/') ? root.at(name) : root.find(name);
}
std::string_view Record::text(std::string_view name) const {
  const json::Value value = field(name).value_or(json::Value());
  return value.is_number() ? value.digits() : value.string();
}

}  // namespace holdform::io
