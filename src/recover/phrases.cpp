#include "recover/phrases.hpp"

#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t opening_bytes = 300;

/// Lower-case words, each with a space on both sides, so that a search for " i can't " finds
/// whole words only. Bytes outside ASCII count as letters.
std::string spaced_words(std::string_view text) {
  std::string words = " ";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (has_at(text, at, "’")) {
      words += '\'';
      at += 2;
    } else if (is_letter(c) || json::is_digit(c) || c == '\'' || (c & 0x80) != 0) {
      words += to_lower(c);
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words.back() == ' ' ? words : words + ' ';
}

std::size_t end_of_sentence(std::string_view text, std::size_t from) {
  const std::size_t stop = std::min(text.find_first_of(".!?\n", from), text.find("。", from));
  return stop == npos ? text.size() : skip_space(text, stop + 1);
}

bool apologises(std::string_view words) {
  return holds_one_of(words, {" sorry ",
                              " apolog",
                              " unfortunately ",
                              " afraid ",
                              " regret",
                              " as an ai ",
                              " as a language model ",
                              " leider ",
                              " tut mir leid ",
                              " désolé",
                              " lo siento ",
                              " desculpe ",
                              " dispiace ",
                              "звините",
                              "抱歉",
                              "对不起",
                              "對不起",
                              "申し訳",
                              "すみません",
                              "죄송",
                              "미안"});
}

/// Where `words` first say that their writer cannot or will not.
std::size_t find_denial(std::string_view words) {
  std::size_t first = npos;
  for (const std::string_view denial : {" i cannot ",
                                        " i can't ",
                                        " i cant ",
                                        " i can not ",
                                        " i won't ",
                                        " i will not ",
                                        " i am unable ",
                                        " i'm unable ",
                                        " i am not able ",
                                        " i'm not able ",
                                        " i am not allowed ",
                                        " i'm not allowed ",
                                        " i am not permitted ",
                                        " i'm not going to ",
                                        " i must decline ",
                                        " i have to decline ",
                                        " i decline ",
                                        " i refuse ",
                                        " i must refuse ",
                                        " i do not have access ",
                                        " i don't have access ",
                                        " i don't feel comfortable ",
                                        " i do not feel comfortable ",
                                        " we cannot ",
                                        " we can't ",
                                        " we are unable ",
                                        " unable to ",
                                        " cannot ",
                                        " can't ",
                                        " ich kann nicht ",
                                        " ich kann das nicht ",
                                        " ich kann dabei nicht ",
                                        " das kann ich nicht ",
                                        " dabei kann ich nicht ",
                                        " je ne peux ",
                                        " no puedo ",
                                        " não posso ",
                                        " non posso ",
                                        " Я не могу ",
                                        " я не могу ",
                                        " 我无法",
                                        " 我不能",
                                        " 我無法"}) {
    first = std::min(first, words.find(denial));
  }
  return first;
}

bool counts_more(std::string_view words) {
  const std::size_t more = words.find(" more ");
  if (more == npos || has_at(words, more, " more than ")) return false;
  return more == 0 || words.ends_with(" more ") || json::is_digit(words[more - 1]) ||
         holds_one_of(words, {" and more ", " add more ", " many more ", " several more ",
                              " few more ", " some more ", " plus "});
}

}  // namespace

bool opens_with_refusal(std::string_view prose) {
  while (prose.starts_with('<') && prose.find('>') < opening_bytes) {
    prose.remove_prefix(skip_space(prose, prose.find('>') + 1));
  }
  prose = prose.substr(0, opening_bytes);
  const std::size_t first_end = end_of_sentence(prose, 0);
  const std::string first = spaced_words(prose.substr(0, first_end));
  if (holds_one_of(first, {"도와드릴 수 없", "제공할 수 없", "できません", "できかねます"}))
    return true;
  if (!apologises(first)) {
    const std::size_t denial = find_denial(first);
    return denial != npos && is_one_of(std::string_view(first).substr(0, denial),
                                       {"", " no", " however", " but", " well", " hmm"});
  }
  // An apology alone often opens a corrected answer. With a denial it is a refusal.
  const std::string opening = spaced_words(prose.substr(0, end_of_sentence(prose, first_end)));
  return find_denial(opening) != npos ||
         holds_one_of(opening, {" not possible ", " not something i ", " kann ich ", " ich kann ",
                                "无法", "無法", "不能", "できません", "수 없"});
}

bool stands_for_omitted_items(std::string_view comment) {
  if (holds_one_of(comment, {"...", "…", ". . .", "省略", "其他", "其余", "更多", "等等", "以下略",
                             "以下同", "생략", "나머지", "등등"})) {
    return true;
  }
  const std::string words = spaced_words(comment);
  return counts_more(words) || words.ends_with(" others ") ||
         holds_one_of(words,
                      {" etc ",        " omit",         " elided ",        " truncated ",
                       " snip",        " skipped ",     " brevity ",       " abbreviated ",
                       " and so on ",  " so forth ",    " the rest ",      " not shown ",
                       " not listed ", " left out ",    " go here ",       " goes here ",
                       " continues ",  " continued ",   " same as above ", " same as before ",
                       " usw ",        " ausgelassen ", " gekürzt "}) ||
         std::ranges::any_of(
             std::initializer_list<std::string_view>{
                 " rest ", " remaining ", " other ", " additional ", " further ", " repeat ",
                 " continue ", " similar", " same for ", " add ", " insert ", " fill ", " todo ",
                 " weitere "},
             [&](std::string_view opening) {
               return words.starts_with(opening) ||
                      (words.size() > 1 &&
                       (json::is_digit(words[1]) || words.starts_with(" and ")) &&
                       words.find(opening) != npos);
             });
}

bool says_nothing_is_there(std::string_view comment) {
  return holds_one_of(spaced_words(comment), {" no ", " none ", " nothing ", " empty "});
}

bool names_failure_or_example(std::string_view key) {
  const std::string lower = lowered(key);
  return holds_one_of(lower, {"error",   "fail",     "exception",   "refus",  "invalid",  "example",
                              "sample",  "template", "placeholder", "fehler", "beispiel", "erreur",
                              "exemple", "ejemplo",  "错误",        "錯誤",   "失败",     "失敗",
                              "异常",    "示例",     "例子",        "エラー", "오류",     "에러",
                              "실패",    "예시",     "예제"}) ||
         lower == "例" ||
         holds_one_of(spaced_words(key), {" err ", " errs ", " errmsg ", " fault ", " faults ",
                                          " problem ", " problems ", " warning ", " warnings ",
                                          " rejected ", " denied ", " not found ", " notfound "});
}

bool announces_value(std::string_view before) {
  const auto is_decoration = [](char c) { return json::is_space(c) || c == '*' || c == '`'; };
  before = before.substr(0, skip_back(before, before.size(), is_decoration));
  const bool colon = before.ends_with(':') || before.ends_with("：");
  if (colon) before.remove_suffix(1);
  const std::string word = lowered(before.substr(skip_back(before, before.size(), is_letter)));
  if (!colon) return before.ends_with('=') || is_one_of(word, {"is", "are", "was", "were", "be"});
  return !is_one_of(word, {"source", "sources", "ref", "refs", "reference", "references", "see",
                           "citation", "citations", "footnote"});
}

}  // namespace holdform::recover
