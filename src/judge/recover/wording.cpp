#include "recover/wording.hpp"

#include <array>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "recover/phrase_set.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t introduction_bytes = 400;

/// Appends the character at `at` in lower case, for Latin-1 and Cyrillic. Returns its length.
std::size_t append_lowered(std::string_view text, std::size_t at, std::string& out) {
  const auto first = static_cast<unsigned char>(text[at]);
  const auto second = static_cast<unsigned char>(byte_at(text, at + 1));
  const bool is_capital = (first == 0xC3 && second >= 0x80 && second <= 0x9E) ||
                          (first == 0xD0 && second >= 0x90 && second <= 0xAF);
  if (!is_capital) {
    out += text[at];
    return 1;
  }
  const bool wraps = second >= 0xA0;
  out += char(wraps ? first + 1 : first);
  out += char(wraps ? second - 0x20 : second + 0x20);
  return 2;
}

/// The ASCII mark that does the job of the punctuation at `at`, and its length; 0 if none is there.
std::pair<char, std::size_t> wide_mark_at(std::string_view text, std::size_t at) {
  static constexpr auto marks = std::to_array<std::pair<std::string_view, char>>({{"。", '.'},
                                                                                  {"！", '.'},
                                                                                  {"？", '.'},
                                                                                  {"…", '.'},
                                                                                  {"：", ':'},
                                                                                  {"，", ','},
                                                                                  {"、", ','},
                                                                                  {"；", ','},
                                                                                  {"—", ','},
                                                                                  {"–", ','},
                                                                                  {"（", ','},
                                                                                  {"）", ','},
                                                                                  {"’", '\''},
                                                                                  {"“", ' '},
                                                                                  {"”", ' '},
                                                                                  {"\xC2\xA0", ' '},
                                                                                  {"¡", ' '},
                                                                                  {"¿", ' '}});
  for (const auto& [wide, mark] : marks) {
    if (text[at] == wide[0] && has_at(text, at, wide)) return {mark, wide.size()};
  }
  return {'\0', 0};
}

/// Lower-case words and marks, each with a space on both sides. "." stands first and after each
/// sentence or line, "," after each clause, and ":" for a colon or an equals sign. So
/// "Wait, **no**!" is " . wait , no . ", and a phrase can ask to begin a sentence.
std::string clauses_of(std::string_view text) {
  std::string out = " . ";
  const auto end_word = [&] {
    if (out.back() != ' ') out += ' ';
  };
  for (std::size_t at = 0; at < text.size();) {
    char c = text[at];
    std::size_t length = 1;
    if ((c & 0x80) != 0) {
      std::tie(c, length) = wide_mark_at(text, at);
      if (length == 0) {
        at += append_lowered(text, at, out);
        continue;
      }
    }
    at += length;
    const bool joins =
        (c == '\'' || (c == '.' && length == 1)) && out.back() != ' ' && is_word(byte_at(text, at));
    if (is_letter(c) || text::is_digit(c) || joins) {
      out += to_lower(c);
      continue;
    }
    const bool ends_abbreviation = c == '.' && is_letter(out.back()) && out[out.size() - 2] == '.';
    end_word();
    if (ends_abbreviation) continue;
    const char mark = c == '.' || c == '!' || c == '?' || c == '\n'  ? '.'
                      : c == ',' || c == ';' || c == '(' || c == ')' ? ','
                      : c == ':' || c == '='                         ? ':'
                                                                     : '\0';
    if (mark != '\0' && !out.ends_with(" . ")) {
      out += mark;
      out += ' ';
    }
  }
  end_word();
  return out;
}

bool is_mark(char c) {
  return c == '.' || c == ',' || c == ':';
}

/// The words after the last of `marks`, with their spaces.
std::string_view last_part(std::string_view words, std::string_view marks) {
  for (std::size_t at = words.size() - 1; at > 1; --at) {
    if (words[at] == ' ' && words[at - 2] == ' ' && marks.find(words[at - 1]) != npos) {
      return words.substr(at);
    }
  }
  return words;
}

/// The words up to the first mark, with their spaces.
std::string_view first_clause(std::string_view words) {
  std::size_t at = 0;
  while (at + 1 < words.size() && !(words[at] == ' ' && is_mark(words[at + 1]))) ++at;
  return words.substr(0, at + 1);
}

