#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "analyze/survey.hpp"

namespace holdform::cli {

/// A bar on standard error, if that is a terminal. A short run shows none.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(analyze::Progress progress);
  [[nodiscard]] bool is_shown() const { return wanted_; }
  /// For other words than a survey's: whether it is time to draw again.
  [[nodiscard]] bool is_due() const;
  void draw(std::optional<double> share, std::string_view words);
  /// Call it before anything else is written.
  void erase();

 private:
  std::chrono::steady_clock::time_point next_drawing_;
  bool wanted_;
  bool drawn_ = false;
};

}  // namespace holdform::cli
