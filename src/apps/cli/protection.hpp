// Keeps a command from writing over what the user cannot get back.
//
// Comparing an output with the inputs is not enough. The shell turns `--html *.jsonl` into
// `--html a.jsonl b.jsonl`, and then a.jsonl is no input. So a file that exists is also looked at,
// and is written to only if it holds what that option writes. All of these throw FileError.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace holdform::cli {

/// Throws if one of `outputs` is one of `inputs` ("-" is standard input) or another output. Empty
/// paths are passed over, here and below.
void require_separate(std::span<const std::filesystem::path> outputs,
                      std::span<const std::filesystem::path> inputs);

void require_fit_for_page(const std::filesystem::path& path);
void require_fit_for_verdicts(const std::filesystem::path& path);
/// Nothing tells an earlier suggestion from a schema that someone has worked on, so a schema may
/// only be replaced by the same text.
void require_fit_for_schema(const std::filesystem::path& path, std::string_view schema);

}  // namespace holdform::cli
