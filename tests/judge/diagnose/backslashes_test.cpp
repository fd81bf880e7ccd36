#include <array>
#include <string>

#include "json/writer.hpp"
#include "judge/diagnose/judging.hpp"
#include "recover/unambiguous_text.hpp"
#include "support/random_json.hpp"

namespace holdform::testing {
namespace {

/// The verdict on an array of one string, which has `body` between its quotes.
Verdict judge_string(std::string_view body) {
  static const Schema schema = Schema::parse(R"({"type": "array"})");
  return diagnose(schema, std::string("[\"").append(body).append("\"]"));
}

std::string first_string(const Verdict& verdict) {
  return verdict.value() ? std::string((*verdict.value()->items().begin()).string()) : "no value";
}

void expect_as_typed(std::initializer_list<std::string_view> bodies) {
  for (const std::string_view body : bodies) EXPECT_EQ(first_string(judge_string(body)), body);
}

void expect_outcome(Outcome outcome, std::initializer_list<std::string_view> bodies) {
  for (const std::string_view body : bodies) {
    EXPECT_EQ(name(judge_string(body).outcome()), name(outcome)) << body;
  }
}

TEST(LegalJson, IsValidWhereALineOrACellSpellsACommand) {
  expect_outcome(Outcome::valid, {
                                     R"(Flour 200 g \napprox 3 eggs)",
                                     R"(Was $5\nless 10% is $4.50)",
                                     R"(Costs 5 $\napprox. 4 $)",
                                     R"(low 3 \nmid 7 \nhigh 9)",
                                     R"(cd $DIR\nless $FILE)",
                                     R"(echo $$\nless /tmp/x.$$)",
                                     R"($ ls\nless notes\n$ exit)",
                                     R"(x <- df$a\nsim <- df$b)",
                                     R"(x <- df$a\nsubset(df$b))",
                                     R"($a = 1;\nexists $h{$a})",
                                     R"(if ($a) {\n\top($b);\n})",
                                     R"(all: $(OBJ)\n\tar rcs $@ $^\n\tau $<)",
                                     R"(^a+$\nless$)",
                                     R"(cases := []frac{\n\tfrac{1, 2},\n})",
                                     R"(return [\n\text{name: \"go\"},\n])",
                                     R"(n\tbinom\tfrac\text\tan\tau)",
                                     R"(x = 1\rfloor(x)\rangle = 2\rceil(y))",
                                     R"(Merhaba\nabla nasılsın)",
                                     R"(Let $\\nabla\nu = 0$ and $1 +\ne^x$)",
                                     R"(1\theta\n2\tkalla)",
                                     R"(Xin chào\tanh Nam)",
                                     R"(Eilen\notin kuvan)",
                                     R"(Santa:\rho ho ho)",
                                     R"($$\nu = \\frac{1}{2}\n$$)",
                                     R"($$\ne = mc^2\n$$ and $\\alpha$\nless than $b$)",
                                     R"(\\begin{align}\n\ta &= b \\\\\n\tan &= c\n\\end{align})",
                                     R"(end of page\fint main()\fbox one)",
                                     R"(N\bNA\bAM\bME\bE _\bf_\bo (\b(x\bx)\b))",
                                     R"(50%\b\b\beta 3s)",
                                     R"(Q:\nwhy?\nC:\tyes\nD:\tno)",
                                     R"(case C:\n\treturn)",
                                 });
}

TEST(LostBackslashes, AreRestoredOnEvidence) {
  expect_as_typed({
      R"(\frac12)",
      R"(\boxed{7})",
      R"(3\times4)",
      R"(5 \text{ cm})",
      R"(\tfrac{1}{2})",
      R"(z\bar{z})",
      R"(\theta)",
      R"(2\theta)",
      R"(the angle \theta is small)",
      R"(the gradient \nabla f)",
      R"(A \rightarrow B)",
      R"(x \notin A)",
      R"(x \neq 0)",
      R"(if p \nmid n)",
      R"(y = \tan(x))",
      R"(|0\rangle)",
      R"(so $a\nmid b$.)",
      R"(so $ x \nless y $)",
      R"($\tau$ and $\rho$)",
      R"($$\tan x = 1$$)",
      R"(\(a \napprox b\))",
      R"(\lfloor x \rfloor)",
      R"(\sin x / \tan x \neq \bar x)",
  });
  EXPECT_EQ(first_string(judge_string(R"(\\(a \nless b\\))")), R"(\(a \nless b\))");
  EXPECT_EQ(first_string(judge_string(R"(So:\n\text{area} = 2)")), "So:\n\\text{area} = 2");
  EXPECT_EQ(first_string(judge_string(R"(\\frac{1}{2} \cdot x)")), R"(\frac{1}{2} \cdot x)");
}

TEST(LostBackslashes, LeaveNoValueWhereALineIsAsLikely) {
  expect_outcome(Outcome::invalid, {
                                       R"(re.sub('\d', s)\napprox = 3)",
                                       R"(m = '\d'\n\tfrac = 3)",
                                       R"($\nu$)",
                                       R"($E = h\nu$)",
                                       R"($x\to 0$)",
                                       R"(\begin{pmatrix}1\\2\end{pmatrix})",
                                       R"(\begin{pmatrix}a\\b\end{pmatrix})",
                                   });
}

TEST(RegularExpressions, KeepEveryCharacterOrGiveNoValue) {
  expect_as_typed({
      R"(\b\d{5}\b)",
      R"(\b[A-Z]\w+\b)",
      R"(\bcat\b\s+)",
      R"(\d+\b)",
      R"(^https?:\/\/\w+)",
      R"(\w+\'s\_\d)",
  });
  expect_outcome(Outcome::invalid, {
                                       R"(\bcat\b)",
                                       R"(\berror)",
                                       R"(\\d{3}\b)",
                                       R"(\bfoo\d)",
                                       R"(\b[A-Z]+\b)",
                                       R"((?i)\b(cat|dog)\b)",
                                       R"(\b\\d+\b)",
                                       R"(\w+\\\w+)",
                                       R"([^\\]+\.txt)",
                                       R"([\\/]\.git)",
                                       R"(^\w:\\Users)",
                                       R"((\w)\\1)",
                                   });
  EXPECT_EQ(first_string(judge_string(R"(\\d+\.\\d+)")), R"(\d+\.\d+)");
}

TEST(WindowsPaths, KeepEveryCharacterOrGiveNoValue) {
  expect_as_typed({R"(C:\Users\Mia\_old)", R"(C:\_old)", R"(..\_build)", R"(src\App\__init__.py)"});
  expect_outcome(Outcome::invalid, {
                                       R"(C:\Apps\n8n)",
                                       R"(C:\n8n\Flows)",
                                       R"(Open D:\Program Files (x86)\my games\tModLoader now)",
                                       R"(Docs\My Games\tModLoader)",
                                       R"(%APPDATA%\n8n\Flows)",
                                       R"(C:\Code\r\Scripts)",
                                       R"(C:\Code\b2b)",
                                       R"(C:\Users\bob)",
                                       R"(C:\Data\u2024)",
                                       R"(\\NAS01\Public)",
                                       R"(\\?\C:\Data)",
                                       R"(C:\temp\new)",
                                       R"(D:\bin)",
                                       R"(see E:\travel\route.gpx)",
                                   });
  EXPECT_EQ(first_string(judge_string(R"(Saved in C:\Apps.\nDone)")), "Saved in C:\\Apps.\nDone");
  EXPECT_EQ(first_string(judge_string(R"(Option C:\nTake \(x\))")), "Option C:\nTake \\(x\\)");
  EXPECT_EQ(first_string(judge_string(R"(C:\\Users\Mia)")), R"(C:\Users\Mia)");
}

TEST(UnambiguousText, IsValidAndUnchangedWhateverItsStringsSpell) {
  constexpr auto pieces = std::to_array<std::string_view>(
      {R"(\frac)", R"(\times)", R"(\text{a})", R"(\neq)", R"(\nu)", R"(\tan)", R"(\b)",
       R"(\n)",    R"(\temp)",  R"(\nx.y)",    R"(\ta)",  R"(\\)",  R"(\")",   R"(\rho)",
       "C:",       "$",         " ",           "a",       "(",      "é"});
  const Schema schema = Schema::parse("{}");
  RandomJson random(14);
  int doubted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text = "[\"";
    for (std::size_t left = 1 + random.below(6); left > 0; --left) text += random.pick(pieces);
    text += "\"]";
    const json::Document parsed = json::Document::parse(text);
    doubted += diagnose(schema, text).outcome() != Outcome::valid ? 1 : 0;
    for (const std::string& spelt :
         {recover::with_doubts_spelt_out(text), recover::unambiguous_text(parsed.root())}) {
      for (const std::string& response : {spelt, "```\n" + spelt + "\n```"}) {
        const Verdict verdict = diagnose(schema, response);
        ASSERT_TRUE(verdict.value() && *verdict.value() == parsed.root()) << response;
      }
    }
  }
  EXPECT_GT(doubted, 4000);
}

}  // namespace
}  // namespace holdform::testing
