#include "recover/retractions.hpp"

#include <string>
#include <utility>
#include <vector>

#include "recover/clauses.hpp"
#include "recover/missing_input.hpp"
#include "recover/phrase_set.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr auto retractions = phrases(
    " . wait , ", " . wait . ", " . wait no ", " . wait wrong ", " got that wrong ",
    " got it wrong ", " that is the wrong ", " . corrected : ", " . wait that", " but wait ",
    " oh wait ", " no wait ", " , wait , ", " . hold on ", " . oh no ", " . sorry , ",
    " . apologies , ", " . my apologies , ", " . update : ", " on closer inspection ",
    " looking again ", " i mixed up ", " i confused ", " this is not correct ",
    " this is not right ", " this is not the right ", " . entschuldigung , ", " . pardon , ",
    " . désolé , ", " . perdón , ", " . lo siento , ", " . scusa , ", " . desculpe , ",
    " . извините , ", " . простите , ", " . 抱歉 , ", " . 对不起 , ", " . すみません , ",
    " . 죄송합니다 ", " . no , ", " . hmm", " . oops ", " . whoops ", " . actually , ",
    " . actually no ", " . actually the ", " . actually it", " but actually ", " . correction ",
    " . edit : ", " scratch that ", " on second thought", " on reflection ", " never mind ",
    " take that back ", " i retract ", " i made a mistake ", " i made an error ", " my mistake ",
    " my bad ", " i was wrong ", " i misread ", " i miscounted ", " i miscalculated ", " i meant ",
    " let me reconsider ", " let me rethink ", " let me recalc", " let me recount ",
    " let me correct ", " let me fix ", " let me redo ", " let me re ", " let me try again ",
    " . disregard ", " please disregard ", " ignore that ", " ignore the above ", " ignore this ",
    " do not use this ", " don't use this ", " that is wrong ", " that's wrong ",
    " that was wrong ", " this is wrong ", " above is wrong ", " that is incorrect ",
    " that's incorrect ", " this is incorrect ", " above is incorrect ", " that is not right ",
    " that's not right ", " that is not correct ", " that's not correct ", " my answer is wrong ",
    " my answer is incorrect ", " my answer was wrong ", " that answer is wrong ",
    " that can't be right ", " . moment , ", " . warte , ", " . nein , ", " . korrektur ",
    " das ist falsch ", " das stimmt nicht ", " mein fehler ", " . attendez , ", " . attends , ",
    " . non , ", " c'est faux ", " je me suis trompé", " . espera , ", " . espere , ",
    " . corrección ", " me equivoqué ", " me he equivocado ", " eso es incorrecto ",
    " eso está mal ", " . aspetta , ", " . correzione ", " ho sbagliato ", " . anzi ",
    " . correção ", " me enganei ", " . não , ", " está errado ", " . wacht , ", " dat klopt niet ",
    " . czekaj , ", " . стоп , ", " . подождите , ", " . погодите , ", " . нет , ", " это неверно ",
    " я ошиб", " . исправление ", " . 等等 ", " . 等一下", " 不对 ", " 不對 ", "更正", "我错了",
    "算错", "搞错", "弄错", "看错", "上面的答案有误", "待って", " . いや ", "訂正", "間違えました",
    "間違いでした", "잠깐", " . 아니 ", "정정", "틀렸");

constexpr auto disclaimers = phrases(
    " just an example ", " only an example ", " above is an example ", " this is an example . ",
    " this is an example , ", " an example only ", " the real values ", " the actual values ",
    " send me the text ", " please provide the text ", " please paste ", " just a sample ",
    " just a template ", " only a template ", " just a placeholder ", " only a placeholder ",
    " are placeholders ", " just placeholders ", " placeholder values ", " placeholder data ",
    " example values ", " example data ", " dummy data ", " dummy values ", " are made up ",
    " i invented ", " i made up ", " are fictional ", " with your actual ", " provide the actual ",
    " nur ein beispiel", " qu'un exemple ", " juste un exemple ", " solo un ejemplo ",
    " solo un esempio ", " apenas um exemplo ", " просто пример ", " лишь пример ",
    " только пример ", "只是示例", "只是一个示例", "仅为示例", "仅是示例", "あくまで例", "一例です",
    "예시일 뿐", "예시입니다");

/// The short strings and numbers in a value, as `clauses_of` spells them, and their keys.
class Scalars {
 public:
  explicit Scalars(json::Value value) { add({}, value); }

