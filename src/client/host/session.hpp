// What a long-lived host, such as a language's client or a server, keeps from one call to the next.
//
//   Session session(environment);
//   const CallOptions options(R"({"model": "openai/MODEL"})");
//   Call call(session.plan({{schema}}, options), prompt, seed);
//
// Compiling a plan is slow, so the session keeps the recent ones. Another schema, or one changed
// option, makes another plan, but two facts must outlast that. A pause that a provider asked for
// holds for every plan with the same model, address and key. A weaker mode that had to be stepped
// down to holds for every plan that also sends the same schemas. Plans also share each key that is
// renewed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "exchange/run.hpp"
#include "host/call_options.hpp"
#include "host/shared_maximum.hpp"

namespace holdform::host {

/// A plan, and the run that its calls share. It may outlive its session. Safe to share between
/// threads.
class SessionPlan {
 public:
  /// Throws ConfigError.
  SessionPlan(std::vector<exchange::AnswerType> answer_types, exchange::Options options,
              const provider::Environment& environment, SharedMaxima<exchange::Instant>& pauses,
              SharedMaxima<std::size_t>& stages);

  [[nodiscard]] exchange::Run& run() { return run_; }

  /// Passes on the pauses and stages that this run has met, and takes up those of the others.
  void synchronise(exchange::Instant now);
  /// A host outlives a spent quota or a wrong reply of a proxy, so a new call must not fail only
  /// because an old one did. A wait that the provider asked for still stands.
  void forget_outages(exchange::Instant now);

 private:
  /// What other plans may know about one model of this plan, or of its plan for parts.
  struct Shared {
    exchange::Run* run = nullptr;
    std::size_t model = 0;
    std::shared_ptr<SharedMaximum<exchange::Instant>> quiet_until;
    std::shared_ptr<SharedMaximum<std::size_t>> stage;
  };

  exchange::Plan plan_;
  exchange::Run run_;
  std::vector<Shared> shared_;
};

/// Safe to share between threads. Its memory is bounded, and all of its calls use one clock.
class Session {
 public:
  enum class Purpose : std::uint8_t {
    send,
    dry_run,  // The request is only shown, so it needs no key.
  };

  /// `environment` gives the keys and addresses that options leave out. It is asked when a plan is
  /// compiled, by any thread.
  explicit Session(provider::Environment environment, std::size_t most_plans = 128);

  /// The same plan as before for the same options and copies of the same Schema objects, unless
  /// `most_plans` others were used since. No thread waits while another compiles. Throws
  /// ConfigError.
  [[nodiscard]] std::shared_ptr<SessionPlan> plan(std::vector<exchange::AnswerType> answer_types,
                                                  const CallOptions& options,
                                                  Purpose purpose = Purpose::send);

 private:
  struct Cached {
    std::string key;
    std::shared_ptr<SessionPlan> plan;
  };

  /// Marks the plan as the most recent; null if there is none. The caller holds `mutex_`.
  [[nodiscard]] std::shared_ptr<SessionPlan> find(std::string_view key);

  const provider::Environment environment_;
  const std::size_t most_plans_;
  SharedMaxima<exchange::Instant> pauses_;
  SharedMaxima<std::size_t> stages_;
  const std::shared_ptr<provider::Keyring> keyring_ = std::make_shared<provider::Keyring>();

  std::mutex mutex_;
  std::list<Cached> plans_;  // The most recently used comes first.
  std::unordered_map<std::string_view, std::list<Cached>::iterator> by_key_;
};

}  // namespace holdform::host
