// What a Python client keeps from one call to the next. The GIL is its only lock.
#pragma once

#include <cstddef>
#include <memory>
#include <unordered_map>
#include <vector>

#include "exchange/run.hpp"

namespace holdform::python {

/// What outlasts a plan, since another type, or one changed option, makes another plan.
struct Session {
  /// By a hash of the model, its address and its key.
  std::unordered_map<std::size_t, exchange::Instant> quiet_until;
  /// By a hash of those, the schemas and the stages.
  std::unordered_map<std::size_t, std::size_t> stage;
};

/// A plan and its run, which keeps in step with the other runs of its client.
class ClientPlan {
 public:
  /// Throws ConfigError.
  ClientPlan(std::shared_ptr<Session> session, std::vector<exchange::AnswerType> answer_types,
             exchange::Options options);

  [[nodiscard]] exchange::Run& run() { return run_; }

  /// Passes on what this run has learnt, and takes up what the others have.
  void update_session(exchange::Instant now);
  /// A client outlives a spent quota or a gateway's slip, so a new call must not fail on the word
  /// of an old one. Only a wait that the provider asked for stands.
  void forgive(exchange::Instant now);

 private:
  /// A model's keys in Session.
  struct Topics {
    explicit Topics(const exchange::Model& model);

    std::size_t quiet;
    std::size_t stage;
  };

  std::shared_ptr<Session> session_;
  exchange::Plan plan_;
  exchange::Run run_;
  std::vector<Topics> topics_;
};

}  // namespace holdform::python
