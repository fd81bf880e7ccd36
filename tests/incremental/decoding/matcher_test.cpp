#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "holdform/decoding.hpp"
#include "support/random_schema.hpp"
#include "support/test_data.hpp"

namespace holdform::decoding {
namespace {

constexpr Token end_token = 0;

/// Every byte, and tokens that straddle quotes, brackets, escapes and characters.
const std::vector<std::string>& pieces() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> list{"<end>", ""};
    for (int byte = 0; byte < 256; ++byte) list.emplace_back(1, static_cast<char>(byte));
    const std::string_view joined =
        R"(ab|abb|aa|ba|b"|a"|ab"|a":|ab":"|"a|"ab"|"a":|":|":"|":{"|":[|",|","|","a|", "a":|"}|"]|"}]|"},{"|"],|{"|{"a|{}|[]|["|[[|]]|}}|},|],|,"|:"| "|""|"",|)"
        R"(12|10|00|123|1,|1}|0]|2.5|.0|-1|e1|1,1|true|false|null|true,|ru|ll}|2024|-02|-29"|  |    | {|} |\n|\"|\\|\u|\u00|\u0061|\u0061"|61|e9|9"|\ud83d|\ude00|d83d\u|n"|)"
        "é|é\"|aé|\xA9\"|a\xC3|\xA9\xC3|\xF0\x9F|\x98\x80|,\n|\n  |\":1,\"a\"|word|a word|longer "
        "words|ab|<think>|</think>|</|>{|k>\"|>x";
    for (std::size_t from = 0; from < joined.size();) {
      const std::size_t to = std::min(joined.find('|', from), joined.size());
      list.emplace_back(joined.substr(from, to - from));
      from = to + 1;
    }
    return list;
  }();
  return all;
}

const Vocabulary& vocabulary() {
  static const Vocabulary made(pieces(), {&end_token, 1});
  return made;
}

Token token_of(std::string_view piece) {
  return static_cast<Token>(std::ranges::find(pieces(), piece) - pieces().begin());
}

Matcher matcher_of(std::string_view schema, const Options& options = {}) {
  return {Schema::parse(schema), vocabulary(), options};
}

bool write(Matcher& matcher, std::string_view text) {
  return std::ranges::all_of(
      text, [&](char byte) { return matcher.advance(static_cast<unsigned char>(byte) + 2); });
}

bool accepts(std::string_view schema, std::string_view text, const Options& options = {}) {
  Matcher matcher = matcher_of(schema, options);
  return write(matcher, text) && matcher.allows(end_token);
}

std::vector<Token> masked(Matcher& matcher) {
  std::vector<std::uint32_t> mask(vocabulary().mask_words(), UINT32_MAX);
  matcher.fill_mask(mask);
  std::vector<Token> tokens;
  for (Token token = 0; token < 32 * mask.size(); ++token) {
    if ((mask[token / 32] >> (token % 32) & 1) != 0) tokens.push_back(token);
  }
  return tokens;
}

std::vector<Token> tried(Matcher& matcher) {
  std::vector<Token> tokens;
  for (Token token = 0; token < pieces().size(); ++token) {
    if (matcher.allows(token)) tokens.push_back(token);
  }
  return tokens;
}

/// Leans towards the longer tokens and the marks, or a walk would stay in its first string.
Token choose(const std::vector<Token>& allowed, testing::RandomSchema& random) {
  Token token = allowed[random.below(allowed.size())];
  for (int tries = 0;
       tries < 6 && pieces()[token].size() == 1 && pieces()[token].find_first_of("\"]},:\\") != 0;
       ++tries)
    token = allowed[random.below(allowed.size())];
  return token;
}

/// False at a dead end.
bool walk(Matcher& matcher, testing::RandomSchema& random, std::size_t steps) {
  for (; steps > 0 && !matcher.is_finished(); --steps) {
    const std::vector<Token> one_by_one = tried(matcher);
    const std::vector<Token> allowed = masked(matcher);
    EXPECT_EQ(allowed, one_by_one) << "after " << matcher.text();
    if (allowed.empty() || allowed != one_by_one) return false;
    matcher.advance(choose(allowed, random));
    if (random.below(16) > 0) continue;
    matcher.rollback(1);
    EXPECT_EQ(masked(matcher), allowed) << "back at " << matcher.text();
  }
  return true;
}

