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
inline constexpr auto names_of_input =
    phrases(" text ", " document ", " file ", " input ", " image ", " content ", " attachment ",
            " dokument ", " datei ", " texte ", " fichier ", " texto ", " documento ", " archivo ",
            " arquivo ", " testo ", " tekst ", " текст ", " документ ", " файл ", "文本", "文档",
            "文件", "テキスト", "文書", "텍스트", "문서");

/// Whether `words`, as `clauses_of` spells them, ask for the input or say that it never came.
[[nodiscard]] bool says_input_is_missing(std::string_view words);

}  // namespace holdform::recover
