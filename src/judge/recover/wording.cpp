#include "recover/wording.hpp"

#include <string>

#include "recover/clauses.hpp"
#include "recover/missing_input.hpp"
#include "recover/phrase_set.hpp"
#include "recover/phrases.hpp"
#include "recover/text.hpp"
#include "recover/word_filter.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t introduction_bytes = 400;
constexpr std::size_t lead_out_bytes = 40;

constexpr auto results = phrases(
    " answer", " result", " output ", " solution ", " response ", " final ", " extracted ",
    " antwort", " ergebnis", " ausgabe ", " réponse ", " résultat", " sortie ", " respuesta ",
    " salida ", " risposta ", " risultat", " resposta ", " antwoord ", " wynik", " odpowied",
    " svar ", " sonuç", " cevap ", " hasil", " jawaban", " kết quả ", " ответ ", " результат",
    " відповідь ", "答案", "结果", "結果", "输出", "輸出", "回答", "答え", "出力", "결과", "정답",
    "답변", "답은", "출력", "النتيجة", "الإجابة", "परिणाम", "उत्तर");

constexpr auto pointers =
    phrases(" here ", " here's ", " json", "json ", " boxed ", " sure ", " ok ", " okay ",
            " assistant ", " arguments ", " hier ", " voici ", " voilà ", " aquí ", " aqui ",
            " ecco ", " oto ", " вот ", "如下", "以下");

/// Each calls the value an example, unless it points back at one that the user gave.
constexpr auto examples = phrases(
    " example ", " examples ", " e.g ", " for instance ", " template ", " placeholder values ",
    " placeholder data ", " hypothetical", " dummy ", " mock ", " fictional ", " fictitious ",
    " made up ", " a sample ", " sample output ", " sample response ", " sample json ",
    " sample answer ", " illustrat", " would look ", " could look ", " might look ",
    " should look ", " will look like ", " something like ", " typical response ",
    " typical output ", " make one up ", " of the form ", " would be returned ", " be structured ",
    " sähe ", " aussehen ", " ressemblerait ", " se vería ", " выглядеть ", " выглядел бы ",
    "beispiel", " z.b ", " vorlage ", " exemple", " ejemplo", " plantilla ", " esempio ",
    " exemplo", "voorbeeld", " przykład", " příklad", " exempel", " eksempel", " esimerk", " örne",
    " contoh", " ví dụ ", " пример ", " например ", " образец ", " шаблон ", "приклад ",
    " прикладу ", "αράδειγμα", "示例", "範例", "样例", "例如", "举例", "比如", "例子", "模板",
    "例えば", "サンプル", " 例 ", "出力例", "の例", "一例", "例です", "参考格式", "예시", "예를 들",
    " 예 ", "مثال", "דוגמ", "उदाहरण", "ตัวอย่าง");

bool points_back(std::string_view before, std::string_view from) {
  static constexpr auto owners = phrases(
      " your ", " following the ", " per the ", " in the ", " from the ", " on the ", " like the ",
      " to the ", " matching the ", " using the ", " with the ", " for the ", " in this ",
      " for this ", " given ", " provided ", " used the ", " filled ", " ihre", " dein", " wie im ",
      " gemäß ", " votre ", " ton ", " selon ", " tu ", " su ", " según ", " siguiendo ", " tuo ",
      " seu ", " ваш", "按照", "根据", "参照", "依照", "仿照");
  static constexpr auto followers = phrases("に従", "に倣", "に沿", "따라");
  static constexpr auto articles = phrases(" an ", " a ", " ein ", " un ", " um ", "一个");
  before = last_part(before, ".,:");
  const std::string_view near =
      before.substr(before.size() - std::min<std::size_t>(before.size(), 24));
  // "Your JSON should look like this" points ahead.
  const bool is_noun = !is_one_of(from.substr(0, from.find(' ', 1)),
                                  {" a", " would", " could", " might", " should", " will", " be"});
  return (is_noun && owners.occurs_in(near) && !articles.occurs_in(near)) ||
         followers.occurs_in(from.substr(0, 24));
}

/// In "It lists hobbies, for example chess." the example is the chess.
bool has_own_instance(std::string_view before, std::string_view from) {
  if (before.ends_with(" for ") || before.ends_with(" par ") || before.ends_with(" por ") ||
      before.ends_with(" zum ")) {
    before.remove_suffix(4);
  } else if (!from.starts_with(" e.g ") && !from.starts_with(" for instance ")) {
    return false;
  }
  return before.ends_with(" , ");
}

