#include "schema/comparison.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "text/strings.hpp"

namespace holdform::schema {
namespace {

constexpr double usual_fuzzy = 0.85;

[[noreturn]] void refuse_setting(const std::string& problem, json::Value given) {
  throw std::invalid_argument("x-compare" + problem + ", not " +
                              text::clipped(json::to_string(given), 60, "..."));
}

bool flag_setting(json::Member setting) {
  if (!setting.value.is_boolean()) {
    refuse_setting(": " + std::string(setting.name()) + " takes true or false", setting.value);
  }
  return setting.value.is_true();
}

double tolerance_setting(json::Member setting) {
  const double size = setting.value.to_double().value_or(-1);
  if (size < 0 || std::isinf(size)) {
    refuse_setting(": " + std::string(setting.name()) + " takes a number from 0", setting.value);
  }
  return size;
}

double fuzzy_setting(json::Value given) {
  if (given.is_boolean()) return given.is_true() ? usual_fuzzy : 1;
  const double share = given.to_double().value_or(0);
  if (share <= 0 || share > 1) refuse_setting(": fuzzy takes a share above 0, up to 1", given);
  return share;
}

ScalarRule::Dates date_setting(json::Value given) {
  using Dates = ScalarRule::Dates;
  if (given.is_boolean()) return given.is_true() ? Dates::unambiguous : Dates::no;
  if (given.string() == "day_first") return Dates::day_first;
  if (given.string() == "month_first") return Dates::month_first;
  refuse_setting(R"(: date takes true, false, "day_first" or "month_first")", given);
}

void take_setting(json::Member setting, ScalarRule& rule) {
  const std::string_view key = setting.name();
  if (key == "ignore") {
    rule.ignore = flag_setting(setting);
  } else if (key == "exact") {
    rule.exact = flag_setting(setting);
  } else if (key == "date") {
    rule.dates = date_setting(setting.value);
  } else if (key == "fuzzy") {
    rule.fuzzy = fuzzy_setting(setting.value);
  } else if (key == "tolerance") {
    rule.tolerance = tolerance_setting(setting);
  } else if (key == "relative_tolerance") {
    rule.relative_tolerance = tolerance_setting(setting);
  } else {
    refuse_setting(
        " has the settings tolerance, relative_tolerance, date, fuzzy, exact, ordered and ignore",
        setting.key);
  }
}

}  // namespace

Comparison read_comparison(json::Value mark) {
  const std::string_view word = mark.string();
  if (word == "ordered") return {.ordered = true};
  if (word == "default") return {ScalarRule{}};
  if (word == "exact") return {ScalarRule{.exact = true}};
  if (word == "date") return {ScalarRule{.dates = ScalarRule::Dates::unambiguous}};
  if (word == "fuzzy") return {ScalarRule{.fuzzy = usual_fuzzy}};
  if (word == "ignore") return {ScalarRule{.ignore = true}};
  if (mark.is_boolean()) return {ScalarRule{.ignore = !mark.is_true()}};
  if (!mark.is_object()) {
    refuse_setting(R"( takes "exact", "date", "fuzzy", "ordered", "ignore", "default", or )"
                   R"(settings such as {"tolerance": 0.01})",
                   mark);
  }
  Comparison comparison;
  for (const json::Member setting : mark.members()) {
    if (setting.name() == "ordered") {
      comparison.ordered = flag_setting(setting);
    } else {
      take_setting(setting,
                   comparison.scalars ? *comparison.scalars : comparison.scalars.emplace());
    }
  }
  return comparison;
}

}  // namespace holdform::schema
