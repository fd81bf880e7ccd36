// Times holdform and simdjson. See bench/timing.py for the protocol.
#include <simdjson.h>

#include <ctime>
#include <functional>
#include <iostream>
#include <string>

#include "holdform/diagnose.hpp"

namespace {

using holdform::json::Value;

/// Does the work once, and gives the number of faults found.
using Job = std::function<std::size_t()>;

Job make_job(std::string_view tool, const std::string& schema, const std::string& text) {
  if (tool == "simdjson") {
    return [parser = std::make_shared<simdjson::dom::parser>(),
            padded = std::make_shared<simdjson::padded_string>(text)] {
      return std::size_t{parser->parse(*padded).error() == simdjson::SUCCESS ? 0U : 1U};
    };
  }
  if (tool == "compile") {
    return [schema] {
      return std::size_t{holdform::Schema::parse(schema).source().is_null() ? 1U : 0U};
    };
  }
  return [compiled = holdform::Schema::parse(schema), text,
          verdict = std::make_shared<holdform::Verdict>()] {
    holdform::diagnose(compiled, text, {}, *verdict);
    return verdict->findings().size();
  };
}

double cpu_seconds() {
  std::timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

void serve() {
  for (std::string line; std::getline(std::cin, line);) {
    const auto request = holdform::json::Document::parse(line);
    const auto field = [&](std::string_view key) {
      return request.root().find(key).value_or(Value());
    };
    const Job job = make_job(field("tool").string(), std::string(field("schema").string()),
                             std::string(field("text").string()));
    const std::size_t faults = job();
    const std::int64_t count = field("count").to_integer().value_or(1);
    const double start = cpu_seconds();
    for (std::int64_t round = 0; round < count; ++round) job();
    std::cout << '[' << cpu_seconds() - start << ',' << faults << ']' << std::endl;
  }
}

}  // namespace

int main() {
  try {
    serve();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
