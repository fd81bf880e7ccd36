// All that must be kept out of what one plan prints, which grows as its keys are renewed.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "provider/credentials.hpp"
#include "provider/target.hpp"

namespace holdform::provider {

/// Once all is noted, it is safe to share between threads.
class KnownSecrets {
 public:
  struct Lists {
    /// For messages.
    std::vector<std::string> all;
    /// For answers and prompts: those that are no placeholders.
    std::vector<std::string> real_keys;
  };

  void note(std::span<const std::string> secrets);
  /// Its secrets, and those that its credentials have or will come to have.
  void note(const Target& target);

  [[nodiscard]] std::shared_ptr<const Lists> lists() const;

 private:
  struct Followed {
    std::shared_ptr<const Credentials> credentials;
    /// How many of its secrets are in the lists.
    std::size_t noted = 0;
  };

  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
  mutable std::vector<Followed> followed_;
  mutable std::shared_ptr<const Lists> lists_ = std::make_shared<const Lists>();
};

}  // namespace holdform::provider
