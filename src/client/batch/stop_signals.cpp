#include "batch/stop_signals.hpp"

#include <array>
#include <csignal>

namespace holdform::batch {

namespace {

struct Deferred {
  int number;
  void (*usual)(int);
};

std::array<Deferred, 3> deferred_signals = {
    {{SIGINT, SIG_DFL}, {SIGTERM, SIG_DFL}, {SIGHUP, SIG_DFL}}};
volatile std::sig_atomic_t noted_signal = 0;

void note_signal(int number) {
  if (noted_signal == 0) noted_signal = number;
  for (const Deferred& signal : deferred_signals) {
    // A terminal that closes sends SIGHUP twice: through the shell, and again as the shell ends.
    if (signal.number != SIGHUP) std::signal(signal.number, signal.usual);
  }
}

}  // namespace

StopSignals::StopSignals() {
  noted_signal = 0;
  for (Deferred& signal : deferred_signals) {
    signal.usual = std::signal(signal.number, note_signal);
    // What nohup or a shell has set aside stays so.
    if (signal.usual == SIG_IGN) std::signal(signal.number, SIG_IGN);
  }
}

StopSignals::~StopSignals() {
  for (const Deferred& signal : deferred_signals) std::signal(signal.number, signal.usual);
  if (noted()) std::raise(noted_signal);
}

bool StopSignals::noted() {
  return noted_signal != 0;
}

}  // namespace holdform::batch
