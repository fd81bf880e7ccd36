#include "host/session.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <optional>
#include <thread>

#include "client/exchange/stand_in.hpp"
#include "host/call.hpp"

namespace holdform::host {
namespace {

using namespace std::chrono_literals;
using namespace exchange::stand_in;
using exchange::Action;
using exchange::Instant;

CallOptions gpt(const std::string& more = "") {
  return CallOptions(R"({"model":"openai/gpt")" + (more.empty() ? "" : "," + more) + "}");
}

Action serve(Call& call, const Served& served, Instant now = {}) {
  static_cast<void>(call.advance(0, exchange::Head{served.status, served.headers}, now));
  static_cast<void>(call.advance(0, exchange::Body{served.body}, now));
  return call.advance(0, exchange::End{}, now);
}

Served rate_limit(const std::string& seconds) {
  Served served = failure(429, "Rate limit reached");
  served.headers = {{"retry-after", seconds}};
  return served;
}

bool sends(const Action& action) {
  return std::holds_alternative<exchange::Send>(action);
}

TEST(Session, CompilesAPlanOnceForTheSameSchemaNameAndOptions) {
  Session session(keys);
  const Schema schema = person();
  const auto plan = session.plan({{schema}}, gpt());

  EXPECT_EQ(session.plan({{schema}}, gpt()), plan);
  EXPECT_NE(session.plan({{Schema::parse("{}")}}, gpt()), plan);
  EXPECT_NE(session.plan({{schema, "Other"}}, gpt()), plan);
  EXPECT_NE(session.plan({{schema, "", "Other"}}, gpt()), plan);
  EXPECT_NE(session.plan({{schema}}, gpt(R"("temperature":1)")), plan);
}

TEST(Session, DropsThePlanThatWasUsedLongestAgo) {
  Session session(keys, 2);
  const Schema schema = person();
  const std::weak_ptr first = session.plan({{schema, "a"}}, gpt());
  const std::weak_ptr second = session.plan({{schema, "b"}}, gpt());
  EXPECT_EQ(session.plan({{schema, "a"}}, gpt()), first.lock());
  static_cast<void>(session.plan({{schema, "c"}}, gpt()));

  EXPECT_FALSE(first.expired());
  EXPECT_TRUE(second.expired());
}

TEST(Session, ADryRunNeedsNoKeyAndItsPlanIsNeverUsedToSend) {
  Session session([](const std::string& /*name*/) { return std::string(); });
  const Schema schema = person();
  Call call(session.plan({{schema}}, gpt(), Session::Purpose::dry_run), question(), 1);

  EXPECT_TRUE(holds(call.dry_run(), "How old?"));
  EXPECT_THROW(static_cast<void>(session.plan({{schema}}, gpt())), exchange::ConfigError);
}

TEST(Session, APauseHoldsForOtherPlansWithTheSameKeyOnly) {
  Session session(keys, 1);
  {
    Call limited(session.plan({{person()}}, gpt()), question(), 1);
    ASSERT_TRUE(sends(limited.next({}).value().action));
    ASSERT_FALSE(sends(serve(limited, rate_limit("20"))));
  }
  Call other_key(session.plan({{person()}}, gpt(R"("api_key":"sk-another")")), question(), 2);
  Call same_key(session.plan({{person()}}, gpt(R"("temperature":1)")), question(), 3);

  EXPECT_TRUE(sends(other_key.next(1s).value().action));
  EXPECT_GE(std::get<exchange::WaitUntil>(same_key.next(1s).value().action).when, 20s);
}

TEST(Session, AWeakerModeHoldsForOtherPlansWithTheSameSchemaOnly) {
  Session session(keys);
  Call first(session.plan({{person()}}, gpt()), question(), 1);
  ASSERT_TRUE(sends(first.next({}).value().action));
  ASSERT_TRUE(sends(serve(first, failure(400, "Invalid schema for response_format 'answer'"))));
  static_cast<void>(serve(first, answer({good})));
  ASSERT_EQ(first.attempts().size(), 1U);

  const auto asks_natively = [&](const Schema& schema) {
    Call call(session.plan({{schema}}, gpt(R"("temperature":1)")), question(), 2);
    return holds(call.dry_run(), "json_schema");
  };
  EXPECT_FALSE(asks_natively(person()));
  EXPECT_TRUE(asks_natively(Schema::parse(R"({"properties":{"a":{"type":"string"}}})")));
}

TEST(Session, ANewCallTriesAKeyThatWasRefusedBefore) {
  Session session(keys);
  const auto plan = session.plan({{person()}}, gpt());
  Call refused(plan, question(), 1);
  ASSERT_TRUE(sends(refused.next({}).value().action));
  static_cast<void>(serve(refused, failure(401, "Incorrect API key", "invalid_api_key")));
  ASSERT_TRUE(refused.task().result().error.has_value());

  EXPECT_TRUE(sends(Call(plan, question(), 2).next(1s).value().action));
}

TEST(Session, ACallOutlivesItsSession) {
  std::optional<Session> session(keys);
  Call call(session->plan({{person()}}, gpt()), question(), 1);
  session.reset();

  ASSERT_TRUE(sends(call.next({}).value().action));
  static_cast<void>(serve(call, answer({good})));
  EXPECT_EQ(value_json(call.task().result()), good);
}

TEST(SharedMaxima, ForgetsOnlyWhatNobodyHoldsWhenItIsFull) {
  SharedMaxima<int> maxima(0, 2);
  const auto held = maxima.at("held");
  held->offer(1);
  maxima.at("dropped")->offer(2);
  EXPECT_EQ(maxima.at("dropped")->offer(0), 2);
  static_cast<void>(maxima.at("third"));

  EXPECT_EQ(maxima.at("held")->offer(0), 1);
  EXPECT_EQ(maxima.at("dropped")->offer(0), 0);
}

// The tsan preset runs this. The cache is too small for the plans, so they also come and go.
TEST(Session, ThreadsShareItAndEachCallGetsItsOwnAnswer) {
  Session session(keys, 2);
  const Schema schema = person();
  std::atomic<std::int64_t> clock = 0;
  const auto ask = [&](int thread) {
    for (int round = 0; round < 30; ++round) {
      const std::string own = R"({"age":)" + std::to_string(20 + thread * 30 + round) + "}";
      const std::vector<Served> script{rate_limit("1"), answer({bad}), answer({own})};
      Call call(session.plan({{schema}}, gpt(R"("temperature":)" + std::to_string(round % 3))),
                question(), std::uint64_t(round));
      std::size_t served = 0;
      for (Action action = call.next(Instant(clock)).value().action;
           !std::holds_alternative<exchange::Finished>(action);) {
        action = sends(action) ? serve(call, script.at(served++), Instant(clock))
                               : call.advance(0, exchange::Timer{}, Instant(clock += 2000));
      }
      EXPECT_EQ(value_json(call.task().result()), own);
      EXPECT_EQ(call.attempts().size(), 2U);
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) threads.emplace_back(ask, thread);
}

}  // namespace
}  // namespace holdform::host