bool calls_it_example(std::string_view sentence, bool is_finished) {
  for (std::size_t at = 0;; ++at) {
    const std::size_t ahead = examples.find_in(sentence.substr(at));
    if (ahead == npos) return false;
    at += ahead;
    const std::string_view before = sentence.substr(0, sentence.rfind(' ', at) + 1);
    const std::string_view rest = sentence.substr(at);
    const bool points_ahead = holds_one_of(rest, {" this ", " following ", " below "});
    if (is_finished && !points_ahead && has_own_instance(before, rest)) continue;
    if (!points_back(sentence.substr(0, at + 1), rest)) return true;
  }
}

/// These count in earlier sentences too. A model that asks for its input has nothing to draw an
/// answer from.
constexpr auto openings = phrases(
    " here is an example ", " here's an example ", " below is an example ", " here is a sample ",
    " here's a sample ", " here is a template ", " here's a template ", " no text was ",
    " no document was ", " no file was ", " no input was ", " nothing was attached ",
    " if there were ", " please provide ", " please paste ", " please send ", " please share ",
    " please attach ", " please upload ", " once you provide ", " once you send ",
    " once you share ", " once you paste ", " if you provide ", " if you paste ",
    " you did not attach ", " you didn't attach ", " forgot to attach ", " bitte senden sie ",
    " bitte schick", " veuillez fournir ", " veuillez envoyer ", " por favor , proporcion",
    " por favor , envi", " por favor , enví", " пожалуйста , пришлите ",
    " пожалуйста , предоставьте ", "请提供", "請提供", "请上传", "请粘贴", "提供してください",
    "제공해 주");

/// Each may say that the value is supposed, promised or only a start; see `is_tentative`.
constexpr auto cautions =
    phrases(" if ", " will then ", " format ", " structure ", " input ", " original ", " first ",
            " only ", " such as ", " could ", " might ", " don't ", " old ", " partial ",
            " initial", " rough ", " tentative", " previous", " earlier ", " maybe ", " perhaps ",
            " suppose ", " imagine ", " draft ", " not ", " instead of ", " rather than ",
            " you sent ", " you gave ", " vielleicht ", " peut être ", " quizá", " tal vez ",
            " forse ", " talvez ", " возможно ", "也许", "或许", "初步", "아마");

bool is_tentative(std::string_view sentence, std::string_view clause) {
  static constexpr auto drafts = phrases(
      " first guess ", " first thought ", " first draft ", " first attempt ", " first instinct ",
      " at first ", " initial guess ", " initial thought", " initial draft ", " initial attempt ",
      " initial answer ", " initially ", " rough draft ", " me draft ", " tentative",
      " previous answer was ", " previous response was ", " the old ", " earlier i ",
      " previously i ", " maybe ", " perhaps ", " suppose ", " you sent ", " you gave me ",
      " partial list ", " first few ", " only a few ", " vielleicht ", " peut être ", " quizá",
      " tal vez ", " forse ", " talvez ", " возможно ", "也许", "或许", "初步", "아마");
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return holds_one_of(clause, parts);
  };
  const bool presents = results.occurs_in(clause) || has({" here ", " here's "});
  const bool supposes =
      (clause.starts_with(" if ") && !has({" correctly "})) ||
      has({" will then ", " might be ", " only show "}) ||
      (has({" i could ", " you could ", " we could ", " could be "}) &&
       !has({" here ", " here's ", " what ", " find ", " extract "})) ||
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
  const std::size_t whole = clause.find(" of ", first);
  const bool counts_a_part =
      first != npos && whole <= first + 14 &&
      (text::is_digit(clause[first + 7]) || text::is_digit(byte_at(clause, whole + 4)));
  const bool denies = clause.ends_with(" not ") || clause.ends_with(" not be ") ||
                      clause.ends_with(" instead of ") || clause.ends_with(" such as ") ||
                      clause.starts_with(" do not ") || clause.starts_with(" don't ") ||
                      clause.ends_with(" rather than ");
  const bool looks_back = clause.ends_with(" was ") &&
                          holds_one_of(sentence, {" previous ", " earlier ", " original "});
  return looks_back || supposes || shows_form || counts_a_part || denies ||
         ((shows_input || drafts.occurs_in(clause)) && !has({" from ", " based on ", " final "}));
}