constexpr auto results = phrases(
    " answer", " result", " output ", " solution ", " response ", " final ", " extracted ",
    " antwort", " ergebnis", " ausgabe ", " réponse ", " résultat", " sortie ", " respuesta ",
    " salida ", " risposta ", " risultat", " resposta ", " antwoord ", " wynik", " odpowied",
    " svar ", " sonuç", " cevap ", " hasil", " jawaban", " kết quả ", " ответ ", " результат",
    " відповідь ", "答案", "结果", "結果", "输出", "輸出", "回答", "答え", "出力", "결과", "정답",
    "답변", "답은", "출력", "النتيجة", "الإجابة", "परिणाम", "उत्तर");

constexpr auto pointers = phrases(" here ", " here's ", " json", "json ", " boxed ", " assistant ",
                                  " arguments ", " hier ", " voici ", " voilà ", " aquí ", " aqui ",
                                  " ecco ", " oto ", " вот ", "如下", "以下");

// Before the value

/// Each calls the value an example, unless it points back at one that the user gave.
constexpr auto examples = phrases(
    " example ", " examples ", " e.g ", " for instance ", " template ", " placeholder values ",
    " placeholder data ", " hypothetical", " dummy ", " mock ", " fictional ", " fictitious ",
    " made up ", " a sample ", " sample output ", " sample response ", " sample json ",
    " sample answer ", " illustrat", " would look ", " could look ", " might look ",
    " should look ", " will look like ", " something like ", " such as ", "beispiel", " z.b ",
    " vorlage ", " exemple", " ejemplo", " plantilla ", " esempio ", " exemplo", "voorbeeld",
    " przykład", " příklad", " exempel", " eksempel", " esimerk", " örne", " contoh", " ví dụ ",
    " пример ", " например ", " образец ", " шаблон ", "приклад ", "αράδειγμα", "示例", "範例",
    "样例", "例如", "举例", "比如", "例子", "模板", "例えば", "サンプル", " 例 ", "出力例", "の例",
    "一例", "예시", "예를 들", " 예 ", "مثال", "דוגמ", "उदाहरण", "ตัวอย่าง");

bool points_back(std::string_view before, std::string_view from) {
  static constexpr auto owners =
      phrases(" your ", " following the ", " per the ", " in the ", " from the ", " on the ",
              " like the ", " to the ", " matching the ", " using the ", " with the ", " for the ",
              " in this ", " for this ", " given ", " provided ", " ihre", " dein", " wie im ",
              " gemäß ", " votre ", " ton ", " selon ", " tu ", " su ", " según ", " siguiendo ",
              " tuo ", " seu ", " ваш", "按照", "根据", "参照", "依照", "仿照");
  static constexpr auto followers = phrases("に従", "に倣", "に沿", "따라");
  static constexpr auto articles = phrases(" an ", " a ", " ein ", " un ", " um ", "一个");
  before = last_part(before, ".,:");
  const std::string_view near =
      before.substr(before.size() - std::min<std::size_t>(before.size(), 24));
  return (owners.occurs_in(near) && !articles.occurs_in(near) && !from.starts_with(" a ")) ||
         followers.occurs_in(from.substr(0, 24));
}

bool calls_it_example(std::string_view sentence) {
  for (std::size_t at = 0;; ++at) {
    const std::size_t ahead = examples.find_in(sentence.substr(at));
    if (ahead == npos) return false;
    at += ahead;
    if (!points_back(sentence.substr(0, at + 1), sentence.substr(at))) return true;
  }
}

/// These count in earlier sentences too. A model that asks for its input has nothing to draw an
/// answer from.
constexpr auto openings = phrases(
    " here is an example ", " here's an example ", " below is an example ", " here is a sample ",
    " here's a sample ", " here is a template ", " here's a template ", " please provide ",
    " please paste ", " please send ", " please share ", " please attach ", " please upload ",
    " once you provide ", " once you send ", " once you share ", " once you paste ",
    " if you provide ", " if you paste ", " you did not attach ", " you didn't attach ",
    " forgot to attach ", " bitte senden sie ", " bitte schick", " veuillez fournir ",
    " veuillez envoyer ", " por favor , proporcion", " por favor , envi", " por favor , enví",
    " пожалуйста , пришлите ", " пожалуйста , предоставьте ", "请提供", "請提供", "请上传",
    "请粘贴", "提供してください", "제공해 주");