std::optional<Matcher> try_matcher(const Schema& schema, const Options& options) {
  try {
    return Matcher(schema, vocabulary(), options);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

TEST(Masks, EqualBruteForceAndLeadOnlyToValidValues) {
  std::size_t finished = 0;
  for (std::uint64_t seed = 0; seed < testing::rounds(300) && !HasFailure(); ++seed) {
    testing::RandomSchema random(seed);
    const std::string source = random.schema();
    SCOPED_TRACE(source);
    const Schema schema = Schema::parse(source);
    Options options{.key_order = seed % 5 == 0 ? KeyOrder::schema : KeyOrder::any,
                    .thinking = seed % 7 == 0 ? Thinking::optional : Thinking::none};
    if (seed % 2 == 0) options.max_tokens = 6 + random.below(30);
    std::optional<Matcher> matcher = try_matcher(schema, options);
    if (!matcher) continue;
    const bool is_alive = walk(*matcher, random, options.max_tokens ? 200 : 40);
    if (matcher->deferred().empty()) {
      EXPECT_TRUE(is_alive) << "dead end after " << matcher->text() << " of "
                            << options.max_tokens.value_or(0);
    }
    if (!matcher->is_finished()) continue;
    ++finished;
    EXPECT_TRUE(testing::is_valid(schema, matcher->text())) << matcher->text();
    EXPECT_LE(matcher->tokens().size(), options.max_tokens.value_or(40) + 1);
  }
  EXPECT_GT(finished, 150U);
}

TEST(Masks, LeadRandomWalksOverRealSchemasToValidValuesInTime) {
  REQUIRE_TEST_DATA();
  const std::filesystem::directory_iterator folder(testing::test_data() / "real-schemas");
  std::vector<std::filesystem::path> paths(begin(folder), end(folder));
  std::ranges::sort(paths);
  testing::RandomSchema random(1);
  std::size_t walks = 0;
  for (std::size_t index = 0; index < paths.size(); index += 12) {
    SCOPED_TRACE(paths[index].string());
    const json::Document file = json::Document::parse(testing::read_file(paths[index]));
    const Schema schema =
        Schema::parse(json::to_string(file.root().find("schema").value_or(json::Value())));
    std::optional<Matcher> matcher = try_matcher(schema, {.max_tokens = 100});
    if (!matcher || !matcher->deferred().empty()) continue;
    ASSERT_TRUE(walk(*matcher, random, 200)) << matcher->text();
    EXPECT_TRUE(matcher->is_finished() && testing::is_valid(schema, matcher->text()))
        << matcher->text();
    EXPECT_LE(matcher->tokens().size(), 100U);
    ++walks;
  }
  EXPECT_GT(walks, 50U);
}

TEST(Masks, TakeEveryValidValueAndNoOther) {
  for (std::uint64_t seed = 0; seed < testing::rounds(500); ++seed) {
    testing::RandomSchema random(seed + 1'000'000);
    const std::string source = random.schema();
    const Schema schema = Schema::parse(source);
    const std::optional<Matcher> fresh = try_matcher(schema, {});
    for (int round = 0; round < 20; ++round) {
      const std::string text = random.value();
      // These two spellings are offered only where they are of use.
      if (text.find("1e1") != std::string::npos || text.find("\\u0061") != std::string::npos)
        continue;
      std::optional<Matcher> matcher = fresh;
      ASSERT_EQ(matcher && write(*matcher, text) && matcher->is_complete(),
                testing::is_valid(schema, text))
          << source << "\n"
          << text;
    }
  }
}

TEST(Masks, NeverLeadIntoARepeatThatCannotBeMended) {
  const std::pair<const char*, const char*> traps[] = {
      {R"({"patternProperties":{"^[ab]{2}$":{}},"additionalProperties":false})", R"({"ab":1,"ab)"},
      {R"({"items":{"pattern":"^[éā]$","type":"string"},"uniqueItems":true})", R"(["é","\u00)"},
      {R"({"items":{"type":"integer","minimum":1,"maximum":5},"uniqueItems":true})", "[1,1"},
      {R"({"items":{"enum":["a",true]},"uniqueItems":true})", R"(["a",true,)"},
      {R"({"items":{"items":{"enum":["x","y"]},"minItems":1,"maxItems":1},"uniqueItems":true})",
       R"([["x"],["x)"},
      {R"({"items":{"enum":[{"a":1},{"a":2}]},"uniqueItems":true})", R"([{"a":1},{"a":2},)"}};
  for (const auto& [schema, trap] : traps) {
    const std::string_view text = trap;
    Matcher matcher = matcher_of(schema);
    EXPECT_TRUE(write(matcher, text.substr(0, text.size() - 1))) << text;
    EXPECT_FALSE(write(matcher, text.substr(text.size() - 1))) << text;
  }
}

TEST(Masks, MeetNoDeadEndUnderTheDeferredChecksOfEverydaySchemas) {
  const char* const sources[] = {
      R"({"type":"array","uniqueItems":true,"minItems":2,"items":{"type":"object","required":["a"],
          "properties":{"a":{"type":"boolean"},"b":{"enum":["a","b"]}},"additionalProperties":false}})",
      R"({"type":"object","unevaluatedProperties":false,"oneOf":[
          {"properties":{"a":{"type":"boolean"}},"required":["a"]},
          {"properties":{"b":{"type":"boolean"}},"required":["b"]}]})",
      R"({"type":"object","not":{"additionalProperties":false}})"};
  for (const char* const source : sources) {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
      testing::RandomSchema random(seed);
      Options options;
      if (seed % 2 == 0) options.max_tokens = 24 + seed;
      Matcher matcher = matcher_of(source, options);
      EXPECT_TRUE(walk(matcher, random, 80)) << source << "\n" << matcher.text();
    }
  }
}

