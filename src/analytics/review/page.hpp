// The page on which a person reviews values beside their source.
//
//   review::Page page;
//   page.add("invoice.txt", json::Document::parse(verdict.to_json()).root(), source.text());
//   const std::string html = page.render();
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::review {

class Page {
 public:
  /// `result` is what `check --json` or `extract --json` prints, or a line of a batch's output.
  /// `source` is empty if it had none. Both are copied, and equal sources are kept once.
  void add(std::string_view name, json::Value result, std::string_view source);

  /// One HTML file that loads nothing, and runs no script but its own.
  [[nodiscard]] std::string render() const;

 private:
  std::string results_;  // JSON objects with commas between them.
  std::map<std::string, std::size_t, std::less<>> source_numbers_;
};

}  // namespace holdform::review
