#include "batch/prompts.hpp"

#include <algorithm>
#include <array>

#include "batch/results.hpp"
#include "batch/row_source.hpp"
#include "files/input.hpp"
#include "files/source_file.hpp"
#include "provider/providers.hpp"
#include "records/totals.hpp"
#include "text/strings.hpp"

namespace holdform::batch {

namespace {

using provider::Message;
using provider::Part;
using provider::Role;

constexpr std::size_t max_attachment_bytes = std::size_t{64} << 20;

std::vector<std::string> wanted_columns(const PromptTemplates& templates) {
  std::vector<std::string> names;
  if (templates.text) {
    names = templates.text->fields();
  } else if (!templates.source_file && templates.source_field.empty()) {
    names.emplace_back("prompt");
  }
  if (const std::string& field = templates.source_field; !field.empty()) {
    names.push_back(field.substr(field.starts_with('/') ? 1 : 0));
  } else if (const std::optional<Template>& file = templates.source_file) {
    names.insert(names.end(), file->fields().begin(), file->fields().end());
  }
  for (const Template& attachment : templates.attachments) {
    names.insert(names.end(), attachment.fields().begin(), attachment.fields().end());
  }
  return names;
}

}  // namespace

Digest digest_of(const std::vector<Message>& messages, const std::optional<Source>& source) {
  constexpr std::array<std::string_view, 3> roles = {"system", "user", "assistant"};
  Digest digest;
  const auto add_parts = [&](const std::vector<Part>& parts) {
    for (const Part& part : parts) digest.add(part.url.empty() ? part.data : part.url);
  };
  for (const Message& message : messages) {
    digest.add(roles.at(std::size_t(message.role)));
    for (const provider::ToolResult& result : message.results) {
      digest.add(result.is_error ? "error" : "result");
      add_parts(result.parts);
    }
    add_parts(message.parts);
    for (const provider::EarlierCall& call : message.calls)
      digest.add(call.name).add(call.arguments);
    if (message.original.essential.empty()) continue;
    for (const std::string& block : message.original.blocks) digest.add(block);
  }
  if (source) digest.add("source").add(source->text());
  return digest;
}

Part read_attachment(const std::filesystem::path& path) {
  const std::string bytes = files::Input(path).read_text(max_attachment_bytes);
  if (bytes.size() > max_attachment_bytes) throw FileError(path, "an attachment is over 64 MiB");
  return provider::attachment(path.filename().string(), bytes);
}

void attach(std::vector<Message>& messages, Part part) {
  if (messages.empty() || messages.back().role != Role::user) messages.emplace_back();
  std::vector<Part>& parts = messages.back().parts;
  const auto is_text = [](const Part& other) { return other.kind == Part::Kind::text; };
  parts.insert(std::find_if(parts.begin(), parts.end(), is_text), std::move(part));
}

Prompts::Prompts(const std::filesystem::path& path, PromptTemplates templates)
    : path_(path), templates_(std::move(templates)) {
  files::Input input(path);
  name_ = input.name();
  if (path == "-" || !input.size()) {
    copy_.emplace(name_, "", [&](std::span<char> block) { return input.read(block); });
  }
  rewind();
}

void Prompts::rewind() {
  rows_ = std::make_unique<Rows>(copy_ ? copy_->rewound() : path_, name_,
                                 wanted_columns(templates_), templates_.encoding);
  records_ = 0;
}

std::optional<Item> Prompts::next() {
  const std::optional<json::Value> record = rows_->next();
  if (!record) {
    left_out_ = rows_->left_out();
    return std::nullopt;
  }
  try {
    return read_item(*record);
  } catch (const std::runtime_error& error) {
    throw fault(error.what());
  }
}

Item Prompts::read_item(json::Value record) {
  Item item;
  read_id(record, item);
  read_source(record, item);
  item.messages = read_messages(record);
  for (const Template& name : templates_.attachments) {
    // Behind "./" a relative name cannot be "-", which would mean standard input.
    attach(item.messages, read_attachment(std::filesystem::path(".") / name.fill(record)));
  }
  item.digest = digest_of(item.messages, item.source);
  return item;
}

void Prompts::read_id(json::Value record, Item& item) {
  const json::Value id = find_field(record, "id");
  if (++records_ == 1) has_ids_ = !records::is_blank_cell(id);
  if (!has_ids_) {
    if (!records::is_blank_cell(id))
      throw RecordError("has an id, but the records before it have none");
    item.id = item.id_json = std::to_string(records_);
    return;
  }
  item.id = id_text(id);
  if (item.id.empty()) throw RecordError("needs an id that is a string or a number");
  item.id_json = json::to_string(id);
}

void Prompts::read_source(json::Value record, Item& item) const {
  if (templates_.source_file) {
    item.source_file = source_file_of(record, *templates_.source_file);
    item.source_is_anywhere = templates_.source_file->opening().find('/') == std::string::npos;
    item.source = files::read_source(item.source_file, templates_.encoding);
  } else if (!templates_.source_field.empty()) {
    item.source = source_in(record, templates_.source_field);
  } else {
    item.source = templates_.shared_source;
  }
}

std::vector<Message> Prompts::read_messages(json::Value record) const {
  if (templates_.text) return {provider::text_message(Role::user, templates_.text->fill(record))};
  const json::Value prompt = find_field(record, "prompt");
  json::Value messages = find_field(record, "messages");
  // A table holds the list as JSON text.
  json::Document cell;
  if (records::is_blank_cell(messages)) {
    messages = {};
  } else if (messages.is_string() && !cell.read(messages.string())) {
    messages = cell.root();
  }
  const bool lacks_prompt = records::is_blank_cell(prompt);
  // A record's source is its whole question, unless all records share it.
  const bool has_own_source = templates_.source_file || !templates_.source_field.empty();
  if (has_own_source && messages.is_null() &&
      (lacks_prompt || templates_.source_field == "prompt")) {
    return {};
  }
  if (prompt.is_null() && messages.is_null()) {
    throw RecordError(R"(no field "prompt" or "messages"; use other fields with --template)");
  }
  if (!lacks_prompt && messages.is_array()) {
    throw RecordError(R"(has both "prompt" and "messages"; keep one)");
  }
  if (lacks_prompt && !messages.is_null()) return provider::parse_messages(messages);
  if (prompt.is_array()) return provider::parse_messages(prompt);
  if (prompt.string().find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw RecordError("the prompt is empty, or is not text");
  }
  return {provider::text_message(Role::user, std::string(prompt.string()))};
}

}  // namespace holdform::batch
