// A model that lacks its input has nothing to draw an answer from, so a value beside such words is
// made up. They come in too many forms to list, and are known by their parts in one sentence:
//
//   Could you | share | the text?             an appeal, handing over, and the input
//   Der Text | wurde nicht | angehängt.       the input, a denial, and having been handed over
#pragma once

#include <string_view>

#include "recover/phrase_set.hpp"

namespace holdform::recover {

/// Each such sentence has one of these.
inline constexpr auto acts_of_handing_over = phrases(
    " provide ", " share ", " send ", " paste ", " attach ", " upload ", " supply ", " give ",
    " senden ", " sende ", " schicke", " fournir ", " envoyer ", " envoyez ", " partager ",
    " proporcion", " enviar ", " envía", " envíe", " envie ", " compart", " fornir", " fornec",
    " inviar", " stuur ", " prześlij", " пришлите ", " отправьте ", " предоставьте ", " прислать ",
    "提供", "发送", "上传", "送って", "送信", "보내", "제공");
inline constexpr auto states_of_being_handed_over =
    phrases(" provided ", " attached ", " supplied ", " uploaded ", " received ", " shared ",
            " pasted ", " angehängt ", " bereitgestellt ", " erhalten ", " übermittelt ",
            " fourni ", " fournie ", " joint ", " reçu ", " proporcionad", " proporcionó ",
            " adjunt", " recibid", " fornit", " allegat", " fornecid", " anexad", " ontvangen ",
            " приложен", " предоставлен", " получен", "提供", "收到", "添付", "제공", "첨부");

/// Whether `words`, as `clauses_of` spells them, ask for the input or say that it never came.
[[nodiscard]] bool says_input_is_missing(std::string_view words);

}  // namespace holdform::recover
