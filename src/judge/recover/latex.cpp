#include "recover/latex.hpp"

#include <optional>

#include "recover/phrase_set.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

// clang-format off
constexpr auto unmistakable_commands = phrases(
    "backepsilon", "backprime", "backsim", "backsimeq", "backslash", "barwedge", "bbox", "bcancel",
    "because", "begin", "begingroup", "beta", "beth", "between", "bfseries", "bigcap", "bigcdot",
    "bigcirc", "bigcup", "bigg", "biggl", "biggm", "biggr", "bigl", "bigm", "bigodot", "bigoplus",
    "bigotimes", "bigr", "bigskip", "bigsqcap", "bigsqcup", "bigstar", "bigtimes",
    "bigtriangledown", "bigtriangleup", "biguplus", "bigvee", "bigwedge", "binom", "blacklozenge",
    "blacksquare", "blacktriangle", "blacktriangledown", "blacktriangleleft", "blacktriangleright",
    "bmod", "bold", "boldmath", "boldsymbol", "bottomrule", "bowtie", "boxdot", "boxed", "boxminus",
    "boxplus", "boxtimes", "brace", "brack", "braket", "breve", "bullet", "bumpeq", "fallingdotseq",
    "flushleft", "flushright", "footnote", "footnotemark", "footnotesize", "forall", "frac", "frak",
    "framebox", "frown", "natural", "nearrow", "negmedspace", "negthickspace", "negthinspace",
    "newcommand", "newenvironment", "newline", "newpage", "newtheorem", "nicefrac", "nobreak",
    "noindent", "nolimits", "nonumber", "normalsize", "nwarrow", "raggedleft", "raggedright",
    "raisebox", "renewcommand", "resizebox", "right", "rightarrow", "rightarrowtail",
    "rightharpoondown", "rightharpoonup", "rightleftarrows", "rightleftharpoons",
    "rightrightarrows", "rightsquigarrow", "rightthreetimes", "risingdotseq", "rmfamily",
    "rotatebox", "rowcolor", "tableofcontents", "tcboxmath", "textasciicircum", "textasciitilde",
    "textbackslash", "textbf", "textbullet", "textcircled", "textcopyright", "textdegree",
    "textdollar", "textemdash", "textendash", "texteuro", "textperiodcentered", "textquotesingle",
    "textsubscript", "textsuperscript", "texttimes", "texttrademark", "textunderscore", "therefore",
    "thickapprox", "thicksim", "thickspace", "thinspace", "times", "toprule", "triangle",
    "triangledown", "triangleleft", "trianglelefteq", "triangleq", "triangleright",
    "trianglerighteq", "ttfamily", "twoheadleftarrow", "twoheadrightarrow");

constexpr auto commands_like_words = phrases(
    "bar", "bot", "fbox", "fcolorbox", "fint", "flat", "nLeftarrow", "nLeftrightarrow",
    "nRightarrow", "nVDash", "nVdash", "napprox", "ncong", "neg", "neq", "nequiv", "nexists",
    "ngeq", "ngeqslant", "ngtr", "nleftarrow", "nleftrightarrow", "nleq", "nleqslant", "nless",
    "nmid", "not", "notag", "nparallel", "nprec", "nrightarrow", "nshortmid", "nsim", "nsubset",
    "nsubseteq", "nsucc", "nsupset", "nsupseteq", "ntriangleleft", "ntrianglelefteq",
    "ntriangleright", "ntrianglerighteq", "nvDash", "nvdash", "rVert", "rangle", "rbrace", "rbrack",
    "rceil", "rfloor", "rgroup", "rlap", "root", "rparen", "rrbracket", "rtimes", "rule", "rvert",
    "tag", "tan", "tanh", "tau", "tbinom", "text", "textbar", "textcolor", "textgreater", "textit",
    "textless", "textmd", "textmu", "textnormal", "textpm", "textregistered", "textrm", "textsc",
    "textsection", "textsf", "textsl", "textstyle", "texttt", "textup", "textwidth", "tfrac",
    "tilde", "tiny", "top");
// clang-format on

constexpr auto commands_like_foreign_words = phrases("nabla", "notin", "rho", "theta");

/// The letters of the escape at `backslash`.
std::string_view command_word(std::string_view text, std::size_t backslash) {
  const std::string_view rest = text.substr(backslash + 1, longest_command + 1);
  return rest.substr(0, skip(rest, 0, is_letter));
}

/// Whether `text` may be one formula: it has no line break, tab or long word of its own.
bool is_like_formula(std::string_view text) {
  int braces = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '\\' && byte_at(text, at + 1) == '\\') {
      at = skip(text, at + 2, is_letter);
    } else if (c == '\\') {
      if (is_control_escape(text, at) && spelling_at(text, at) == Spelling::no_command)
        return false;
      at = std::max(at + 2, skip(text, at + 1, is_letter));
    } else if (is_letter(c)) {
      const std::size_t end = skip(text, at, is_letter);
      if (end - at > 3 && braces == 0) return false;
      at = end;
    } else {
      if (is_among(c, "\";#@`\n")) return false;
      braces += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
      ++at;
    }
  }
  return true;
}

