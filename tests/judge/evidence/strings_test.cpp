#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "judge/evidence/located.hpp"

namespace holdform::evidence {
namespace {

struct Spelling {
  std::string_view source;
  std::string_view value;
  /// The evidence, unless it is the whole source.
  std::string_view text = source;
};

void expect_found(std::string_view match, std::initializer_list<Spelling> cases) {
  for (const Spelling& one : cases) {
    EXPECT_EQ(finding(one.source, one.value), std::string(match) + ": " + std::string(one.text))
        << one.value;
  }
}

void expect_whole(std::initializer_list<Spelling> cases) {
  for (const Spelling& one : cases) {
    EXPECT_EQ(finding(one.source, one.value), "exact: " + std::string(one.value)) << one.source;
  }
}

void expect_nowhere(std::initializer_list<Spelling> cases) {
  for (const Spelling& one : cases) {
    EXPECT_EQ(finding(one.source, one.value), "nowhere") << one.value << " in " << one.source;
  }
}

TEST(Strings, AreFoundBesideWhatIsNoPartOfThem) {
  expect_whole({
      {"Sold by Acme Inc. on Monday", "Acme Inc."},
      {"Acme's offer", "Acme"},
      {"a London-based firm", "London"},
      {"der WHO-Bericht", "WHO"},
      {"Invoice No.2041, paid", "2041"},
      {"Invoice#2041", "2041"},
      {"AB12 / 40 boxes / red/XL2/new", "XL2"},
      {"5%-10% off", "10% off"},
      {"INV-1001,250.00,Acme", "INV-1001"},
      {"Bangalore-560001", "560001"},
      {"Total 12.50EUR", "EUR"},
      {"Write to <ann@example.com>.", "ann@example.com"},
      {"See https://www.example.com/", "example.com"},
      {"Call +1 555 123 4567", "555 123 4567"},
      {"Skills: C++, C#", "C#"},
      {"Discount: - ", "-"},
      {"Status: N/A", "N/A"},
      {"<item sku=\"A17\"/>", "A17"},
      {"\uFEFFAcme\r\n", "Acme"},
      {"삼성전자는 홍길동님께서", "홍길동"},
      {"株式会社サクラの請求書", "サクラ"},
      {"บริษัทสยามจำกัด", "สยาม"},
      {"גר בתל אביב", "תל אביב"},
      {"Acme¹ grew", "Acme"},
  });
}

TEST(Strings, AreFoundInAnotherCaseWidthOrTypography) {
  expect_found("normalized", {
                                 {"STRASSE DES FRIEDENS", "Straße des Friedens"},
                                 {"ΟΔΟΣ ΑΘΗΝΑΣ", "Οδός Αθηνάς"},
                                 {"İSTANBUL", "Istanbul"},
                                 {"José Muñoz", "Jose Munoz"},
                                 {"Jose\u0301", "José"},
                                 {"ﬁnal ofﬁce", "final office"},
                                 {"O’Neill – Sons", "O'Neill - Sons"},
                                 {"ＡＢＣ－１２３", "ABC-123"},
                                 {"ｶﾞｽ", "ガス"},
                                 {"رقم ٤٥٦", "رقم 456"},
                                 {"Smith & Sons", "Smith and Sons"},
                                 {"20 m²", "20 m2"},
                                 {"at 20 °C", "at 20 ºC"},
                                 {"חשבו\u202Að\u202Cית", "חשבונית"},
                                 {"U.S.A", "USA"},
                                 {"I N V O I C E", "Invoice"},
                                 {"I N VO I CE", "Invoice"},
                                 {"○○商会", "〇〇商会"},
                                 {"Total €5", "EUR", "€"},
                                 {"Razem 5 zł", "PLN", "zł"},
                                 {"5 kg", "KG", "kg"},
                                 {"90 – 130", "90 -130"},
                             });
}

TEST(Strings, AreFoundAcrossLinesAndMarkup) {
  expect_found("normalized", {
                                 {"12 Harbour Road\r\nPort Ellen", "12 Harbour Road, Port Ellen"},
                                 {"confi-\n  dential", "confidential"},
                                 {"confi\u00ADdential", "confidential"},
                                 {"confi\u00AD\ndential", "confidential"},
                                 {"well-\nknown", "well-known"},
                                 {"北京星河\n科技", "北京星河科技"},
                                 {"Acme** _Trading", "Acme Trading"},
                                 {"Acme</b> <span class=\"x\">Trading", "Acme Trading"},
                                 {"Caf&eacute; &amp; Bar&#39;s", "Café & Bar's"},
                                 {"please pay\n> by Friday", "please pay by Friday"},
                                 {"מנוי \u202A Pro\u202Cשנתי", "מנוי Pro שנתי"},
                             });
}

TEST(Strings, CodesMayBeGroupedOtherwise) {
  expect_found("normalized", {
                                 {"GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819"},
                                 {"555.123.4567", "555-123-4567"},
                                 {"(555) 123-4567", "5551234567"},
                                 {"020 7946 0958", "0207 946 0958"},
                                 {"INV 2041", "INV-2041"},
                                 {"123.456.789-09", "12345678909"},
                             });
}

TEST(Strings, NumbersAndDatesInsideThemMayBeRespelt) {
  expect_found("normalized", {
                                 {"twelve red chairs", "12 red chairs"},
                                 {"up to two (2) extra seats", "up to 2 extra seats"},
                                 {"a fee of 1,250.00 each month", "a fee of 1250 each month"},
                                 {"Lease of 3 May 2018 with Acme", "Lease of 2018-05-03 with Acme"},
                             });
  expect_nowhere({
      {"twelve red chairs", "13 red chairs"},
      {"Lease of 3 May 2018 with Acme", "Lease of 3 May 2019 with Acme"},
  });
}

TEST(Strings, NoPartStandsForTheWhole) {
  expect_nowhere({
      {"INV-204187", "INV-2041"},
      {"INV-204187", "204187"},
      {"INV204187", "INV"},
      {"INV/2024/17", "2024/17"},
      {"PL-77310-B", "PL-77310"},
      {"XPL-77310", "PL-77310"},
      {"INV-\n2041", "INV"},
      {"version 1.2.3", "1.2"},
      {"Annual", "Ann"},
      {"Ann-\nual", "Ann"},
      {"Smith-Jones", "Smith"},
      {"O'Neill", "Neill"},
      {"non-compliant", "compliant"},
      {"I can't", "I can"},
      {"C++", "C"},
      {"jo.ann@example.com", "ann@example.com"},
      {"jo+ann@example.com", "ann@example.com"},
      {"ann@example.com.au", "ann@example.com"},
      {"https://example.com/a/b", "https://example.com/a"},
      {"DE89 3704 0044 0532 0130 00", "DE89 3704 0044"},
      {"1,480.00 EUR", "480.00 EUR"},
      {"김민수", "김민"},
      {"משה", "שה"},
      {"アンケート", "アン"},
      {"三百五十元", "五十元"},
  });
}

TEST(Strings, NoDigitOrSignDiffers) {
  expect_nowhere({
      {"dose 12.50 mg", "dose 1250 mg"},
      {"dose 1.5 mg", "dose 1-5 mg"},
      {"Room 1 2", "Room 12"},
      {"at 10² Hz", "at 102 Hz"},
      {"at -5 degrees", "at 5 degrees"},
      {"$-5 net", "5 net"},
      {"at 5 degrees", "at -5 degrees"},
      {"under .5 mm", "under 5 mm"},
      {"p < 0.05", "p > 0.05"},
      {"fee $100", "fee €100"},
      {"192.168.1.11", "192.168.11.1"},
      {"123456  789012", "123456789012"},
      {"Blood type A-", "Blood type A+"},
      {"Total $5 CAD", "USD"},
      {"Total $5 incl. GST", "USD"},
      {"echo $HOME", "USD"},
      {"ZIP 02134", "2134"},
      {"take < 5 mg", "> 5 mg"},
      {"N. A. Smith", "N/A"},
      {"Let us know", "US"},
  });
}

TEST(Strings, NoNameBecomesAnother) {
  expect_nowhere({
      {"Joan Smith", "Jon Smith"},
      {"Acme Trading Ltd", "Acme Holdings Ltd"},
      {"Acme Trading Ltd", "Acme Ltd"},
      {"Acme\nTrading\nLtd", "Acme Ltd"},
      {"a letter from Mr Kristiansen of Oslo", "a letter from Mr Kristansen of Oslo"},
      {"Nguyễn Hùng", "Nguyễn Hưng"},
      {"ann.lee@example.com", "annlee@example.com"},
      {"ann.lee@example.com", "ann-lee@example.com"},
      {"We met John. Smith left.", "John Smith"},
      {"John  Smith\nMary  Jones", "John Jones"},
      {"John      Smith\nMary      Jones", "John Jones"},
      {"John\n\n\n\n\n\nSmith", "John Smith"},
      {"The invoice is attached.", "N/A"},
  });
}

TEST(Strings, NoNegationIsDroppedOrAdded) {
  expect_nowhere({
      {"the buyer shall not pay the fee", "the buyer shall pay the fee"},
      {"the buyer shall pay the fee", "the buyer shall not pay the fee"},
      {"the buyer shall  not\npay the fee", "the buyer shall pay the fee"},
      {"the result was atypical for her age", "the result was typical for her age"},
      {"she was not able", "she was notable"},
      {"it is paid by the employer each month", "it is paid by the employee each month"},
  });
}

TEST(Strings, ANearMatchIsCalledFuzzy) {
  expect_found("fuzzy",
               {
                   {"Acme Corporation", "Acme Corp."},
                   {"notice is given to the other party", "notice is given to other party"},
                   {"the goverment shall pay all costs", "the government shall pay all costs"},
                   {"as setforth below", "as set forth below"},
               });
}

TEST(Strings, AreFollowedThroughCellsThatWrap) {
  expect_found("fuzzy", {
                            {"Steel frame      2     40.00\nwith bolts", "Steel frame with bolts"},
                            {"Steel frame\n2  40.00\nwith bolts", "Steel frame with bolts"},
                            {"Garage\n40.00  rear", "Garage - rear"},
                            {"Frame of steel with eight  A  B\n2  40.00 bolts and nuts",
                             "Frame of steel with eight bolts and nuts"},
                            {"Acme Trading        Beta Stores\n12 High Street",
                             "Acme Trading, 12 High Street"},
                            {"Neue Bau-      2     40.00\nleitung", "Neue Bauleitung"},
                            {"the buyer shall pay all\n\nPage 3\n\fLease\ncosts of the sale",
                             "the buyer shall pay all costs of the sale"},
                        });
  expect_nowhere({{"Acme Trading        Beta Stores\n12 High Street      9 Low Road",
                   "Acme Trading, 9 Low Road"}});
}

}  // namespace
}  // namespace holdform::evidence
