#include "statistics/random.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

namespace holdform::statistics {

namespace {

constexpr std::uint64_t golden_step = 0x9E3779B97F4A7C15;

std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

/// Stirling's series, since lgamma writes to a global.
double stirling(double count) {
  if (count < 2) return 0;
  return (count + 0.5) * std::log(count) - count + std::log(2 * std::numbers::pi) / 2 +
         1 / (12 * count) - 1 / (360 * count * count * count);
}

/// A bootstrap asks for the same few small counts thousands of times.
double log_factorial(double count) {
  static const auto known = [] {
    std::array<double, 2048> table{};
    for (std::size_t at = 0; at < table.size(); ++at) table[at] = stirling(double(at));
    return table;
  }();
  return count < double(known.size()) ? known[std::size_t(count)] : stirling(count);
}

}  // namespace

std::uint64_t fingerprint(std::string_view text, std::uint64_t seed) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t hash = scramble(scramble(seed + golden_step) + text.size());
  std::uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    // Scrambling the word and not the hash lets the processor overlap the rounds.
    hash = std::rotl((hash ^ scramble(word + golden_step)) * golden_step, 29);
  }
  word = 0;
  if (!text.empty()) std::memcpy(&word, text.data(), text.size());
  return scramble(hash ^ word);
}

double Random::uniform() {
  state_ += golden_step;
  return (double(scramble(state_) >> 12U) + 0.5) * 0x1p-52;
}

std::uint64_t Random::binomial(std::uint64_t trials, double chance) {
  const double lesser = std::min(chance, 1 - chance);
  std::uint64_t rarer = 0;
  if (trials > 0 && lesser > 0) {
    rarer = double(trials) * lesser < 10 ? by_inversion(trials, lesser)
                                         : by_rejection(double(trials), lesser);
  }
  return chance > 0.5 ? trials - rarer : rarer;
}

std::uint64_t Random::by_inversion(std::uint64_t trials, double chance) {
  const double odds = chance / (1 - chance);
  double mass = std::pow(1 - chance, double(trials));
  double rest = uniform();
  std::uint64_t count = 0;
  while (rest > mass && mass > 0 && count < trials) {
    rest -= mass;
    mass *= odds * double(trials - count) / double(count + 1);
    ++count;
  }
  return count;
}

/// BTRS, with the letters and constants of Hörmann (1993), "The generation of binomial random
/// variates". It needs a mean of 10 or more.
std::uint64_t Random::by_rejection(double trials, double chance) {
  const double spread = std::sqrt(trials * chance * (1 - chance));
  const double b = 1.15 + 2.53 * spread;
  const double a = -0.0873 + 0.0248 * b + 0.01 * chance;
  const double mode = std::floor((trials + 1) * chance);
  const auto log_mass = [&](double count) {
    return count * std::log(chance / (1 - chance)) - log_factorial(count) -
           log_factorial(trials - count);
  };
  while (true) {
    const double u = uniform() - 0.5;
    const double v = uniform();
    const double edge = 0.5 - std::fabs(u);
    const double count = std::floor((2 * a / edge + b) * u + trials * chance + 0.5);
    if (count < 0 || count > trials) continue;
    if (edge >= 0.07 && v <= 0.92 - 4.2 / b) return std::uint64_t(count);
    const double height = v * (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b);
    if (std::log(height) <= log_mass(count) - log_mass(mode)) return std::uint64_t(count);
  }
}

}  // namespace holdform::statistics