/// An escape that spells a command, and the text near it in its string.
class SpeltCommand {
 public:
  SpeltCommand(std::string_view body, std::size_t backslash)
      : word_(command_word(body, backslash)),
        before_(body.substr(0, backslash).substr(backslash - std::min(backslash, evidence_reach))),
        after_(body.substr(backslash + 1 + word_.size(), evidence_reach)) {}

  [[nodiscard]] bool is_suspect() const {
    // LaTeX source may wrap a formula before a variable, but it has doubled backslashes nearby.
    const bool may_be_wrapped =
        word_[0] == 'n' && !is_among(previous(), " $") &&
        (!is_word(previous()) || before_.find("\\\\") != npos || after_.find("\\\\") != npos);
    return !may_be_wrapped && is_in_maths();
  }

  [[nodiscard]] bool has_evidence() const {
    // The quick test for commands in valid JSON looks for a lower-case letter.
    if (!text::is_lower(word_[1])) return false;
    return has_argument() || is_in_maths() || joins_operands() || is_applied() || closes_pair();
  }

  /// Where backslashes are left unescaped, whether it is still as likely a line or an indent.
  [[nodiscard]] bool may_begin_line() const {
    if (word_ == "text" || word_ == "tag") return true;
    return word_[0] == 'n' ? word_.size() > 3 : is_indent() && !is_one_of(word_, {"tan", "tanh"});
  }

  /// Whether it stands as a word does at the start of a line or of a cell.
  [[nodiscard]] bool stands_as_word() const {
    const bool opens_term = before_.empty() || previous() == ' ' || is_among(previous(), "$({=+/^");
    if (word_[0] != 'n' && opens_term) return false;
    if (after_.empty()) return !before_.empty() && !is_factor();
    const bool word_follows =
        next() == ' ' && (skip(after_, 1, is_letter) > 2 || (byte_at(after_, 1) & 0x80) != 0 ||
                          (byte_at(after_, 2) & 0x80) != 0);
    return word_follows || is_among(next(), ".,;:!?'-") || (next() & 0x80) != 0 ||
           is_control_escape(after_, 0);
  }

  /// As in a line of progress, which is rubbed out and written again.
  [[nodiscard]] bool follows_backspace() const { return before_.ends_with("\\b"); }

 private:
  [[nodiscard]] char previous() const { return byte_at(before_, before_.size() - 1); }
  [[nodiscard]] char next() const { return byte_at(after_, 0); }

  [[nodiscard]] bool is_indent() const {
    return word_[0] == 't' && is_control_escape(before_, before_.size() - 2);
  }

  /// As in "2\theta", which is too little text to be a table.
  [[nodiscard]] bool is_factor() const {
    return word_[0] == 't' && text::is_digit(previous()) && before_.find('\\') == npos;
  }

  /// As in \text{cm} and \tfrac{1}{2}, but not in the indented struct literal `frac{1, 2},`.
  [[nodiscard]] bool has_argument() const {
    const bool takes_one =
        word_.starts_with("text") ||
        is_one_of(word_, {"bar", "fbox", "fcolorbox", "rlap", "rule", "tbinom", "tfrac", "tilde"});
    if (!takes_one || next() != '{') return false;
    if (!is_indent()) return true;
    const std::size_t close = after_.find('}');
    if (close == npos) return false;
    const char then = byte_at(after_, close + 1);
    if (word_ == "tfrac" || word_ == "tbinom") return then == '{';
    return close > 1 && after_.substr(0, close).find_first_of("\"\\;=") == npos &&
           !is_among(then, ",.;");
  }

  /// As in "x \neq 0" and "p \nmid n".
  [[nodiscard]] bool joins_operands() const {
    if (!is_one_of(word_, {"neq", "nmid", "nleq", "ngeq"}) || previous() != ' ' || next() != ' ') {
      return false;
    }
    const std::string_view head = before_.substr(0, before_.size() - 1);
    const std::string_view left = head.substr(skip_back(head, head.size(), is_word));
    const std::string_view right = after_.substr(1, skip(after_, 1, is_word) - 1);
    const auto is_operand = [](std::string_view term) {
      return term.size() == 1 || (!term.empty() && skip(term, 0, text::is_digit) == term.size());
    };
    // "low 3 \nmid 7" is a list.
    return is_operand(left) && is_operand(right) &&
           (word_ != "nmid" || is_letter(right[0]) || left.size() == head.size());
  }

  /// As in "y = \tan(x)".
  [[nodiscard]] bool is_applied() const {
    return is_one_of(word_, {"tan", "tanh"}) && next() == '(' &&
           (before_.empty() || is_among(previous(), " =(/"));
  }

