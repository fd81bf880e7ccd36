#include "recover/latex.hpp"

#include "json/writer.hpp"
#include "recover/phrase_set.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

// clang-format off
constexpr auto long_commands = phrases(
    "backepsilon", "backprime", "backsim", "backsimeq", "backslash", "barwedge", "bbox", "bcancel",
    "because", "begin", "begingroup", "beta", "beth", "between", "bfseries", "bigcap", "bigcdot",
    "bigcirc", "bigcup", "bigg", "biggl", "biggm", "biggr", "bigl", "bigm", "bigodot", "bigoplus",
    "bigotimes", "bigr", "bigskip", "bigsqcap", "bigsqcup", "bigstar", "bigtimes",
    "bigtriangledown", "bigtriangleup", "biguplus", "bigvee", "bigwedge", "binom", "blacklozenge",
    "blacksquare", "blacktriangle", "blacktriangledown", "blacktriangleleft", "blacktriangleright",
    "bmod", "bold", "boldmath", "boldsymbol", "bottomrule", "bowtie", "boxdot", "boxed", "boxminus",
    "boxplus", "boxtimes", "brace", "brack", "braket", "breve", "bullet", "bumpeq", "fallingdotseq",
    "fbox", "fcolorbox", "fint", "flat", "flushleft", "flushright", "footnote", "footnotemark",
    "footnotesize", "forall", "frac", "frak", "framebox", "frown", "nLeftarrow", "nLeftrightarrow",
    "nRightarrow", "nVDash", "nVdash", "nabla", "napprox", "natural", "ncong", "nearrow",
    "negmedspace", "negthickspace", "negthinspace", "nequiv", "newcommand", "newenvironment",
    "newline", "newpage", "newtheorem", "ngeq", "ngeqslant", "ngtr", "nicefrac", "nleftarrow",
    "nleftrightarrow", "nleq", "nleqslant", "nobreak", "noindent", "nolimits", "nonumber",
    "normalsize", "notag", "notin", "nprec", "nrightarrow", "nshortmid", "nsubseteq", "nsucc",
    "nsupset", "nsupseteq", "ntriangleleft", "ntrianglelefteq", "ntriangleright",
    "ntrianglerighteq", "nvDash", "nvdash", "nwarrow", "rVert", "raggedleft", "raggedright",
    "raisebox", "rangle", "rbrace", "rbrack", "rceil", "renewcommand", "resizebox", "rfloor",
    "rgroup", "right", "rightarrow", "rightarrowtail", "rightharpoondown", "rightharpoonup",
    "rightleftarrows", "rightleftharpoons", "rightrightarrows", "rightsquigarrow",
    "rightthreetimes", "risingdotseq", "rlap", "rmfamily", "root", "rotatebox", "rowcolor",
    "rparen", "rrbracket", "rtimes", "rule", "rvert", "tableofcontents", "tanh", "tbinom",
    "tcboxmath", "textasciicircum", "textasciitilde", "textbackslash", "textbar", "textbf",
    "textbullet", "textcircled", "textcolor", "textcopyright", "textdegree", "textdollar",
    "textemdash", "textendash", "texteuro", "textgreater", "textit", "textless", "textmd", "textmu",
    "textnormal", "textperiodcentered", "textpm", "textquotesingle", "textregistered", "textrm",
    "textsc", "textsection", "textsf", "textsl", "textstyle", "textsubscript", "textsuperscript",
    "texttimes", "texttrademark", "texttt", "textunderscore", "textup", "textwidth", "tfrac",
    "therefore", "theta", "thickapprox", "thicksim", "thickspace", "thinspace", "tilde", "times",
    "tiny", "toprule", "triangle", "triangledown", "triangleleft", "trianglelefteq", "triangleq",
    "triangleright", "trianglerighteq", "ttfamily", "twoheadleftarrow", "twoheadrightarrow"
);
// clang-format on

constexpr auto short_commands =
    phrases("neq", "tan", "not", "bar", "rho", "tau", "neg", "top", "bot");
constexpr auto commands_like_lines =
    phrases("nmid", "nless", "nsim", "nexists", "nparallel", "nsubset");

/// `word` is all the letters of the escape; `before` and `after` are the text around it.
Command classify(std::string_view word, char before, std::string_view after) {
  if (word.size() == 2) {
    const bool relation = before == ' ' && after.starts_with(' ');
    return relation && is_one_of(word, {"to", "ne", "ni", "nu"}) ? Command::suspect : Command::none;
  }
  if (word.size() == 3) {
    const bool known = short_commands.contains(word);
    return known ? Command::doubtful : Command::none;
  }
  if (word == "text") return after.starts_with('{') ? Command::certain : Command::none;
  // Each of these is also a line that starts with a word, as in "\nmid = (low + high) / 2". As a
  // command it is a relation, set off by spaces.
  if (commands_like_lines.contains(word)) {
    const bool is_code =
        after.starts_with(" =") || after.starts_with('=') || after.starts_with('(');
    const bool relation = (before == ' ' || word == "nmid") && after.starts_with(' ') && !is_code;
    return relation ? Command::certain : Command::doubtful;
  }
  return long_commands.contains(word) ? Command::certain : Command::none;
}

}  // namespace

Command command_at(std::string_view text, std::size_t backslash) {
  const std::size_t end = skip(text, backslash + 1, is_letter);
  const std::string_view word = text.substr(backslash + 1, end - backslash - 1);
  if (word.size() < 2 || word.size() > longest_command) return Command::none;
  return classify(word, byte_at(text, backslash - 1), text.substr(end));
}

bool may_hold_command(std::string_view json_text) {
  for (std::size_t at = json_text.find('\\'); at != npos; at = json_text.find('\\', at + 2)) {
    if (command_at(json_text, at) != Command::none) return true;
  }
  return false;
}

bool would_spell_command(std::string_view text, std::size_t index) {
  const char letter = text[index] == '\n' ? 'n' : text[index] == '\t' ? 't' : 'r';
  const std::string escape = std::string{byte_at(text, index - 1), '\\', letter}.append(
      text.substr(index + 1, longest_command + 1));
  return command_at(escape, 1) != Command::none;
}

std::string unambiguous_text(json::Value value, int indent) {
  std::string text;
  json::Writer(text, indent, would_spell_command).value(value);
  return text;
}

}  // namespace holdform::recover
