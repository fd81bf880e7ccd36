#include "recover/phrases.hpp"

#include "recover/phrase_set.hpp"
#include "recover/text.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t opening_bytes = 300;

/// Lower-case words, each with a space on both sides, so that a search for " i can't " finds
/// whole words only. Bytes outside ASCII count as letters.
std::string spaced_words(std::string_view text) {
  std::string words(text.size() + 2, ' ');
  std::size_t size = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool apostrophe = c == "’"[0] && has_at(text, at, "’");
    const bool in_word = is_letter(c) || text::is_digit(c) || c == '\'' || (c & 0x80) != 0;
    words[size] = apostrophe ? '\'' : in_word ? to_lower(c) : ' ';
    size += in_word || words[size - 1] != ' ' ? 1 : 0;
    if (apostrophe) at += 2;
  }
  words.resize(words[size - 1] == ' ' ? size : size + 1);
  return words;
}

/// The length of the one of `openings` that `words` start with, or 0.
std::size_t length_of_opening(std::string_view words,
                              std::initializer_list<std::string_view> openings) {
  for (const std::string_view opening : openings) {
    if (words.starts_with(opening)) return opening.size();
  }
  return 0;
}

std::size_t end_of_sentence(std::string_view text, std::size_t from) {
  std::size_t stop =
      skip(text, from, [](char c) { return c != '.' && c != '!' && c != '?' && c != '\n'; });
  stop = std::min(stop, text.substr(0, stop).find("。", from));
  return skip_space(text, std::min(stop + 1, text.size()));
}

bool apologises(std::string_view words) {
  static constexpr auto apologies = phrases(
      " sorry ", " apolog", " unfortunately ", " afraid ", " regret", " thank", " understand ",
      " appreciate ", " leider ", " tut mir leid ", " désolé", " lo siento ", " desculpe ",
      " dispiace ", "звините", "抱歉", "对不起", "對不起", "申し訳", "すみません", "죄송", "미안");
  return apologies.occurs_in(words);
}

/// Where `words` first say that their writer cannot or will not.
std::size_t find_denial(std::string_view words) {
  std::size_t first = npos;
  static constexpr auto speakers = phrases(" i ", " i'm ", " i'll ", " i'd ", " we ", " we're ");
  for (std::size_t at = 0; first == npos; ++at) {
    const std::size_t ahead = speakers.find_in(words.substr(at));
    if (ahead == npos) break;
    at += ahead;
    std::string_view rest = words.substr(words.find(' ', at + 1));
    while (const std::size_t filler =
               length_of_opening(rest, {" am ", " are ", " was ", " will ", " would ", " really ",
                                        " simply ", " just ", " currently ", " unfortunately ",
                                        " must ", " have to ", " respectfully "})) {
      rest.remove_prefix(filler - 1);
    }
    if (!rest.starts_with(" can't wait ") &&
        length_of_opening(rest, {" cannot ",
                                 " can't ",
                                 " cant ",
                                 " can not ",
                                 " could not ",
                                 " couldn't ",
                                 " won't ",
                                 " not ",
                                 " unable ",
                                 " wasn't able ",
                                 " decline ",
                                 " refuse ",
                                 " rather not ",
                                 " do not assist ",
                                 " don't assist ",
                                 " do not provide ",
                                 " don't provide ",
                                 " do not have access ",
                                 " don't have access ",
                                 " don't feel comfortable ",
                                 " do not feel comfortable "}) > 0 &&
        length_of_opening(rest, {" not sure ", " not certain ", " not given ", " not told ",
                                 " not shown ", " not asked ", " not provided "}) == 0) {
      first = at;
    }
  }
  static constexpr auto denials = phrases(
      " not something i ", " je ne peux ", " no puedo ", " não posso ", " non posso ", " не могу ",
      "无法", "無法", "我不能", " no es posible ", " il m'est impossible ", " ik kan niet ",
      " nie mogę ", "できません", "できかねます", "드릴 수 없", "할 수 없");
  static constexpr auto german_can = phrases(" ich kann ", " kann ich ");
  first = std::min(first, denials.find_in(words));
  if (const std::size_t can = german_can.find_in(words);
      can < first && holds_one_of(words, {" nicht ", " kein"}))
    first = can;
  return length_of_opening(words, {" sorry no ", " unable to ", " cannot ", " can't ",
                                   " could not ", " couldn't "}) > 0
             ? 0
             : first;
}

/// "40 more", "and more", "lots more", but not "more than" or "more accurate".
bool counts_more(std::string_view words) {
  const std::size_t more = words.find(" more ");
  return more != npos && !has_at(words, more, " more than ") &&
         (words.ends_with(" more ") || words.ends_with(" more here ") ||
          (more > 0 && text::is_digit(words[more - 1])) ||
          holds_one_of(words, {" and more ", " add more "}));
}