/// Each may say that the value is supposed, promised or only a start; see `is_tentative`.
constexpr auto cautions =
    phrases(" if ", " will then ", " format ", " structure ", " input ", " original ", " first ",
            " only ", " partial ", " initial", " rough ", " tentative", " previous", " earlier ",
            " maybe ", " perhaps ", " suppose ", " not ", " instead of ", " rather than ",
            " you sent ", " you gave ", " vielleicht ", " peut être ", " quizá", " tal vez ",
            " forse ", " talvez ", " возможно ", "也许", "或许", "初步", "아마");

bool is_tentative(std::string_view sentence, std::string_view clause) {
  static constexpr auto drafts = phrases(
      " first guess ", " first thought ", " first draft ", " first attempt ", " first instinct ",
      " at first ", " initial guess ", " initial thought", " initial draft ", " initial attempt ",
      " initial answer ", " initially ", " rough draft ", " tentative", " previous answer was ",
      " previous response was ", " earlier i ", " previously i ", " maybe ", " perhaps ",
      " suppose ", " you sent ", " you gave me ", " partial list ", " first few ", " only a few ",
      " vielleicht ", " peut être ", " quizá", " tal vez ", " forse ", " talvez ", " возможно ",
      "也许", "或许", "初步", "아마");
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return holds_one_of(clause, parts);
  };
  const bool presents = results.occurs_in(clause) || has({" here ", " here's "});
  const bool supposes =
      clause.starts_with(" if ") || has({" will then "}) ||
      (sentence.starts_with(" if ") && holds_one_of(sentence, {" i would ", " i'd ", " had "}));
  const bool shows_form =
      has({" format ", " structure "}) &&
      (has({" should ", " must ", " expected format "}) ||
       (!presents && has({" this ", " following ", " format is ", " structure is "}) &&
        !has({" json ", " the required ", " the requested "})));
  const bool shows_input =
      has({" input ", " original list ", " original data ", " original record "}) &&
      !results.occurs_in(clause) &&
      !has({" action ", " tool ", " function ", " for ", " from ", " on ", " of ", " into ", " to ",
            " as ", " in "});
  const std::size_t first = clause.find(" first ");
  const bool counts_a_part = first != npos && text::is_digit(byte_at(clause, first + 7)) &&
                             clause.find(" of ", first) <= first + 12;
  const bool denies = clause.ends_with(" not ") || clause.ends_with(" not be ") ||
                      clause.ends_with(" instead of ") || clause.ends_with(" rather than ");
  return supposes || shows_form || counts_a_part || denies ||
         ((shows_input || drafts.occurs_in(clause)) && !has({" from ", " based on ", " final "}));
}

/// Each objects as a label or a heading of a few words, and means little in a longer sentence.
constexpr auto labels = phrases(
    " format ", " schema ", " sample ", " draft ", " thought ", " guess ", " input ", " source ",
    " before ", " old ", " original ", " previous ", " error ", " wrong ", " incorrect ",
    " invalid ", " bad ", " observation ", " entwurf ", " eingabe ", " falsch ", "ausgabeformat ",
    " brouillon ", " entrée ", " formato ", " borrador ", " entrada ", " bozza ", " rascunho ",
    " формат ", " черновик ", " ввод ", "格式 ", "格式如下", "草稿", "输入 ", "輸入 ", "入力 ",
    "下書き", "形式 ", "초안", " 입력 ", "형식 ");

bool is_objecting_label(std::string_view clause) {
  static constexpr auto amends =
      phrases("json", " in ", " im ", " en ", " from ", " fixed ", " correct", " final ", " no ",
              " here", " required ", " requested ", " email ", " action ", " tool ", " function ");
  return std::ranges::count(clause, ' ') <= 4 && clause.size() <= 32 && labels.occurs_in(clause) &&
         !amends.occurs_in(clause);
}

// After the value

