#pragma once

namespace holdform::batch {

/// While it lives, the first SIGINT, SIGTERM or SIGHUP is only noted, so that the answers in flight
/// can be kept. After that, SIGINT and SIGTERM act at once. At most one may live at a time.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  /// The signal that was noted takes its course now.
  ~StopSignals();

  [[nodiscard]] static bool noted();
};

}  // namespace holdform::batch