/// Each objects as a label or a heading of a few words, and means little in a longer sentence.
constexpr auto labels = phrases(
    " format ", " schema ", " sample ", " draft ", " thought ", " guess ", " input ", " source ",
    " before ", " old ", " original ", " previous ", " error ", " wrong ", " incorrect ",
    " invalid ", " bad ", " observation ", " request body ", " typical ", " entwurf ", " eingabe ",
    " falsch ", "ausgabeformat ", " brouillon ", " entrée ", " formato ", " borrador ", " entrada ",
    " bozza ", " rascunho ", " формат ", " черновик ", " ввод ", "格式 ", "格式如下", "草稿",
    "输入 ", "輸入 ", "入力 ", "下書き", "形式 ", "초안", " 입력 ", "형식 ");

bool is_objecting_label(std::string_view clause) {
  static constexpr auto amends =
      phrases("json", " in ", " im ", " en ", " from ", " fixed ", " correct", " final ", " no ",
              " here", " required ", " requested ", " using ", " per ", " best ", " free ",
              " compliant ", "요청", " email ", " action ", " tool ", " function ");
  return std::ranges::count(clause, ' ') <= 4 && clause.size() <= 32 && labels.occurs_in(clause) &&
         !amends.occurs_in(clause);
}

/// Most introductions have no word that could object, and are spared the search for phrases.
constexpr WordFilter objections(examples, openings, cautions, labels, names_of_input);

}  // namespace

bool names_answer(std::string_view text) {
  const std::string words = clauses_of(text);
  return results.occurs_in(words) || pointers.occurs_in(words);
}

bool ends_with_linking_verb(std::string_view before) {
  if (before.ends_with("不是")) return false;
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

bool only_takes_leave(std::string_view after) {
  static constexpr auto courtesies =
      phrases(" let me know ", " hope ", " feel free ", " anything else ", "希望");
  const std::string words = clauses_of(after.substr(0, lead_out_bytes));
  return words.find_first_not_of(" .,") == npos || courtesies.occurs_in(words);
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
                              " . thinking ", " . think ", " . tool response ", " . tool result ",
                              " . observation "});
}

bool labels_it_example(std::string_view after) {
  constexpr std::size_t longest_label = 48;
  const std::size_t end =
      std::min({after.find_first_of(".\n:?"), after.find("。"), after.find("："), after.size()});
  // A heading, a question or a longer sentence is about something else.
  const bool is_label = end <= longest_label &&
                        (end == after.size() || after[end] == '.' || has_at(after, end, "。"));
  if (!is_label) return false;
  const std::string words = clauses_of(after.substr(0, end));
  // The dot of "e.g." ends no sentence.
  return !holds_one_of(words, {" if ", " you "}) && !words.ends_with(" e ") &&
         calls_it_example(words, true);
}

bool introduces_no_answer(std::string_view before) {
  before = trim_end(before);
  before.remove_prefix(before.size() - std::min(before.size(), introduction_bytes));
  if (!objections.may_occur_in(before)) return false;
  const std::string text = clauses_of(before);
  std::string_view words = text;
  while (words.size() > 3 && is_mark(words[words.size() - 2]) && words[words.size() - 3] == ' ') {
    words.remove_suffix(2);
  }
  const std::string_view sentence = last_part(words, ".");
  const std::string_view clause = last_part(sentence, ",:");
  static constexpr auto moods =
      phrases(" will ", " would ", " würde ", " wäre ", " serait ", " sería ", " sarebbe ",
              " seria ", " zou ", " бы ", " будет ");
  const bool is_result =
      results.occurs_in(clause) && !moods.occurs_in(clause) &&
      !holds_one_of(clause, {" how ", " like ", " shape ", " format ", " structure "});
  // "以下は例です。" and "Here is an example." are whole sentences; a label or a supposition is
  // not.
  const bool is_sentence = before.ends_with('.') || before.ends_with('!') || before.ends_with("。");
  const bool lacks_input = openings.occurs_in(words) || says_input_is_missing(words);
  const bool is_supposed =
      holds_one_of(words, {" . suppose ", " . imagine "}) && moods.occurs_in(clause);
  return (lacks_input && !is_result) || is_supposed || calls_it_example(sentence, is_sentence) ||
         (!is_sentence && (is_objecting_label(clause) ||
                           (cautions.occurs_in(sentence) && is_tentative(sentence, clause))));
}

}  // namespace holdform::recover
