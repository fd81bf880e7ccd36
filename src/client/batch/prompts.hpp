// The prompts of a batch, read as often as needed and never all held at once.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "batch/digest.hpp"
#include "batch/rows.hpp"
#include "batch/template.hpp"
#include "files/input.hpp"
#include "holdform/files.hpp"
#include "holdform/source.hpp"
#include "provider/message.hpp"

namespace holdform::batch {

/// Reads an image or a PDF. Throws FileError or ConfigError.
[[nodiscard]] provider::Part read_attachment(const std::filesystem::path& path);
/// Adds a file to the user's last turn, before its text.
void attach(std::vector<provider::Message>& messages, provider::Part part);

[[nodiscard]] Digest digest_of(const std::vector<provider::Message>& messages,
                               const std::optional<Source>& source);

/// How a record becomes a prompt.
struct PromptTemplates {
  /// Without one, the record's `prompt` or `messages`.
  std::optional<Template> text;
  /// Each gives the name of a file to attach.
  std::vector<Template> attachments;

  // At most one of these gives the source, and a record then needs no prompt.

  std::optional<Source> shared_source;
  std::optional<Template> source_file;
  /// A name or a JSON Pointer.
  std::string source_field;

  /// Of the records, and of the sources that they name.
  std::string encoding;
};

struct Item {
  /// The record's `id`, or else its place among the records, from 1.
  std::string id;
  std::string id_json;
  std::vector<provider::Message> messages;
  std::optional<Source> source;
  /// The file that the record names as its source, if it does.
  std::filesystem::path source_file;
  /// Whether the template names no folder to keep that file in.
  bool source_is_anywhere = false;
  Digest digest;
};

/// Every fault throws FileError, which names the line.
class Prompts {
 public:
  /// JSONL, a JSON array or a table, perhaps compressed. "-" is standard input.
  Prompts(const std::filesystem::path& path, PromptTemplates templates);

  [[nodiscard]] std::optional<Item> next();
  void rewind();

  /// An error at the line of the last item.
  [[nodiscard]] FileError fault(const std::string& problem) const { return rows_->fault(problem); }
  /// What the last whole reading passed over, as messages.
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

 private:
  [[nodiscard]] Item read_item(json::Value record);
  void read_id(json::Value record, Item& item);
  [[nodiscard]] std::vector<provider::Message> read_messages(json::Value record) const;
  void read_source(json::Value record, Item& item) const;

  std::filesystem::path path_;
  std::string name_;
  PromptTemplates templates_;
  std::optional<files::TemporaryCopy> copy_;  // Of a pipe, which can be read only once.
  std::unique_ptr<Rows> rows_;
  std::vector<std::string> left_out_;
  std::size_t records_ = 0;
  bool has_ids_ = false;
};

}  // namespace holdform::batch
