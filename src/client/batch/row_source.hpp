// Where the source of each record of a batch or a study comes from.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "batch/template.hpp"
#include "holdform/source.hpp"

namespace holdform::batch {

/// The text of a field, given by its name or a JSON Pointer. Throws RecordError.
[[nodiscard]] Source source_in(json::Value record, const std::string& field);

/// The file that `name` gives for `record`. If `name` begins with a folder, as "docs/{id}.txt"
/// does, a record cannot lead out of it. Throws RecordError, also for a pipe or a device, since a
/// batch reads each file twice.
[[nodiscard]] std::filesystem::path source_file_of(json::Value record, const Template& name);

/// By their names alone: a link is where its owner put it.
[[nodiscard]] bool lies_under(const std::filesystem::path& file,
                              const std::filesystem::path& folder);

}  // namespace holdform::batch
