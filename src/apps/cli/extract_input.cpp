#include "cli/extract_input.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/console.hpp"
#include "cli/model_options.hpp"
#include "cli/piped_prompt.hpp"
#include "files/encoding.hpp"
#include "files/input.hpp"
#include "files/output.hpp"
#include "files/source_file.hpp"
#include "text/strings.hpp"

namespace holdform::cli {

namespace {

constexpr std::size_t max_prompt_bytes = std::size_t{64} << 20;

std::string require_utf8(std::string text, const std::string& name,
                         std::string_view advice = "save it as UTF-8") {
  if (files::well_formed_bytes(text) == text.size()) return text;
  throw FileError(name,
                  "is not UTF-8 text; " + std::string(advice) + ". An image or PDF takes --attach");
}

/// A template and a list of messages have no `encoding`, which is that of the data.
std::string read_prompt_text(const std::filesystem::path& path,
                             std::optional<std::string_view> encoding = std::nullopt) {
  files::Input input(path);
  std::string text = input.read_text(max_prompt_bytes, encoding.value_or(""));
  if (text.size() > max_prompt_bytes) throw FileError(input.name(), "is over 64 MiB");
  return encoding ? require_utf8(std::move(text), input.name(), files::encoding_advice)
                  : require_utf8(std::move(text), input.name());
}

bool names_a_file(const std::string& text) {
  std::error_code no_such_name;
  return std::filesystem::exists(text, no_such_name);
}

/// Whether each record of a batch fills in this name for itself.
bool is_name_template(const std::string& name) {
  return !names_a_file(name) && !batch::Template(name).fields().empty();
}

}  // namespace

json::Document read_json_file(const std::filesystem::path& path) {
  try {
    return json::Document::parse(read_prompt_text(path));
  } catch (const json::ParseError& error) {
    throw FileError(path, error.what());
  }
}

void ExtractInput::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"PROMPT", "", "Piped standard input is sent after it, or alone without it", &prompt_},
       {"--source", "FILE",
        "The text or PDF that each value must be found in. In a batch, {field} names a file",
        &source_},
       {"--messages", "FILE", "A JSON list of messages, which PROMPT would follow", &messages_},
       {"--attach", "FILE", "An image or PDF; repeatable. In a batch, {field} names a file",
        &attachments_},
       {"--input", "FILE", "A batch: JSONL or a table, with `id` and `prompt`", &input_},
       {"--encoding", "NAME", "Of the batch, the source and a piped prompt, if not UTF-8",
        &encoding_},
       {"--template", "TEXT|FILE", "Makes each prompt of a batch from its {fields}", &template_},
       {"--field", "source=NAME", "The field of a batch's records that holds the source",
        &fields_}});
}

bool ExtractInput::prompt_is_piped() const {
  return input_.empty() && (prompt_ == "-" || (!prompt_ && messages_.empty() && !source_));
}

void ExtractInput::check_usage(bool schema_is_piped) const {
  if (input_.empty() && !fields_.empty()) {
    throw UsageError("--field belongs to a batch, which needs --input; one prompt takes --source");
  }
  if (input_.empty() && !template_.empty()) {
    throw UsageError("--output and --template belong to a batch, which needs --input");
  }
  if (!input_.empty() && (prompt_ || !messages_.empty())) {
    throw UsageError("a batch takes its prompts from --input; add words to them with --template");
  }
  if (source_ && !fields_.empty()) {
    throw UsageError("the source comes from --source or from --field source=NAME, not from both");
  }
  if (source_ && source_->empty()) throw UsageError("--source takes the name of a file");
  const std::array piped = {prompt_is_piped(), schema_is_piped, input_ == "-", messages_ == "-",
                            source_ == "-"};
  if (std::ranges::count(piped, true) + std::ranges::count(attachments_, "-") > 1) {
    throw UsageError("only one of the prompt and the files can be standard input");
  }
}

void ExtractInput::claim_files(std::vector<std::filesystem::path>& inputs) {
  inputs.insert(inputs.end(), {input_, template_, messages_, source_.value_or("")});
  inputs.insert(inputs.end(), attachments_.begin(), attachments_.end());
  // A schema or an attachment may have taken standard input, also under a name such as /dev/stdin.
  piped_after_prompt_ = input_.empty() && !prompt_is_piped() &&
                        !files::FileSet(inputs).contains("/dev/stdin") &&
                        is_standard_input_offered() && adds_standard_input();
  if (prompt_is_piped() || piped_after_prompt_) inputs.emplace_back("-");
}

/// With a source the document is at hand, so a pipe is most likely one that a loop or a parent
/// process has left open. It counts only as the prompt, and only if it speaks at once.
bool ExtractInput::adds_standard_input() const {
  if (!source_) return true;
  const bool may_be_prompt = !prompt_ && messages_.empty();
  if (may_be_prompt && is_standard_input_ready()) return true;
  if (may_be_prompt) {
    print_note("Standard input is silent, so the source is sent alone. To wait for it, add -.");
  }
  return false;
}

std::string ExtractInput::prompt_text() const {
  if (prompt_is_piped())
    return !prompt_ && ::isatty(STDIN_FILENO) != 0 ? "" : read_prompt_text("-", encoding_);
  std::string given = require_utf8(prompt_.value_or(""), "the prompt");
  if (!piped_after_prompt_) return given;
  tell_if_standard_input_is_slow();
  const std::string piped = read_prompt_text("-", encoding_);
  if (text::is_blank_text(piped)) return given;
  tell_what_a_pipe_added(piped);
  return given.empty() ? piped : given + "\n\n" + piped;
}

exchange::Prompt ExtractInput::read_prompt() const {
  exchange::Prompt prompt;
  if (source_) prompt.source = files::read_source(*source_, encoding_);
  std::vector<provider::Message>& messages = prompt.messages;
  if (!messages_.empty()) messages = provider::parse_messages(read_json_file(messages_).root());
  if (std::string text = prompt_text(); text.find_first_not_of(" \t\r\n") != std::string::npos) {
    messages.push_back(provider::text_message(provider::Role::user, std::move(text)));
  }
  for (const std::string& file : attachments_) {
    batch::attach(messages, batch::read_attachment(file));
  }
  if (messages.empty() && !source_) {
    throw UsageError("the prompt is empty; give it as an argument or on standard input");
  }
  return prompt;
}

batch::PromptTemplates ExtractInput::read_templates() const {
  batch::PromptTemplates templates{.source_field = source_field(fields_), .encoding = encoding_};
  if (!template_.empty()) {
    templates.text.emplace(names_a_file(template_) ? read_prompt_text(template_)
                                                   : require_utf8(template_, "the template"));
  }
  for (const std::string& file : attachments_) {
    if (is_name_template(file)) templates.attachments.emplace_back(file);
  }
  if (source_ && is_name_template(*source_)) {
    templates.source_file.emplace(*source_);
  } else if (source_) {
    templates.shared_source = files::read_source(*source_, encoding_);
  }
  const bool records_differ =
      !templates.attachments.empty() || (has_source() && !templates.shared_source);
  if (templates.text && templates.text->fields().empty() && !records_differ) {
    throw UsageError("--template takes text that names a {field}, or a file that holds such text");
  }
  return templates;
}

std::vector<provider::Part> ExtractInput::read_shared_attachments() const {
  std::vector<provider::Part> parts;
  for (const std::string& file : attachments_) {
    if (!is_name_template(file)) parts.push_back(batch::read_attachment(file));
  }
  return parts;
}

}  // namespace holdform::cli
