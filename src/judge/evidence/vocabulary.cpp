#include "evidence/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "evidence/words.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

constexpr auto short_forms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"inc", "incorporated"},
    {"corp", "corporation"},
    {"co", "company"},
    {"ltd", "limited"},
    {"pvt", "private"},
    {"bros", "brothers"},
    {"dept", "department"},
    {"univ", "university"},
    {"assn", "association"},
    {"st", "street"},
    {"rd", "road"},
    {"ave", "avenue"},
    {"blvd", "boulevard"},
    {"ste", "suite"},
    {"apt", "apartment"},
    {"bldg", "building"},
    {"str", "strasse"},
    {"avda", "avenida"},
    {"prof", "professor"},
    {"approx", "approximately"},
    {"intl", "international"},
});

const std::vector<std::string>& korean_particles() {
  static const std::vector<std::string> particles = [] {
    std::vector<std::string> folded;
    for (const std::string_view particle :
         {"은",       "는",       "이",   "가",     "을",     "를",   "의",     "에",
          "에서",     "에게",     "께",   "께서",   "한테",   "와",   "과",     "로",
          "으로",     "로서",     "로써", "으로서", "으로써", "도",   "만",     "부터",
          "까지",     "보다",     "처럼", "마다",   "나",     "랑",   "하고",   "며",
          "고",       "라",       "라고", "라는",   "란",     "다",   "인",     "임",
          "입니다",   "입니까",   "였다", "였고",   "였으며", "었다", "었고",   "었으며",
          "였습니다", "었습니다", "예요", "에요",   "님",     "씨",   "들",     "측",
          "귀하",     "귀중",     "한다", "했다",   "하는",   "하여", "합니다", "했습니다",
          "된다",     "됩니다"}) {
      folded.emplace_back(Words(particle).folded());
    }
    return folded;
  }();
  return particles;
}

bool is_made_of_particles(std::string_view ending, int most) {
  if (ending.empty()) return true;
  return most > 0 && std::ranges::any_of(korean_particles(), [&](const std::string& particle) {
           return ending.starts_with(particle) &&
                  is_made_of_particles(ending.substr(particle.size()), most - 1);
         });
}

}  // namespace

bool is_negation(std::string_view word) {
  return text::is_one_of(
      word, {"no",     "not",    "non",   "nor",   "never", "none", "neither", "nowhere", "without",
             "cannot", "except", "nicht", "kein",  "keine", "ohne", "nie",     "ne",      "pas",
             "sans",   "jamais", "sin",   "nunca", "nao",   "sem",  "senza",   "niet",    "geen",
             "zonder", "не",     "нет",   "без",   "不",    "未",   "無",      "无",      "非"});
}

bool is_article(std::string_view word) {
  return word == "a" || word == "an" || word == "the";
}

bool is_plural(std::string_view word) {
  return word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us");
}

bool may_be_abbreviation(std::string_view word) {
  return text::count_code_points(word.substr(0, 16)) <= 3 ||
         (text::is_ascii(word[0]) && word.substr(0, 8).find_first_of("aeiouy") == word.npos) ||
         word.ends_with("str") ||
         std::ranges::any_of(short_forms, [&](const auto& form) { return form.first == word; });
}

bool is_abbreviated(std::string_view one, std::string_view other) {
  if (one.size() > other.size()) std::swap(one, other);
  return std::ranges::find(short_forms, std::pair(one, other)) != short_forms.end();
}

bool is_misspelt(std::string_view one, std::string_view other) {
  if (one.size() > other.size()) std::swap(one, other);
  if (other.size() - one.size() > 1 || one.size() < 3 || one.size() > 64) return false;
  const auto at = std::size_t(std::ranges::mismatch(one, other).in1 - one.begin());
  if (at == one.size()) return other.substr(at) == "s";
  if (one.size() < 7 || at < 3 || at + 2 >= one.size() || !text::is_ascii(other[at])) return false;
  if (one.size() < other.size()) return one.substr(at) == other.substr(at + 1);
  return one[at] == other[at + 1] && one[at + 1] == other[at] &&
         one.substr(at + 2) == other.substr(at + 2);
}

bool is_korean_particle(std::string_view ending) {
  return is_made_of_particles(ending, 3);
}

bool is_han_numeral(std::string_view word) {
  return text::is_one_of(word, {"〇", "零", "一", "二", "三", "四", "五", "六", "七", "八", "九",
                                "十", "百", "千", "万", "萬", "亿", "億"});
}

}  // namespace holdform::evidence
