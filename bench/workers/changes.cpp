// Simulates LOGS logs of each scenario, and prints a line of tab-separated counts for each.
#include <iostream>
#include <string>

#include "analytics/changes/simulation.hpp"

int main(int count, char** arguments) {
  namespace simulation = holdform::changes::simulation;
  if (count != 3) {
    std::cerr << "usage: changes_worker LOGS FIRST_SEED\n";
    return 2;
  }
  for (const auto& kind : {simulation::steady_scenarios(), simulation::changing_scenarios()}) {
    for (const simulation::Scenario& scenario : kind) {
      const auto score =
          simulation::score(scenario, std::stoi(arguments[1]), std::stoull(arguments[2]));
      std::cout << scenario.name << '\t' << scenario.changes.size() << '\t' << score.right << '\t'
                << score.explained << '\t';
      if (!score.minutes_off.empty()) std::cout << score.minutes_off[score.minutes_off.size() / 2];
      std::cout << '\n' << std::flush;
    }
  }
}
