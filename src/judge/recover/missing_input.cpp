#include "recover/missing_input.hpp"

#include "recover/clauses.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr auto inputs = phrases(
    " text ", " document", " file ", " input ", " image ", " content ", " attachment ", " dokument",
    " datei ", " texte ", " fichier ", " texto ", " archivo ", " arquivo ", " testo ", " tekst",
    " текст", " документ", " файл", "文本", "文档", "文件", "テキスト", "文書", "텍스트", "문서");

bool asks_for_input(std::string_view clause) {
  static constexpr auto appeals =
      phrases(" please ", " could you ", " can you ", " would you ", " once you ", " when you ",
              " bitte ", " können sie ", " könnten sie ", " veuillez ", " pouvez vous ",
              " pourriez vous ", " merci de ", " por favor ", " puedes ", " podrías ", " podría ",
              " puoi ", " pode ", " пожалуйста ", " можете ", "请", "請", "ください", "주세요");
  // These offer to go on with other input, after an answer.
  static constexpr auto sequels =
      phrases(" another ", " other ", " more ", " additional ", " next ", " new ", " further ",
              " if ", " weitere", " andere", " wenn ", " falls ", " autre", " si ", " otro",
              " más ", " altr", " outr", " se ", " ещё ", " друг", " если ", "其他", "更多", "如果",
              "如需", "他の", "別の", "다른", "추가");
  // Here the verb only describes the input: "the text that you provided".
  static constexpr auto participles =
      phrases("提供的", "发送的", "上传的", "提供され", "提供いただ", "제공된", "제공해 주신",
              "제공하신", "보내주신");
  const bool commands = acts_of_handing_over.find_in(clause) == 0 && clause.starts_with(' ') &&
                        holds_one_of(clause, {" me ", " real ", " actual "});
  return acts_of_handing_over.occurs_in(clause) && (commands || appeals.occurs_in(clause)) &&
         !sequels.occurs_in(clause) && !participles.occurs_in(clause);
}

/// "No text was provided", but not "The text provided has no age" or "No age is provided in the
/// text": the denial must stand just before the input, or between it and the verb.
bool denies_input(std::string_view clause) {
  static constexpr auto determiners =
      phrases(" no ", " kein", " aucun", " ningún ", " nessun", " nenhum", " geen ");
  static constexpr auto denials = phrases(" not ", "n't ", " nicht ", " pas ", " no ", " non ",
                                          " não ", " niet ", " не ", "没有", "未");
  const std::size_t input = inputs.find_in(clause);
  const std::size_t verb = states_of_being_handed_over.find_in(clause);
  if (verb == npos) return false;
  const auto ends_in_denial = [&](std::size_t end, const auto& list) {
    const std::string_view before = clause.substr(0, end + 1);
    const std::size_t word = before.rfind(' ', std::max<std::size_t>(end, 1) - 1);
    return list.occurs_in(before.substr(word));
  };
  if (ends_in_denial(input, determiners)) return true;
  // "Age in the text was not provided" has another subject.
  const bool is_subject = input < verb && std::ranges::count(clause.substr(0, input), ' ') <= 1;
  const bool is_object = verb < input && clause.find(' ', input + 1) + 1 >= clause.size() &&
                         holds_one_of(clause, {" you ", " i "});
  return (is_subject || is_object) && ends_in_denial(verb, denials) &&
         !holds_one_of(clause, {" has ", " in "});
}

}  // namespace

bool says_input_is_missing(std::string_view words) {
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find(" . ", at), words.size() - 1);
    const std::string_view sentence = words.substr(at, end + 1 - at);
    at = end + 2;
    if (!inputs.occurs_in(sentence)) continue;
    const std::string_view opening = first_clause(sentence);
    const std::string_view ending = last_part(sentence, ",:");
    if (asks_for_input(sentence) ||
        (asks_for_input(ending) && inputs.occurs_in(ending) && !opening.starts_with(" if ")) ||
        (inputs.occurs_in(opening) && denies_input(opening))) {
      return true;
    }
  }
  return false;
}

}  // namespace holdform::recover