TEST(Masks, KeepToTheBudgetWhereOnlyEscapesCanWriteACharacter) {
  std::vector<std::string> ascii{""};
  for (char byte = ' '; byte <= '~'; ++byte) ascii.emplace_back(1, byte);
  const Vocabulary narrow(ascii, {&end_token, 1});
  const Schema schema = Schema::parse(R"({"const":["éééééééé😀"]})");
  EXPECT_THROW(Matcher(schema, narrow, {.max_tokens = 60}), std::invalid_argument);
  Matcher matcher(schema, narrow, {.max_tokens = 70});
  // The first token allowed is a space, wherever one fits.
  for (Token token = 0; token < ascii.size() && !matcher.is_finished();)
    token = matcher.advance(token) ? 0 : token + 1;
  EXPECT_TRUE(matcher.is_finished()) << matcher.text();
  EXPECT_EQ(matcher.tokens().size(), 70U);
}

TEST(Masks, TakeHugeLimitsInTheirStride) {
  const char* const many = R"({"type":"object","minProperties":10000000})";
  EXPECT_THROW(matcher_of(many, {.max_tokens = 100'000}), std::invalid_argument);
  Matcher boundless =
      matcher_of(R"({"type":"array","minItems":1000000000})", {.max_tokens = SIZE_MAX});
  EXPECT_TRUE(write(boundless, "[1,"));
  Matcher fixed = matcher_of(
      R"({"pattern":"^a*$","minLength":1000000000,"maxLength":1000000000,"not":{"const":"aaa"}})");
  EXPECT_TRUE(write(fixed, "\"aaaa"));
}

TEST(Masks, KeepANumberInRangeWithoutAnExponent) {
  Matcher matcher = matcher_of(R"({"type":"integer","minimum":0,"maximum":120})");
  EXPECT_TRUE(write(matcher, "19"));
  EXPECT_FALSE(matcher.allows(token_of("9")));
}

TEST(Masks, LetAnIntegerHaveOneZeroAfterItsPoint) {
  EXPECT_TRUE(accepts(R"({"type":"integer"})", "12.0"));
  EXPECT_FALSE(accepts(R"({"type":"integer"})", "12.00"));
  EXPECT_TRUE(accepts(R"({"type":"number"})", "12.00"));
}

TEST(Masks, OfferABackslashOnlyWhereACharacterCallsForOne) {
  EXPECT_FALSE(accepts(R"({"enum":["a"]})", R"("\u0061")"));
  EXPECT_FALSE(accepts(R"({"pattern":"^[a-z]+$"})", R"("\u0061")"));
  EXPECT_TRUE(accepts(R"({"enum":["é\n"]})", R"("\u00e9\n")"));
  EXPECT_TRUE(accepts(R"({"pattern":"^.+$"})", R"("\u003c\/")"));
}

TEST(Masks, TakeKeysInAnyOrderOrInTheSchemas) {
  const char* const schema =
      R"({"properties":{"why":{},"note":{},"answer":{}},"required":["why","answer"]})";
  const Options ordered{.key_order = KeyOrder::schema};
  EXPECT_TRUE(accepts(schema, R"({"answer":1,"x":1,"why":1})"));
  EXPECT_FALSE(accepts(schema, R"({"answer":1,"why":1})", ordered));
  EXPECT_FALSE(accepts(schema, R"({"why":1,"answer":1,"note":1})", ordered));
  EXPECT_TRUE(accepts(schema, R"({"why":1,"answer":1,"x":1})", ordered));
}

TEST(Masks, CapWhiteSpace) {
  EXPECT_TRUE(accepts("{}", "[" + std::string(20, ' ') + "]"));
  EXPECT_FALSE(accepts("{}", "[" + std::string(21, ' ') + "]"));
  EXPECT_TRUE(accepts("{}", "[]\r\n"));
  EXPECT_FALSE(accepts("{}", "[]\n\n\n"));
  EXPECT_FALSE(accepts("{}", "[ ]", {.max_whitespace = 0}));
  EXPECT_TRUE(accepts("{}", '"' + std::string(99, ' ') + '"', {.max_whitespace = 0}));
}

TEST(Masks, LeaveAThinkingBlockFree) {
  const char* const schema = R"({"type":"array"})";
  Matcher matcher = matcher_of(schema, {.thinking = Thinking::optional});
  EXPECT_TRUE(write(matcher, "<think>{\"a </thin</think"));
  EXPECT_FALSE(matcher.allows(end_token));
  EXPECT_FALSE(matcher.allows(token_of(">{")));
  EXPECT_TRUE(write(matcher, ">\n[]"));
  EXPECT_EQ(matcher.text(), "\n[]");
  EXPECT_TRUE(accepts(schema, "[]", {.thinking = Thinking::optional}));
  EXPECT_TRUE(accepts(schema, "so</think>[]", {.thinking = Thinking::open}));
  EXPECT_FALSE(accepts(schema, "[]", {.thinking = Thinking::open}));
  const Options square{
      .thinking = Thinking::optional, .thinking_start = "[THINK]", .thinking_end = "[/THINK]"};
  EXPECT_TRUE(accepts(schema, "[THINK]a[/THINK][1]", square));
  EXPECT_TRUE(accepts(schema, "[1]", square));
}

TEST(Masks, RefuseWhatCannotWork) {
  EXPECT_THROW(matcher_of(R"({"type":"integer","minimum":2,"maximum":1})"), std::invalid_argument);
  EXPECT_THROW(matcher_of(R"({"const":"xyzxyz"})", {.max_tokens = 4}), std::invalid_argument);
  const Token outside = 9999;
  EXPECT_THROW(Vocabulary(pieces(), {&outside, 1}), std::invalid_argument);
  Matcher matcher = matcher_of("{}");
  std::uint32_t word = 0;
  EXPECT_THROW(matcher.fill_mask({&word, 1}), std::invalid_argument);
  EXPECT_THROW(matcher.rollback(1), std::out_of_range);
  EXPECT_FALSE(matcher.advance(outside));
  EXPECT_FALSE(matcher.advance(token_of("")));
}

/// A model that wants `wishes` in turn, then the last for ever, and else the first allowed token.
Matcher generated(std::string_view schema, const Options& options,
                  const std::vector<std::string_view>& wishes) {
  Matcher matcher = matcher_of(schema, options);
  for (std::size_t step = 0; !matcher.is_finished() && step < 100; ++step) {
    std::vector<float> logits(pieces().size() + 3, 0);
    logits[token_of("\"")] = 1;
    logits[token_of(wishes[std::min(step, wishes.size() - 1)])] = 2;
    EXPECT_TRUE(matcher.mask_logits(logits));
    EXPECT_TRUE(std::isinf(logits.back()));
    matcher.advance(static_cast<Token>(std::ranges::max_element(logits) - logits.begin()));
  }
  return matcher;
}

TEST(Forcing, ABudgetClosesTheValueAndSaysSo) {
  const Matcher matcher =
      generated(R"({"required":["a","b"]})", {.max_tokens = 14}, {"{\"a", "\":\"", "word"});
  EXPECT_TRUE(matcher.is_finished());
  EXPECT_LE(matcher.tokens().size(), 14U);
  ASSERT_FALSE(matcher.forced().empty());
  EXPECT_EQ(matcher.forced().front(), (Forced{"/a", "max_tokens"}));
}

TEST(Forcing, ACapCountsOnlyIfTheModelWantedMore) {
  const char* const schema = R"({"items":{"maxLength":8}})";
  EXPECT_EQ(generated(schema, {}, {"[\"", "word", "word", "word", "]", "<end>"}).forced(),
            (std::vector<Forced>{{"/0", "maxLength"}}));
  EXPECT_TRUE(generated(schema, {.max_tokens = 6}, {"[\"", "word", "word", "\"]", "<end>"})
                  .forced()
                  .empty());
}

/// A model that means `text`, and writes it byte by byte for as long as the masks let it. It then
/// takes what they allow.
Matcher meaning(const Schema& schema, std::string_view text, const Options& options = {}) {
  Matcher matcher(schema, vocabulary(), options);
  for (std::size_t step = 0; step <= text.size(); ++step) {
    const Token wish = step < text.size() ? static_cast<unsigned char>(text[step]) + 2 : end_token;
    std::vector<float> logits(pieces().size(), 0);
    logits[wish] = 1;
    if (!matcher.mask_logits(logits)) break;
    const auto token = static_cast<Token>(std::ranges::max_element(logits) - logits.begin());
    matcher.advance(token);
    if (token != wish) break;
  }
  return matcher;
}

TEST(Forcing, EveryKindOfLimitCountsWhenItBarsTheFirstChoice) {
  const std::string sizes = R"({"anyOf":[
      {"type":"object","properties":{"n":{"maximum":9},"size":{"const":"small"}}},
      {"type":"object","properties":{"n":{"minimum":10},"size":{"const":"large"}}}]})";
  const std::vector<std::tuple<std::string, std::string, Forced>> cases{
      {R"({"items":{"type":"integer","maximum":100}})", "[150]", {"/0", "maximum"}},
      {R"({"type":"integer","minimum":10})", "5", {"", "minimum"}},
      {R"({"minimum":0})", "-1", {"", "minimum"}},
      {R"({"items":{"type":"integer","multipleOf":5}})", "[12]", {"/0", "multipleOf"}},
      {R"({"maxItems":3})", "[1,2,3,4]", {"", "maxItems"}},
      {R"({"minItems":2})", "[1]", {"", "minItems"}},
      {R"({"prefixItems":[{},{}],"items":false})", "[1,2,3]", {"", "maxItems"}},
      {R"({"uniqueItems":true})", R"(["a","a"])", {"/1", "uniqueItems"}},
      {R"({"contains":{"const":1}})", "[2]", {"", "contains"}},
      {R"({"minLength":3})", R"("ab")", {"", "minLength"}},
      {R"({"pattern":"^INV-[0-9]{4}$"})", R"("INV-204187")", {"", "pattern"}},
      {R"({"pattern":"^[A-Z]+$"})", R"("Ab")", {"", "pattern"}},
      {R"({"pattern":"^(a+)b\\1$"})", R"("aaba")", {"", "pattern"}},
      {R"({"minProperties":1})", "{}", {"", "minProperties"}},
      {R"({"maxProperties":1})", R"({"a":1,"b":2})", {"", "maxProperties"}},
      {R"({"propertyNames":{"maxLength":2}})", R"({"eng":1})", {"", "propertyNames"}},
      {R"({"patternProperties":{"^[a-z]{2}$":{}},"additionalProperties":false})",
       R"({"eng":1})",
       {"", "patternProperties"}},
      {R"({"$ref":"#/$defs/n","$defs":{"n":{"type":["integer","null"],"maximum":9}}})",
       "10",
       {"", "maximum"}},
      {R"({"type":"integer","not":{"minimum":100}})", "150", {"", "condition"}},
      {sizes, R"({"n":5,"size":"large"})", {"/size", "condition"}},
      {R"({"type":"integer"})", std::string(41, '7'), {"", "spelling"}},
      {R"({"type":"integer"})", "1e23", {"", "spelling"}},
      {R"({"type":"integer"})", "02134", {"", "spelling"}},
      {R"({"type":"object"})", R"({"total":1,250})", {"", "spelling"}},
      {R"({"items":{"type":"integer"}})", "[2.5]", {"/0", "type"}},
      {R"({"type":["integer","null"],"maximum":9})", "-2.05", {"", "type"}},
      {R"({"type":"integer"})", "5e-3", {"", "type"}},
      {R"({"enum":[1,2,3]})", "25", {"", "enum"}},
      {R"({"enum":[1,2,3]})", "2.5", {"", "enum"}},
      {R"({"items":{"enum":[10,20]}})", "[1]", {"/0", "enum"}},
      {R"({"format":"hostname"})", R"("xn--bcher-kva.example")", {"", "format"}},
      {R"({"format":"time"})", R"("23:59:60Z")", {"", "format"}}};
  for (const auto& [text, meant, place] : cases) {
    const Schema schema = Schema::parse(text);
    const std::vector<Forced> forced = meaning(schema, meant).forced();
    ASSERT_EQ(forced.size(), 1U) << text;
    EXPECT_EQ(forced[0].pointer + " " + forced[0].limit, place.pointer + " " + place.limit) << text;
    EXPECT_TRUE(meaning(schema, meant, {.enforce_limits = true}).forced().empty()) << text;
  }
}

