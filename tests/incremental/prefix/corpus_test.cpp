// Every start of every recorded response, against the verdict on the whole.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "incremental/prefix/watching.hpp"
#include "support/test_data.hpp"

namespace holdform::prefix {
namespace {

using testing::read_file;
using testing::test_data;

struct Savings {
  std::size_t answers = 0, lost = 0, failures = 0, stopped = 0, bytes = 0, saved = 0;
};

/// Whether the answer is one of those that Scope::first_value does not wait for.
bool is_unanticipated(const Verdict& verdict, std::string_view response, std::size_t faulty_at) {
  const bool comes_later = verdict.value().value_or(json::Value()).span().begin >= faulty_at;
  return (comes_later && verdict.value()->span().end <= response.size()) ||
         std::ranges::any_of(verdict.findings(), [](const Finding& finding) {
           return finding.category() == Category::extra_wrapper;
         });
}

void weigh(const Schema& schema, json::Value record, std::map<Scope, Savings>& totals) {
  const auto field = [&](const char* name) { return record.find(name).value_or(json::Value()); };
  const std::string response = field("response").is_string()
                                   ? std::string(field("response").string())
                                   : json::to_string(field("response"));
  const Verdict verdict =
      diagnose(schema, response, {.finish = parse_finish_reason(field("finish_reason").string())});
  for (const Scope scope : {Scope::first_value, Scope::response}) {
    const auto faulty_at = bytes_to_fault(schema, response, {}, scope);
    Savings& total = totals[scope];
    ++(verdict.value() ? total.answers : total.failures);
    total.bytes += verdict.value() ? 0 : response.size();
    if (!faulty_at) continue;
    if (verdict.value()) {
      ++total.lost;
      EXPECT_TRUE(scope == Scope::first_value && is_unanticipated(verdict, response, *faulty_at))
          << field("id").string() << ": " << response.substr(0, *faulty_at);
    } else if (*faulty_at < response.size()) {
      ++total.stopped;
      total.saved += response.size() - *faulty_at;
    }
  }
}

TEST(PrefixCorpus, NoAnswerIsLostAndFailuresStopEarly) {
  REQUIRE_TEST_DATA();
  std::vector logs{test_data() / "cases.jsonl", test_data() / "paper/log.jsonl"};
  for (const auto& source : std::filesystem::directory_iterator(test_data() / "responses")) {
    logs.push_back(source.path() / "log.jsonl");
  }
  std::map<Scope, Savings> totals;
  for (const std::filesystem::path& log : logs) {
    std::map<std::string, Schema> schemas;
    std::istringstream lines(read_file(log));
    for (std::string line; std::getline(lines, line);) {
      const auto record = json::Document::parse(line);
      const json::Value schema = record.root().find("schema").value_or(json::Value());
      const std::string name = json::to_string(schema);
      if (!schemas.contains(name)) {
        const auto file = log.parent_path() / "schemas" / (std::string(schema.string()) + ".json");
        schemas.emplace(name, Schema::parse(schema.is_string() ? read_file(file) : name));
      }
      weigh(schemas.at(name), record.root(), totals);
    }
  }
  for (const auto& [scope, total] : totals) {
    std::cout << (scope == Scope::response ? "stream" : "--prefix") << ": " << total.lost << " of "
              << total.answers << " answers given up on; " << total.stopped << " of "
              << total.failures << " failures stopped early, saving " << total.saved << " of their "
              << total.bytes << " bytes\n";
    EXPECT_GT(total.stopped, total.failures / 10);
  }
}

}  // namespace
}  // namespace holdform::prefix
