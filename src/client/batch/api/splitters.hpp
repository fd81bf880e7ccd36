// Cut the results out of a reply as it arrives, so that only one is ever in memory.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace holdform::batch::api {

using TakeText = std::function<void(std::string_view)>;

/// For a file of lines. Blank ones are passed over.
class LineSplitter {
 public:
  explicit LineSplitter(TakeText take) : take_(std::move(take)) {}

  void feed(std::string_view bytes);
  /// Gives a last line that has no line end.
  void finish() { feed("\n"); }
  /// The bytes that are kept for now.
  [[nodiscard]] std::size_t held() const { return line_.size(); }

 private:
  TakeText take_;
  std::string line_;
};

/// For the status of a job, in which Gemini puts all its results, and does so twice. It takes the
/// objects out of each array that is named "inlinedResponses", and keeps the rest of the JSON.
class InlineSplitter {
 public:
  explicit InlineSplitter(TakeText take) : take_(std::move(take)) {}

  void feed(std::string_view bytes);
  /// With those arrays left empty.
  [[nodiscard]] const std::string& rest() const { return rest_; }
  [[nodiscard]] std::size_t held() const { return rest_.size() + item_.size(); }

 private:
  void take_outside(char byte);
  void take_inside(char byte);
  [[nodiscard]] bool is_in_string(char byte);

  TakeText take_;
  std::string rest_;
  std::string item_;
  /// 0 outside such an array, 1 between its items, and more within an item.
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool after_backslash_ = false;
};

}  // namespace holdform::batch::api
