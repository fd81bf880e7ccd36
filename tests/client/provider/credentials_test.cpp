#include "provider/credentials.hpp"

#include <gtest/gtest.h>

#include <random>

#include "provider/authorisation.hpp"

namespace holdform::provider {
namespace {

constexpr std::int64_t new_year = 1'798'761'600;  // 2027-01-01T00:00:00Z

TEST(IssuedKey, IsReadAsTheToolsPrintIt) {
  const std::pair<std::string_view, std::optional<std::int64_t>> cases[] = {
      {"abc\n", {}},
      {"\xEF\xBB\xBF abc\r\n", {}},
      {"\"abc\"\n", {}},
      {"Bearer abc", {}},
      {R"({"accessToken": "abc", "expiresOn": "2027-01-01 00:00:00.000000"})", {}},
      {R"({"accessToken": "abc", "expires_on": 1798761600})", new_year},
      {R"({"access_token": "abc", "expires_on": "1798761600"})", new_year},
      {R"({"token": "abc", "expires_at": 1798761600000})", new_year},
      {R"({"access_token": "abc", "expires_in": 3599})", 3699},
      {R"({"token": "abc", "expiry": "2027-01-01T00:00:00"})", {}},
      {R"({"token": "abc", "expiry": "2026-12-31T18:29:59.9-05:30"})", new_year - 1},
      {R"({"credential": {"access_token": "abc", "token_expiry": "2027-01-01T00:00:00Z"}})",
       new_year},
  };
  for (const auto& [text, expiry] : cases) {
    const IssuedKey key = read_issued_key(text, 100);
    EXPECT_EQ(key.token, "abc") << text;
    EXPECT_EQ(key.expiry, expiry) << text;
  }
  EXPECT_EQ(read_issued_key("eyJhbGciOiJub25lIn0.eyJleHAiOjE3OTg3NjE2MDB9.x", 0).expiry, new_year);
}

TEST(IssuedKey, TakesTheJsonOfACredentialProcess) {
  const IssuedKey key = read_issued_key(
      R"({"Version": 1, "AccessKeyId": "a", "SecretAccessKey": "b", "SessionToken": "c",
          "Expiration": "2027-01-01T01:00:00+01:00"})",
      0);
  const AwsKeys keys = key.aws.value_or(AwsKeys());
  EXPECT_EQ(keys.id + keys.secret + keys.session_token, "abc");
  EXPECT_EQ(key.expiry, new_year);
}

TEST(IssuedKey, RefusesAnythingElse) {
  for (const char* text : {"", "\n", "null\n", "Logged in.\nabc", "a\x1b[0m", "{", "{}", "[\"a\"]",
                           R"({"token": ""})", R"({"AccessKeyId": "a"})", R"({"token": "a\nb"})"}) {
    EXPECT_THROW(static_cast<void>(read_issued_key(text, 0)), ConfigError) << text;
  }
}

Target target_with_command() {
  return resolve("openai/m", {.key_command = "c"}, [](const std::string&) { return ""; });
}

/// One conversation, and the token that it last sent.
struct KeyUser {
  Authorisation authorisation;
  std::string token;

  Authorisation::Step apply(std::int64_t now) {
    Request request;
    Authorisation::Step step = authorisation.apply(request, "POST", now);
    token = request.headers.empty() ? "" : request.headers.back().value.substr(7);
    return step;
  }
};

TEST(Credentials, KeepAKeyThatIsDueInUseWhileItIsRenewedAndIfThatFails) {
  const Target target = target_with_command();
  KeyUser first{Authorisation(target)};
  KeyUser second{Authorisation(target)};
  std::get<Renewal>(first.apply(0)).finish(R"({"token": "old", "expires_in": 3600})", 0);
  first.apply(0);
  first.apply(3300);
  EXPECT_EQ(first.token, "old");

  Authorisation::Step due = first.apply(3400);
  second.apply(3400);
  EXPECT_EQ(second.token, "old");
  std::get<Renewal>(due).fail("is down", 3401);
  first.apply(3401);
  EXPECT_EQ(first.token, "old");

  std::get<Renewal>(first.apply(3600)).fail("is down", 3600);
  EXPECT_EQ(std::get<Credentials::Failed>(first.apply(3600)).message, "the key command is down");
}

TEST(Credentials, UseAKeyThatLooksExpiredUntilItIsRefused) {
  KeyUser user{Authorisation(target_with_command())};
  std::get<Renewal>(user.apply(50)).finish(R"({"token": "old", "expires_on": 10})", 50);
  for (const std::int64_t now : {50, 51, 9000}) {
    user.apply(now);
    EXPECT_EQ(user.token, "old");
  }
}

TEST(Credentials, PassAnAbandonedRenewalOn) {
  const Target target = target_with_command();
  KeyUser first{Authorisation(target)};
  KeyUser second{Authorisation(target)};
  Authorisation::Step step = first.apply(0);
  EXPECT_TRUE(std::holds_alternative<Credentials::Wait>(second.apply(0)));
  std::get<Renewal>(step).abandon();
  EXPECT_TRUE(std::holds_alternative<Renewal>(second.apply(0)));
}

struct RenewalTally {
  int renewals = 0;
  int answered = 0;
};

/// Moves 30 calls on in a random order. The provider takes only the token numbered `good`, and the
/// first call that gives up stops the others, as a bad key stops a run.
RenewalTally run_calls_in_any_order(unsigned seed, int good) {
  const Target target = target_with_command();
  std::vector<KeyUser> users(30, {Authorisation(target)});
  std::optional<Renewal> renewal;
  RenewalTally tally;
  for (std::mt19937 random(seed); !users.empty();) {
    if (renewal && random() % 20 == 0) {
      renewal->finish(std::to_string(++tally.renewals), 0);
      renewal.reset();
    }
    const auto user = users.begin() + std::ptrdiff_t(random() % users.size());
    if (user->token.empty()) {
      Authorisation::Step step = user->apply(0);
      if (auto* duty = std::get_if<Renewal>(&step)) {
        EXPECT_FALSE(renewal.has_value());
        renewal.emplace(std::move(*duty));
      }
    } else if (std::exchange(user->token, "") == std::to_string(good)) {
      EXPECT_FALSE(user->authorisation.calls_for_resending(200, ""));
      ++tally.answered;
      users.erase(user);
    } else if (!user->authorisation.calls_for_resending(401, "")) {
      break;
    }
  }
  return tally;
}

TEST(Credentials, AreRenewedOnceInWhateverOrderCallsAreRefused) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const RenewalTally expired = run_calls_in_any_order(seed, 2);
    ASSERT_EQ(std::pair(expired.renewals, expired.answered), std::pair(2, 30)) << seed;
    const RenewalTally bad = run_calls_in_any_order(seed, 0);
    ASSERT_EQ(std::pair(bad.renewals, bad.answered), std::pair(2, 0)) << seed;
  }
}

}  // namespace
}  // namespace holdform::provider
