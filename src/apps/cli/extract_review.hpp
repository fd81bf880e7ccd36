// The review page of `extract`. Results come to it with their keys removed, and so do sources here.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "batch/prompts.hpp"
#include "exchange/task.hpp"
#include "review/page.hpp"

namespace holdform::cli {

/// For a task that is finished.
[[nodiscard]] review::Page review_of(const exchange::Task& task);

/// A batch's output holds no sources, so they are gathered while its input is checked.
class BatchReview {
 public:
  explicit BatchReview(const exchange::Plan& plan) : plan_(plan) {}

  void note_source(const batch::Item& item);
  /// Of every result in the file, whichever run wrote it. Throws FileError.
  [[nodiscard]] review::Page page_of(const std::filesystem::path& output) const;

 private:
  struct Noted {
    std::string file;
    std::string_view text;
  };

  const exchange::Plan& plan_;
  std::unordered_set<std::string> texts_;
  std::unordered_map<std::string, Noted> by_id_;
};

}  // namespace holdform::cli