  [[nodiscard]] bool occur_in(std::string_view words) const {
    return std::ranges::any_of(entries_,
                               [&](const Entry& entry) { return words.find(entry.words) != npos; });
  }
  [[nodiscard]] bool include(std::string_view words) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return words == entry.words; });
  }

  /// Whether `words` call a field wrong, or give it another value and never the one that it has.
  [[nodiscard]] bool are_restated_in(std::string_view words) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      const std::string key = spelt(entry.key);
      if (key.size() < 3 || !text::holds(words, key)) return false;
      const bool is_replaced = is_number(entry.words)
                                   ? gives_number(words, key)
                                   : words.find(" . the" + key + "should be ") == 0 ||
                                         words.find(key + "is actually ") != npos;
      return words.find(" the" + key + "is wrong ") != npos ||
             (is_replaced && words.find(entry.words) == npos);
    });
  }

  /// Whether `words` hold a number as long as one of these, and none of these.
  [[nodiscard]] bool have_rival_in(std::string_view words) const {
    bool has_rival = false;
    for (std::size_t at = 0, end = 0; at < words.size(); at = end + 1) {
      end = skip(words, at, [](char c) { return text::is_digit(c) || c == '.'; });
      if (!text::is_digit(words[at])) continue;
      const std::string number = std::string(" ").append(words.substr(at, end - at)).append(" ");
      if (include(number)) return false;
      has_rival |= std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry.words.size() == number.size() && is_number(entry.words);
      });
    }
    return has_rival;
  }

 private:
  static constexpr std::size_t most_entries = 32;
  static constexpr std::size_t longest_entry = 80;

  struct Entry {
    std::string_view key;
    std::string words;
  };

  static std::string spelt(std::string_view text) {
    return std::string(first_clause(std::string_view(clauses_of(text)).substr(2)));
  }

  static bool is_number(std::string_view words) {
    return words.size() > 2 && words.find(' ', 1) + 1 == words.size() &&
           words.find_first_not_of(" 0123456789.") == npos;
  }

  static bool gives_number(std::string_view words, std::string_view key) {
    for (std::size_t at = words.find(key); at != npos; at = words.find(key, at + 1)) {
      const std::string_view rest = words.substr(at + key.size() - 1, longest_entry);
      for (const std::string_view link :
           {" : ", " is ", " is actually ", " is really ", " is now ", " should be ", " must be ",
            " should read ", " should have been "}) {
        if (rest.starts_with(link) && is_number(first_clause(rest.substr(link.size() - 1))))
          return true;
      }
    }
    return false;
  }

  void add(std::string_view key, json::Value value) {
    if (entries_.size() == most_entries || key.size() > longest_entry) return;
    for (const json::Member member : value.members()) add(member.name(), member.value);
    for (const json::Value item : value.items()) add({}, item);
    if (value.is_container() || value.string().size() > longest_entry) return;
    std::string words = spelt(value.is_string() ? value.string() : json::to_string(value));
    if (words.size() > 2 && words.size() <= longest_entry)
      entries_.push_back({key, std::move(words)});
  }

  std::vector<Entry> entries_;
};

/// Whether `test(before, after)` holds at any of the phrases, given the clause before it and the
/// rest of its sentence.
template <typename Phrases, typename Test>
bool at_any(std::string_view words, const Phrases& links, Test test) {
  static constexpr std::size_t reach = 120;
  return links.any_occurrence(words, [&](std::size_t at, std::string_view link) {
    std::string_view rest = words.substr(at + link.size(), reach);
    rest.remove_prefix(skip(rest, 0, [](char c) { return c == ' ' || c == ':'; }));
    const std::size_t from = at - std::min(at, reach);
    const std::string after = " " + std::string(rest);
    return test(last_part(words.substr(from, at + 1 - from), ".,:"),
                after.substr(0, after.find(" . ")) + " ");
  });
}

