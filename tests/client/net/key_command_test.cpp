#include "net/key_command.hpp"

#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace holdform::net {
namespace {

using provider::Credentials;

/// The key that a command gives, or why it gives none.
std::string outcome_of(const std::string& line,
                       std::chrono::milliseconds limit = provider::longest_renewal) {
  const auto credentials =
      std::make_shared<Credentials>(provider::KeySource{provider::KeySource::Kind::command, line});
  std::optional<std::uint64_t> awaited;
  KeyCommand command(std::get<provider::Renewal>(credentials->offer(awaited, unix_time())), limit);
  while (!command.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const Credentials::Offer offer = credentials->offer(awaited, unix_time());
  if (const auto* lease = std::get_if<Credentials::Lease>(&offer)) return lease->key->token;
  return std::get<Credentials::Failed>(offer).message;
}

TEST(KeyCommand, GivesItsOutputAndNotItsWarnings) {
  EXPECT_EQ(outcome_of("echo update me >&2; cat; echo abc | tr a-z A-Z"), "ABC");
}

TEST(KeyCommand, IsEndedAtItsLimits) {
  EXPECT_EQ(outcome_of("exec sleep 600", std::chrono::milliseconds(20)),
            "the key command gave no key within 60 s");
  EXPECT_EQ(outcome_of("exec yes"), "the key command wrote more than 1 MiB");
}

#ifdef __linux__
TEST(KeyCommand, TakesItsChildrenWithItWhenItIsEnded) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  // Each of them inherits the pipe, which ends only when the last is gone.
  EXPECT_EQ(outcome_of("sleep 600 & (sleep 600; true) & sleep 0.1; yes; true"),
            "the key command wrote more than 1 MiB");
  ::close(ends[1]);
  pollfd reading{ends[0], POLLIN, 0};
  EXPECT_EQ(::poll(&reading, 1, 20'000), 1);
  ::close(ends[0]);
}
#endif

TEST(KeyCommand, FailsWithoutQuotingAKey) {
  EXPECT_EQ(outcome_of("echo Zq81LmT0; echo got Zq81LmT0 and ya29.a0AfB_byC7x91Qm2Zp >&2; exit 3"),
            "the key command ended with status 3: got [redacted] and [redacted]");
  EXPECT_EQ(outcome_of("kill -TERM $$"), "the key command was ended by signal 15");
}

}  // namespace
}  // namespace holdform::net
