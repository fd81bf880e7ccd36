// Reads the answer in a stream while it arrives, for two purposes. One is to find an early fault:
// once `{"age": "` has come where a number is required, no ending can make the answer valid, so the
// stream can be closed and the model asked again. So can one that is caught in a loop. The other
// purpose is to show the value so far.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "diagnose/options.hpp"
#include "exchange/exchange.hpp"
#include "exchange/list_calls.hpp"
#include "loops/detector.hpp"
#include "prefix/watcher.hpp"
#include "provider/stream.hpp"

namespace holdform::exchange {

class StreamWatcher {
 public:
  /// The plan, the prompt and the stage must outlive it.
  StreamWatcher(const Plan& plan, const Prompt& prompt, diagnosis::Options judging,
                const Stage& stage)
      : plan_(plan), prompt_(prompt), stage_(stage), options_(std::move(judging)) {}

  /// Reads what is new in `stream`.
  void follow(const provider::StreamDecoder& stream);

  [[nodiscard]] bool has_early_fault() const { return breaks_schema() || loop_; }
  /// Whether the early fault is a loop.
  [[nodiscard]] bool is_in_loop() const { return loop_ && !breaks_schema(); }
  /// Fills in the response, its answer type and its verdict. There must be an early fault.
  void judge(Attempt& attempt) const;

  /// See Exchange::take_partial.
  [[nodiscard]] std::string take_partial();
  /// See Exchange::open_answer.
  [[nodiscard]] std::optional<OpenAnswer> open_answer(const provider::StreamDecoder& stream,
                                                      std::size_t request) const;

 private:
  [[nodiscard]] bool wants_call() const { return stage_.route.mode == provider::Mode::tool; }
  /// Further calls may add to a list, so only a fault of one of its items is certain.
  [[nodiscard]] bool breaks_schema() const {
    return watcher_ && watcher_->early_fault() &&
           !(list_tool_ && watcher_->early_fault()->path.empty());
  }
  void begin(std::string_view tool, std::string_view answer);
  void look_for_loop(const provider::StreamDecoder& stream);

  /// What is judged of a stream that loops.
  struct Looped {
    std::string response;
    bool is_call = false;
    bool in_reasoning = false;
  };

  const Plan& plan_;
  const Prompt& prompt_;
  const Stage& stage_;
  std::size_t answer_type_ = 0;
  std::optional<ListTool> list_tool_;
  diagnosis::Options options_;
  std::optional<prefix::Watcher> watcher_;
  std::size_t read_ = 0;
  /// The last bytes read, while they may be the start of a key.
  std::string withheld_;
  std::size_t shown_bytes_ = 0;
  std::string shown_;
  loops::Detector in_reasoning_, in_text_, in_call_;
  std::optional<Looped> loop_;
};

}  // namespace holdform::exchange