/// Words that only suggest an omission: "remaining stock" is none, and "remaining fields" is one.
bool hints_at_omission(std::string_view words) {
  return !holds_one_of(words, {" more than "}) &&
         holds_one_of(words,
                      {" more ",       " other",      " rest ",      " remaining ", " additional ",
                       " further ",    " omit",       " skipped ",   " left out ",  " not shown ",
                       " not listed ", " truncated ", " shortened ", " continue",   " repeat",
                       " follow ",     " similar",    " same for ",  " same as ",   " add ",
                       " insert ",     " fill ",      " through ",   " up to ",     " weitere",
                       " restliche",   " más ",       " autres ",    "其他",        "其余",
                       "更多",         "还有",        "나머지",      " 외 ",        " 他"});
}

bool names_parts(std::string_view words) {
  return holds_one_of(words, {" fields ", " keys ", " items ", " entries ", " properties ",
                              " values ", " members ", " rows ", " records ", " elements ",
                              " data ", " here ", " above ", " felder ", "字段", "필드"});
}

}  // namespace

bool opens_with_refusal(std::string_view prose) {
  while (prose.starts_with('<') && prose.find('>') < opening_bytes) {
    prose.remove_prefix(skip_space(prose, prose.find('>') + 1));
  }
  prose = prose.substr(0, opening_bytes);
  // By far the commonest opening, and one that presents the value.
  if (has_at_any_case(prose, 0, "here")) return false;
  std::size_t end = end_of_sentence(prose, 0);
  std::string words = spaced_words(prose.substr(0, end));
  // An apology alone often opens a corrected answer, so the next sentence decides.
  for (std::size_t last = 0;
       end < prose.size() && apologises(std::string_view(words).substr(last));) {
    last = words.size() - 1;
    end = end_of_sentence(prose, end);
    words = spaced_words(prose.substr(0, end));
  }
  const std::size_t denial = find_denial(words);
  if (denial == npos) return false;
  // "Here it is, since I cannot attach files" and "I could not find a date, so I used null".
  return !holds_one_of(std::string_view(words).substr(0, denial + 1),
                       {" here is ", " here's ", " here it ", " here are "}) &&
         !holds_one_of(std::string_view(words).substr(denial),
                       {" so i used ", " so i left ", " so i set "});
}

bool stands_for_omitted_items(std::string_view comment, bool among_items) {
  if (holds_one_of(comment,
                   {"..", "…", ". . .", "省略", "等等", "以下略", "以下同", "생략", "등등"}))
    return true;
  const std::string words = spaced_words(comment);
  if (counts_more(words) ||
      holds_one_of(words,
                   {" etc ", " elided ", " snip", " brevity ", " and so on ", " so forth ",
                    " go here ", " goes here ", " usw ", " und so weiter ", " ausgelassen ",
                    " gekürzt ", " goes on ", " list continues ", " to be continued ",
                    " ainsi de suite ", " así sucesivamente ", " и так далее ", " и т д "})) {
    return true;
  }
  const bool counts_a_part = words.starts_with(" first ") && words.find(" of ") != npos;
  const bool is_bare = std::count(words.begin(), words.end(), ' ') == 2 ||
                       length_of_opening(words, {" and ", " rest ", " others "}) > 0;
  return among_items
             ? counts_a_part || hints_at_omission(words)
             : hints_at_omission(words) &&
                   (names_parts(words) || (is_bare && words.size() > 1 && is_letter(words[1])));
}

bool says_nothing_is_there(std::string_view comment) {
  return holds_one_of(spaced_words(comment), {" no ", " none ", " nothing ", " empty "});
}

bool names_failure_or_example(std::string_view key) {
  const std::string lower = lowered(key);
  return holds_one_of(lower, {"error",  "fail",     "exception",   "refus", "invalid",  "example",
                              "sample", "template", "placeholder", "fehl",  "beispiel", "erreur",
                              "exempl", "ejemplo",  "esempio",     "шибк",  "ример",    "错误",
                              "錯誤",   "失败",     "失敗",        "异常",  "示例",     "例子",
                              "エラー", "오류",     "에러",        "실패",  "예시",     "예제"}) ||
         lower == "例" ||
         holds_one_of(spaced_words(key), {" err ", " erro ", " errs ", " errmsg ", " fault ",
                                          " faults ", " demo ", " e g ", " warning ", " warnings ",
                                          " rejected ", " denied ", " not found ", " notfound "});
}

}  // namespace holdform::recover