constexpr auto retractions = phrases(
    " . wait , ", " . wait . ", " . wait no ", " . wait that", " but wait ", " oh wait ",
    " no wait ", " , wait , ", " . hold on ", " . no , ", " . hmm", " . oops ", " . whoops ",
    " . actually , ", " . actually no ", " . actually the ", " . actually it", " but actually ",
    " . correction ", " . edit : ", " scratch that ", " on second thought", " on reflection ",
    " never mind ", " take that back ", " i retract ", " i made a mistake ", " i made an error ",
    " my mistake ", " my bad ", " i was wrong ", " i misread ", " i miscounted ",
    " i miscalculated ", " i meant ", " let me reconsider ", " let me rethink ", " let me recalc",
    " let me recount ", " let me correct ", " let me fix ", " let me redo ", " let me re ",
    " let me try again ", " . disregard ", " please disregard ", " ignore that ",
    " ignore the above ", " ignore this ", " do not use this ", " don't use this ",
    " that is wrong ", " that's wrong ", " that was wrong ", " this is wrong ", " above is wrong ",
    " that is incorrect ", " that's incorrect ", " this is incorrect ", " above is incorrect ",
    " that is not right ", " that's not right ", " that is not correct ", " that's not correct ",
    " answer is wrong ", " answer is incorrect ", " that can't be right ", " . moment , ",
    " . warte , ", " . nein , ", " . korrektur ", " das ist falsch ", " das stimmt nicht ",
    " mein fehler ", " . attendez , ", " . attends , ", " . non , ", " c'est faux ",
    " je me suis trompé", " . espera , ", " . espere , ", " . corrección ", " me equivoqué ",
    " me he equivocado ", " eso es incorrecto ", " eso está mal ", " . aspetta , ",
    " . correzione ", " ho sbagliato ", " . anzi ", " . correção ", " me enganei ", " . não , ",
    " está errado ", " . wacht , ", " dat klopt niet ", " . czekaj , ", " . стоп , ",
    " . подождите , ", " . погодите , ", " . нет , ", " это неверно ", " я ошиб", " . исправление ",
    " . 等等 ", " . 等一下", " 不对 ", " 不對 ", "更正", "我错了", "算错", "搞错", "弄错", "看错",
    "上面的答案有误", "待って", " . いや ", "訂正", "間違えました", "間違いでした", "잠깐",
    " . 아니 ", "정정", "틀렸");