/// "The correct answer is 744" and "744, not 26" confirm one value and take back another.
bool gives_another_value(std::string_view words, const Scalars& scalars) {
  const auto differs = [&](std::string_view /*before*/, std::string_view after) {
    // "the sum of the roots" describes the answer, and gives no other.
    const bool describes =
        holds_one_of(first_clause(after), {" the ", " above ", " shown ", " provided ", " based "});
    return after.size() > 2 && !describes && !scalars.occur_in(after);
  };
  const auto is_denied = [&](std::string_view before, std::string_view after) {
    return scalars.include(first_clause(after)) && !scalars.occur_in(before);
  };
  static constexpr auto corrections = phrases(
      " correct answer is ", " corrected answer is ", " right answer is ", " real answer is ",
      " actual answer is ", " final answer is ", " answer should be ", " answer is actually ",
      " correct value is ", " richtige antwort ist ", " richtig ist ", " bonne réponse est ",
      " respuesta correcta es ", " risposta corretta è ", " resposta correta é ",
      " правильный ответ ", "正确答案是", "正确答案应", "正しい答えは", "正しくは");
  static constexpr auto denials =
      phrases(" , not ", " , nicht ", " , pas ", " et non ", " , no ", " , non ", " , não ",
              " , niet ", " , nie ", " а не ", " , 不是", " , 而不是");
  return scalars.are_restated_in(words) || at_any(words, corrections, differs) ||
         at_any(words, denials, is_denied);
}

/// Whether the text turns against the value at once, with another number: "But she is 37 now."
bool opposes_number(std::string_view words, const Scalars& scalars) {
  static constexpr auto contrasts = phrases(
      " . but ", " . however ", " . though ", " . in fact ", " . actually ", " . or rather ",
      " . sorry ", " . aber ", " . doch ", " . eigentlich ", " . mais ", " . en fait ", " . pero ",
      " . en realidad ", " . ma ", " . in realtà ", " . mas ", " . na verdade ", " . maar ",
      " . eigenlijk ", " . ale ", " . men ", " . ama ", " . aslında ", " . tapi ", " . nhưng ",
      " . но ", " . хотя ", " . на самом деле ", " . але ", " . 但", " . 不过", " . 其实",
      " . 实际上", " . しかし", " . でも", " . 実は", " . 하지만", " . 사실", " . لكن", " . लेकिन");
  const std::string_view sentence = words.substr(0, words.find(" . ", 2));
  return contrasts.find_in(sentence) == 0 && scalars.have_rival_in(sentence);
}

/// "(and 40 more)", "..." and "etc." directly after a value.
bool goes_on_with_omission(std::string_view after) {
  const std::string_view rest =
      after.substr(skip(after, 0, [](char c) { return c == ',' || c == '*' || c == ' '; }));
  const std::string_view line = rest.substr(0, rest.find('\n'));
  if (line.starts_with("...") || line.starts_with("…")) return true;
  const bool is_aside = line.starts_with('(') || line.starts_with("（") || line.starts_with('+') ||
                        text::is_lower(byte_at(line, 0));
  if (!is_aside || line.size() > 80) return false;
  // Without a count, "(no other trees)" and "let me know if you need more" leave nothing out.
  return line.find_first_of("0123456789") != npos
             ? stands_for_omitted_items(line, true)
             : holds_one_of(clauses_of(line),
                            {" etc ", " and more ", " many more ", " and so on ", " and others ",
                             " truncated ", " brevity ", " rest omitted ", " items omitted ",
                             " entries omitted ", " rows omitted ", " goes on ", " usw ",
                             " und weitere ", " y más ", "省略", "等等", "생략"});
}

/// Whether one of the phrases occurs outside a sentence such as "If this is wrong, tell me".
template <typename Phrases>
bool asserts_one_of(std::string_view words, const Phrases& list) {
  static constexpr auto conditions =
      phrases(" if ", " whether ", " in case ", " falls ", " wenn ", " si ", " se ", " если ",
              "如果", "如有", " 若", "場合", "경우");
  for (std::size_t at = 0;; ++at) {
    const std::size_t ahead = list.find_in(words.substr(at));
    if (ahead == npos) return false;
    at += ahead;
    const std::size_t from = at - std::min<std::size_t>(at, 80);
    if (has_at(words, at, " . ") ||
        !conditions.occurs_in(last_part(words.substr(from, at + 1 - from), "."))) {
      return true;
    }
  }
}

}  // namespace

bool takes_back(std::string_view after, json::Value value) {
  if (goes_on_with_omission(after)) return true;
  const std::string words = clauses_of(after) + ". ";
  const Scalars scalars(value);
  return asserts_one_of(words, retractions) || asserts_one_of(words, disclaimers) ||
         says_input_is_missing(words) || opposes_number(words, scalars) ||
         gives_another_value(words, scalars);
}

}  // namespace holdform::recover
