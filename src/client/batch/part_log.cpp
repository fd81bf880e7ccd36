#include "batch/part_log.hpp"

#include <fmt/core.h>

#include "batch/prompts.hpp"

namespace holdform::batch {

PartLog::PartLog(const Origin& origin, const exchange::Prompt& prompt) {
  Digest digest = digest_of(prompt.messages, prompt.source);
  digest.add(origin.model).add(origin.schema.hex());
  for (const auto& [name, value] : origin.options) digest.add(name).add(value);
  digest_ = digest.hex();
}

std::vector<std::string> PartLog::open_lines(const Journal& journal) const {
  std::vector<std::string> lines;
  journal.for_each_line([&](std::string_view text, json::Value line) {
    if (line.at("/asked/digest").value_or(json::Value()).string() != digest_) return;
    if (line.at("/asked/merged")) return lines.clear();
    lines.emplace_back(text);
  });
  return lines;
}

std::string PartLog::member(bool closes) const {
  return fmt::format(R"("asked":{{"digest":"{}"{}}})", digest_, closes ? R"(,"merged":true)" : "");
}

}  // namespace holdform::batch
