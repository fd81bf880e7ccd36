// What the analysis is told of one answer that was held against the right one.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "holdform/json.hpp"
#include "statistics/accuracy.hpp"

namespace holdform::statistics {

enum class Score : std::uint8_t { right, wrong, missed, invented };

struct Scorecard {
  /// One scalar. What is absent is null.
  struct Scored {
    Score score = Score::right;
    json::Value got;
    json::Value expected;
  };
  struct Field {
    Scores values;
    std::optional<Scored> first_mistake;
  };

  bool has_value = false;
  json::Value got;
  json::Value expected;
  Scores values;
  /// Those of the scalars that were doubted.
  Scores doubted;
  std::map<std::string, Field, std::less<>> fields;

  [[nodiscard]] bool is_perfect() const { return has_value && values.mistakes() == 0; }

  void add(const std::string& field, const Scored& scalar, bool is_doubted) {
    const auto is = [&](Score score) { return std::uint64_t(scalar.score == score); };
    const Scores one{is(Score::right), is(Score::wrong), is(Score::missed), is(Score::invented)};
    values.add(one);
    if (is_doubted) doubted.add(one);
    Field& row = fields[field];
    row.values.add(one);
    if (!row.first_mistake && scalar.score != Score::right) row.first_mistake = scalar;
  }
};

/// A record that answers a question, which a second opinion does not.
struct Grade {
  /// Null if it has no right answer.
  const Scorecard* card = nullptr;
  DoubtEffect doubts;
  /// Its id, or else its question's, in the form that right answers are joined by.
  std::string id;
  /// Whether the right answer was found by that id.
  bool is_joined = false;
  /// A fingerprint that the attempts of its retry chain share; nothing if it is in none.
  std::optional<std::uint64_t> chain;
};

}  // namespace holdform::statistics