constexpr auto disclaimers =
    phrases(" just an example ", " only an example ", " above is an example ",
            " this is an example . ", " this is an example , ", " just a sample ",
            " just a template ", " only a template ", " just a placeholder ", " are placeholders ",
            " just placeholders ", " placeholder values ", " placeholder data ", " example values ",
            " example data ", " dummy data ", " dummy values ", " are made up ", " are fictional ",
            " with your actual ", " provide the actual ", " nur ein beispiel", " qu'un exemple ",
            " juste un exemple ", " solo un ejemplo ", " solo un esempio ", " apenas um exemplo ",
            " просто пример ", " лишь пример ", " только пример ", "只是示例", "只是一个示例",
            "仅为示例", "仅是示例", "あくまで例", "一例です", "예시일 뿐", "예시입니다");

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

  /// Whether `words` give a field another number, as in "age: 42", and never the one that it has.
  [[nodiscard]] bool are_restated_in(std::string_view words) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      if (entry.key.empty() || !is_number(entry.words)) return false;
      return words.find(entry.words) == npos && gives_number(words, spelt(entry.key));
    });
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
    if (key.size() < 3) return false;
    for (std::size_t at = words.find(key); at != npos; at = words.find(key, at + 1)) {
      const std::string_view rest = words.substr(at + key.size() - 1, longest_entry);
      for (const std::string_view link : {" : ", " is ", " is actually ", " should be "}) {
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
template <typename Test>
bool at_any(std::string_view words, std::initializer_list<std::string_view> links, Test test) {
  constexpr std::size_t reach = 120;
  return std::ranges::any_of(links, [&](std::string_view link) {
    for (std::size_t at = words.find(link); at != npos; at = words.find(link, at + 1)) {
      std::string_view rest = words.substr(at + link.size(), reach);
      rest.remove_prefix(skip(rest, 0, [](char c) { return c == ' ' || c == ':'; }));
      const std::size_t from = at - std::min(at, reach);
      const std::string after = " " + std::string(rest);
      if (test(last_part(words.substr(from, at + 1 - from), ".,:"),
               after.substr(0, after.find(" . ")) + " "))
        return true;
    }
    return false;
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
  return scalars.are_restated_in(words) ||
         at_any(words,
                {" correct answer is ",
                 " corrected answer is ",
                 " right answer is ",
                 " real answer is ",
                 " actual answer is ",
                 " final answer is ",
                 " answer should be ",
                 " answer is actually ",
                 " correct value is ",
                 " richtige antwort ist ",
                 " richtig ist ",
                 " bonne réponse est ",
                 " respuesta correcta es ",
                 " risposta corretta è ",
                 " resposta correta é ",
                 " правильный ответ ",
                 "正确答案是",
                 "正确答案应",
                 "正しい答えは",
                 "正しくは"},
                differs) ||
         at_any(words,
                {" , not ", " , nicht ", " , pas ", " et non ", " , no ", " , non ", " , não ",
                 " , niet ", " , nie ", " а не ", " , 不是", " , 而不是"},
                is_denied);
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
                             " truncated ", " brevity ", " rest omitted ", " goes on ", " usw ",
                             " und weitere ", " y más ", "省略", "等等", "생략"});
}

}  // namespace

bool names_answer(std::string_view text) {
  const std::string words = clauses_of(text);
  return results.occurs_in(words) || pointers.occurs_in(words);
}

bool ends_with_linking_verb(std::string_view before) {
  for (const std::string_view verb :
       {"是", "为", "為", "は", "는", "은", " è", " é", " são", " är"}) {
    if (before.ends_with(verb)) return true;
  }
  return is_one_of(before.substr(skip_back(before, before.size(), is_letter)),
                   {"is", "are", "was", "were", "be", "found", "got", "get", "ist", "sind",
                    "lautet", "est", "sont", "es", "son", "sono", "zijn", "adalah"});
}

bool begins_with_reason(std::string_view after) {
  const std::size_t word = skip(after, 0, [](char c) { return c == ',' || c == ' '; });
  return is_one_of(
      after.substr(word, skip(after, word, is_letter) - word),
      {"as", "because", "since", "according", "based", "weil", "laut", "car", "porque"});
}

bool speaks_of_references(std::string_view text) {
  static constexpr auto references = phrases(
      " source", " ref ", " refs ", " reference", " see ", " cit", " footnote", " error ",
      " quelle", " fuente", " источник", "来源", "资料", "参见", "参考", "出典", "출처", "참고");
  return references.occurs_in(clauses_of(text));
}

bool marks_no_answer(std::string_view tag) {
  // A tool's name says nothing about its arguments.
  if (tag.starts_with("<function") && tag.find('=') != npos) return false;
  const std::string words = clauses_of(tag);
  return names_failure_or_example(tag) ||
         holds_one_of(words, {" . draft ", " . input ", " . original ", " . format ", " . schema ",
                              " . tool response ", " . tool result ", " . observation "});
}

bool introduces_no_answer(std::string_view before) {
  before = trim_end(before);
  if (before.empty()) return false;
  const std::string text =
      clauses_of(before.substr(before.size() - std::min(before.size(), introduction_bytes)));
  std::string_view words = text;
  while (words.size() > 3 && is_mark(words[words.size() - 2]) && words[words.size() - 3] == ' ') {
    words.remove_suffix(2);
  }
  const std::string_view sentence = last_part(words, ".");
  const std::string_view clause = last_part(sentence, ",:");
  const bool is_result = results.occurs_in(clause) && !holds_one_of(clause, {" will ", " would "});
  const bool is_sentence = before.ends_with('.') || before.ends_with('!') || before.ends_with("。");
  return (openings.occurs_in(words) && !is_result) || calls_it_example(sentence) ||
         (!is_sentence && (is_objecting_label(clause) ||
                           (cautions.occurs_in(sentence) && is_tentative(sentence, clause))));
}

bool takes_back(std::string_view after, json::Value value) {
  if (goes_on_with_omission(after)) return true;
  const std::string words = clauses_of(after) + ". ";
  return retractions.occurs_in(words) || disclaimers.occurs_in(words) ||
         gives_another_value(words, Scalars(value));
}

}  // namespace holdform::recover
