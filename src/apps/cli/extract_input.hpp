// What `extract` asks: the prompt, the source and the attachments, for one prompt or for a batch.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/prompts.hpp"
#include "cli/command.hpp"
#include "exchange/exchange.hpp"

namespace holdform::cli {

/// Throws FileError.
[[nodiscard]] json::Document read_json_file(const std::filesystem::path& path);

/// Bad usage throws UsageError, and a file that cannot serve throws FileError.
class ExtractInput {
 public:
  void declare(std::vector<Option>& options);

  /// The file of `--input`, or empty for a single prompt.
  [[nodiscard]] const std::string& batch_file() const { return input_; }
  [[nodiscard]] bool has_source() const { return source_ || !fields_.empty(); }

  void check_usage(bool schema_is_piped) const;
  /// Adds its own to the files that the command reads, with "-" if it takes standard input. Call it
  /// before `read_prompt`.
  void claim_files(std::vector<std::filesystem::path>& inputs);

  [[nodiscard]] exchange::Prompt read_prompt() const;
  [[nodiscard]] batch::PromptTemplates read_templates() const;
  /// Those that go with every prompt of a batch.
  [[nodiscard]] std::vector<provider::Part> read_shared_attachments() const;

 private:
  [[nodiscard]] bool prompt_is_piped() const;
  [[nodiscard]] bool adds_standard_input() const;
  [[nodiscard]] std::string prompt_text() const;

  std::optional<std::string> prompt_;
  std::optional<std::string> source_;
  std::vector<std::string> fields_;
  std::string messages_;
  std::vector<std::string> attachments_;
  std::string input_;
  std::string template_;
  std::string encoding_;
  bool piped_after_prompt_ = false;
};

}  // namespace holdform::cli