TEST(Forcing, SyntaxTypesKeysChoicesAndFormatsDoNotCount) {
  const Schema schema = Schema::parse(R"({"type":"object","additionalProperties":false,
      "required":["n"],"maxProperties":4,"patternProperties":{},"properties":{
      "n":{"type":"integer","maximum":100},"colour":{"enum":["red"],"maxLength":3},
      "day":{"type":"string","format":"date","maxLength":10},"stars":{"enum":[1,2,3]},
      "list":{"items":{"type":"integer"},"maxItems":2}}})");
  for (const std::string_view meant :
       {"```json", "[", "{}", R"({"x)", R"({"n":")", R"({"stars":7)", R"({"n":1.00)",
        R"({"n":1, 2)", R"({"n":1%)", R"({"n":1,})", R"({"n":1,"n")", R"({"colour":"reddish")",
        R"({"day":"May)", R"({"list":[1,"a")", R"({"n":100} Done)", R"({"n":100,"list":[1,2]})"}) {
    EXPECT_TRUE(meaning(schema, meant).forced().empty()) << meant;
  }
}

TEST(Forcing, AConstantIsNeverBent) {
  for (const std::string_view meant : {"12", "1.5"}) {
    EXPECT_TRUE(meaning(Schema::parse(R"({"const":1})"), meant).forced().empty()) << meant;
  }
}

TEST(Forcing, PreferTellsWhatLogitsWouldAndRollbackUndoesIt) {
  Matcher matcher = matcher_of(R"({"items":{"type":"integer","maximum":100}})");
  const auto close_after = [&](std::string_view wish) {
    matcher.prefer(token_of(wish));
    EXPECT_TRUE(write(matcher, "]"));
    return matcher.forced();
  };
  EXPECT_TRUE(write(matcher, "[15"));
  EXPECT_EQ(close_after("0"), (std::vector<Forced>{{"/0", "maximum"}}));
  matcher.rollback(3);
  EXPECT_TRUE(close_after("\"").empty());
  matcher.rollback(1);
  EXPECT_TRUE(write(matcher, "7,20"));
  EXPECT_EQ(close_after("0"), (std::vector<Forced>{{"/1", "maximum"}}));
}

TEST(Forcing, AModelThatPrefersAllowedTokensIsNeverForcedAndScoresMatchTheMask) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    testing::RandomSchema random(seed);
    const std::string text = random.schema(2);
    std::optional<Matcher> noisy = try_matcher(Schema::parse(text), {});
    if (!noisy) continue;
    Matcher honest = *noisy;
    for (int step = 0; step < 30 && !noisy->is_finished(); ++step) {
      const std::vector<Token> allowed = masked(*noisy);
      if (allowed.empty()) break;
      std::vector<float> logits(pieces().size());
      for (float& score : logits) score = static_cast<float>(random.below(1000));
      noisy->mask_logits(logits);
      ASSERT_EQ(std::size_t(std::ranges::count_if(logits, [](float x) { return x >= 0; })),
                allowed.size())
          << text;
      const Token token = choose(allowed, random);
      honest.prefer(token);
      ASSERT_TRUE(noisy->advance(token) && honest.advance(token)) << text;
    }
    EXPECT_TRUE(honest.forced().empty()) << text;
  }
}

