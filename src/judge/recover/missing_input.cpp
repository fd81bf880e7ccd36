#include "recover/missing_input.hpp"

#include "recover/clauses.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

/// A sentence, parted where it names the input. Words keep the spaces around them.
struct Mentioned {
  std::string_view sentence;
  /// The rest of the clause, on each side of the name.
  std::string_view before;
  std::string_view after;
};

/// The last `count` words.
std::string_view tail_of(std::string_view words, std::size_t count) {
  std::size_t at = words.size() - std::min<std::size_t>(words.size(), 1);
  while (count-- > 0 && at > 0 && at != npos) at = words.rfind(' ', at - 1);
  return words.substr(at == npos ? 0 : at);
}

bool asks_for_input(const Mentioned& input) {
  static constexpr auto acts =
      phrases(" provide ", " share ", " send ", " paste ", " attach ", " upload ", " supply ",
              " include ", " senden ", " sende ", " schicke", " fournir ", " envoyer ", " envoyez ",
              " partager ", " proporcionar", " proporcione ", " enviar", " envía", " envíe",
              " envie ", " compartir ", " fornire ", " fornecer ", " inviar", " stuur ",
              " prześlij", " пришлите ", " отправьте ", " предоставьте ", " прислать ");
  static constexpr auto appeals =
      phrases(" please ", " could you ", " can you ", " would you ", " once you ", " when you ",
              " forgot to ", " bitte ", " können sie ", " könnten sie ", " veuillez ",
              " pouvez vous ", " pourriez vous ", " merci de ", " por favor ", " puedes ",
              " podrías ", " podría ", " puoi ", " pode ", " пожалуйста ", " можете ");
  // These offer to go on with other input, after an answer.
  static constexpr auto sequels =
      phrases(" another ", " other ", " more ", " additional ", " next ", " new ", " further ",
              " if ", " weitere", " andere", " wenn ", " falls ", " autre", " si ", " otro",
              " más ", " altr", " outr", " se ", " ещё ", " друг", " если ", "其他", "更多", "如果",
              "如需", "他の", "別の", "다른", "추가");
  // Where the verb comes last, or has its appeal joined to it.
  static constexpr auto pleas = phrases("请提供", "请发送", "请上传", "提供してください",
                                        "送ってください", "送信してください", "보내 주세요",
                                        "보내주세요", "제공해 주세요", " senden ", " schicken ");
  const std::string_view verb = tail_of(input.before, 4);
  const bool commands =
      acts.find_in(input.before) == 0 && holds_one_of(verb, {" me ", " real ", " actual "});
  return ((acts.occurs_in(verb) && (commands || appeals.occurs_in(input.sentence))) ||
          pleas.occurs_in(input.before) || pleas.occurs_in(input.after)) &&
         !sequels.occurs_in(input.sentence);
}

/// "No text was provided", but not "The text provided has no age" or "No age is provided in the
/// text": the input must be what is denied.
bool denies_input(const Mentioned& input) {
  static constexpr auto determiners =
      phrases(" no ", " kein", " aucun", " ningún ", " nessun", " nenhum", " geen ");
  static constexpr auto denials =
      phrases(" not ", "n't ", " nicht ", " pas ", " no ", " non ", " não ", " niet ", " не ");
  static constexpr auto arrivals = phrases(
      " provided ", " attached ", " supplied ", " uploaded ", " received ", " shared ", " pasted ",
      " included ", " given ", " angehängt ", " bereitgestellt ", " erhalten ", " übermittelt ",
      " fourni ", " joint ", " reçu ", " proporcionad", " adjunt", " recibid", " fornit",
      " allegat", " fornecid", " anexad", " ontvangen ", " приложен", " предоставлен", " получен");
  const bool ends_clause = input.after.size() <= 1;
  const std::string_view determiner = tail_of(input.before, 1);
  if (determiners.occurs_in(determiner) ||
      (determiner == " any " && denials.occurs_in(input.before))) {
    return ends_clause || arrivals.occurs_in(input.after) || input.after.starts_with(" to ") ||
           input.after.starts_with(" in your ");
  }
  for (const std::string_view lack : {"未提供", "没有提供", "未收到", "没有收到"}) {
    if (input.before.ends_with(lack)) return true;
  }
  for (const std::string_view lack :
       {"が提供されていません", "が添付されていません", "가 제공되지 않"}) {
    if (input.after.starts_with(lack)) return true;
  }
  // "The age in the text was not given" has another subject.
  if (std::ranges::count(input.before, ' ') > 2) return false;
  return is_one_of(input.after, {" is missing ", " is empty ", " was empty ", " fehlt "}) ||
         (std::ranges::count(input.after, ' ') <= 5 &&
          arrivals.occurs_in(tail_of(input.after, 1)) &&
          denials.occurs_in(tail_of(input.after, 3)));
}

}  // namespace

bool says_input_is_missing(std::string_view words) {
  constexpr std::size_t reach = 120;
  // Such words stand close to the value, and the limit keeps a long text cheap.
  constexpr std::size_t most_bytes = 1000;
  words = words.substr(0, most_bytes);
  for (std::size_t at = 0;;) {
    const std::size_t ahead = names_of_input.find_in(words.substr(at));
    if (ahead == npos) return false;
    const std::size_t begin = at + ahead;
    const std::string_view name = *std::ranges::find_if(
        names_of_input.all(), [&](std::string_view one) { return has_at(words, begin, one); });
    const std::size_t space = name.starts_with(' ') ? 1 : 0;
    at = begin + name.size() - space;

    const std::size_t from = begin - std::min(begin, reach);
    const std::string_view before = last_part(words.substr(from, begin + space - from), ".");
    const std::string_view after = words.substr(at, reach);
    if (after.empty()) return false;
    const std::size_t end = at + std::min(after.find(" . "), after.size() - 1) + 1;
    const std::size_t start = begin + space - before.size();
    const Mentioned input{words.substr(start, end - start), last_part(before, ",:"),
                          first_clause(after)};
    if (asks_for_input(input) || denies_input(input)) return true;
  }
}

}  // namespace holdform::recover