  /// As in "\\lfloor x \rfloor" and "|0\rangle".
  [[nodiscard]] bool closes_pair() const {
    if (word_[0] != 'r') return false;
    const bool is_ket = word_ == "rangle" &&
                        byte_at(before_, skip_back(before_, before_.size(), is_word) - 1) == '|';
    return is_ket || before_.find(std::string("\\l").append(word_.substr(1))) != npos;
  }

  struct Formula {
    /// What stands between the delimiters, on either side of the command.
    std::string_view left;
    std::string_view right;
    bool is_display;
  };

  [[nodiscard]] bool is_in_maths() const {
    std::optional<Formula> formula = between_brackets();
    if (!formula) formula = between_dollars();
    if (!formula) return false;
    auto [left, right, is_display] = *formula;
    if (word_[0] == 'n') {
      // A display begins with a line break, and a relation follows its operand.
      const bool is_relation = word_.size() > 3 && word_ != "nexists";
      if (left.empty() && (is_display || (is_relation && !right.empty()))) return false;
      if (is_relation && is_among(next(), ".,:-=(_")) return false;
    }
    if (is_display && left.starts_with("\\n")) left.remove_prefix(2);
    if (is_display && right.ends_with("\\n")) right.remove_suffix(2);
    return is_like_formula(left) && is_like_formula(right);
  }

  [[nodiscard]] std::optional<Formula> between_brackets() const {
    for (const bool is_display : {false, true}) {
      const std::string_view closer = is_display ? "\\]" : "\\)";
      const std::size_t open = before_.rfind(is_display ? "\\[" : "\\(");
      const std::size_t close = after_.find(closer);
      if (open == npos || close == npos || before_.find(closer, open) != npos) continue;
      const std::size_t end = skip_back(after_, close, [](char c) { return c == '\\'; });
      return Formula{before_.substr(open + 2), after_.substr(0, end), is_display};
    }
    return std::nullopt;
  }

  /// Prices, prompts and variables have dollar signs too. Those of maths stand as brackets do.
  [[nodiscard]] std::optional<Formula> between_dollars() const {
    const std::size_t open = before_.rfind('$');
    const std::size_t close = after_.find('$');
    if (open == npos || close == npos) return std::nullopt;
    const bool is_display = byte_at(before_, open - 1) == '$';
    if (is_display != (byte_at(after_, close + 1) == '$')) return std::nullopt;
    const Formula formula{before_.substr(open + 1), after_.substr(0, close), is_display};

    const std::string_view head = before_.substr(0, open - (is_display ? 1 : 0));
    const bool opens = head.empty() || is_among(head.back(), " ([:,\"'>\n") ||
                       (head.back() & 0x80) != 0 || head.ends_with("**") ||
                       is_control_escape(head, head.size() - 2);
    const std::string_view tail = after_.substr(close + (is_display ? 2 : 1));
    const bool closes = tail.empty() || !(is_word(tail[0]) || is_among(tail[0], "{(@#^/") ||
                                          tail.starts_with("\\\\"));
    const bool is_padded = formula.left.starts_with(' ');
    const bool is_even = is_display || (is_padded == formula.right.ends_with(' ') &&
                                        (!is_padded || word_[0] != 'n' || formula.left.size() > 1));
    return opens && closes && is_even ? std::optional(formula) : std::nullopt;
  }

  std::string_view word_;
  std::string_view before_;
  std::string_view after_;
};

}  // namespace

Spelling spelling_at(std::string_view text, std::size_t backslash) {
  const std::string_view word = command_word(text, backslash);
  if (word.size() < 3) {
    return is_one_of(word, {"to", "ne", "ni", "nu"}) ? Spelling::letter : Spelling::no_command;
  }
  if (unmistakable_commands.contains(word)) return Spelling::unmistakable;
  if (commands_like_words.contains(word)) return Spelling::word;
  return commands_like_foreign_words.contains(word) ? Spelling::foreign_word : Spelling::no_command;
}

Command command_at(std::string_view body, std::size_t backslash, bool unescaped) {
  const Spelling spelling = spelling_at(body, backslash);
  if (spelling == Spelling::no_command) return Command::none;
  const SpeltCommand command(body, backslash);
  if (spelling == Spelling::letter) return command.is_suspect() ? Command::suspect : Command::none;

  bool is_certain = false;
  if (spelling == Spelling::unmistakable) {
    is_certain = unescaped || !command.follows_backspace();
  } else if (spelling == Spelling::foreign_word) {
    is_certain = unescaped || !command.stands_as_word() || command.has_evidence();
  } else {
    is_certain = (unescaped && !command.may_begin_line()) || command.has_evidence();
  }
  return is_certain ? Command::certain : Command::none;
}

}  // namespace holdform::recover