TEST(Forcing, WithoutLogitsAnyBarCountsAndRollbackUndoesIt) {
  Matcher matcher = matcher_of(R"({"maxLength":2})");
  EXPECT_TRUE(write(matcher, R"("ab")"));
  EXPECT_EQ(matcher.forced(), (std::vector<Forced>{{"", "maxLength"}}));
  matcher.rollback(2);
  EXPECT_TRUE(write(matcher, "\""));
  EXPECT_TRUE(matcher.forced().empty());

  Matcher roomy = matcher_of("{}", {.max_tokens = 100});
  Matcher tight = matcher_of("{}", {.max_tokens = 4});
  EXPECT_TRUE(write(roomy, "[1]") && write(tight, "[1]"));
  EXPECT_TRUE(roomy.forced().empty());
  EXPECT_FALSE(tight.forced().empty());
}

TEST(Masks, LetTheModelMeetARuleThatNoSearchCould) {
  const char* const schema =
      R"({"type":"string","x-rules":[{"rule":"self == 'word'","message":"m"}]})";
  EXPECT_TRUE(accepts(schema, R"("word")", {.max_tokens = 8}));
  EXPECT_FALSE(accepts(schema, R"("ward")", {.max_tokens = 8}));
  const char* const counted = R"({"type":"object","required":["a","b"],
      "properties":{"a":{"type":"array"},"b":{"type":"integer"}},
      "x-rules":[{"rule":"size(self.a) == self.b","message":"m"}]})";
  EXPECT_TRUE(accepts(counted, R"({"a":[1,1,1,1,1,1],"b":6})", {.max_tokens = 27}));
}

TEST(Masks, CopiesRunOnSeveralThreads) {
  const Schema schema = Schema::parse(
      R"({"type":"object","required":["a"],"additionalProperties":{"pattern":"^a+b$","items":{"$ref":"#"}}})");
  const Matcher fresh(schema, vocabulary(), {.max_tokens = 20});
  std::vector<Matcher> matchers(3, fresh);
  std::vector<std::thread> threads;
  threads.reserve(matchers.size());
  for (Matcher& matcher : matchers) {
    threads.emplace_back([&matcher, seed = threads.size()] {
      testing::RandomSchema random(seed);
      walk(matcher, random, 100);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Matcher& matcher : matchers) EXPECT_TRUE(testing::is_valid(schema, matcher.text()));
}

}  // namespace
}  // namespace holdform::decoding
