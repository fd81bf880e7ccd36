// Reads lines of {"source", "value", "leaves", "rounds"}. For each it indexes the source and places
// the leaves, and answers [median CPU seconds, leaves found].
#include <algorithm>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "evidence/locate.hpp"

namespace {

using holdform::json::Value;

std::size_t find_all(std::string_view text, Value root, const std::vector<Value>& leaves) {
  const holdform::Source source{std::string(text)};
  std::size_t found = 0;
  for (const auto& place : holdform::evidence::locate(source, root, leaves)) {
    if (place && holdform::evidence::evidence_at(source, *place).end > 0) ++found;
  }
  return found;
}

void answer(Value request) {
  const auto field = [&](std::string_view key) { return request.find(key).value_or(Value()); };
  const Value root = field("value");
  std::vector<Value> leaves;
  for (const Value pointer : field("leaves").items()) {
    leaves.push_back(root.at(pointer.string()).value());
  }
  std::ranges::sort(leaves, {}, [](Value leaf) { return leaf.span().begin; });
  std::vector<double> seconds(std::size_t(field("rounds").to_integer().value_or(1)));
  std::size_t found = 0;
  for (double& taken : seconds) {
    const std::clock_t start = std::clock();
    found = find_all(field("source").string(), root, leaves);
    taken = double(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(seconds);
  std::cout << '[' << seconds[seconds.size() / 2] << ',' << found << "]\n";
}

}  // namespace

int main() {
  try {
    for (std::string line; std::getline(std::cin, line);) {
      answer(holdform::json::Document::parse(line).root());
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
