#include "format/format.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

#include "format/punycode.hpp"
#include "holdform/json.hpp"
#include "support/format_names.hpp"
#include "support/test_data.hpp"

namespace holdform::format {
namespace {

TEST(Format, AcceptsItsOwnExampleAndRefusesProse) {
  for (const std::string_view name : testing::format_names) {
    const Format* const format = find(name);
    ASSERT_NE(format, nullptr) << name;
    EXPECT_TRUE(format->accepts(format->example)) << name;
    EXPECT_FALSE(format->accepts("not known (sorry")) << name;
  }
  EXPECT_EQ(find("colour"), nullptr);
}

TEST(Format, AVersionedUuidNeedsItsVersionAndVariant) {
  EXPECT_FALSE(find("uuid4")->accepts(find("uuid7")->example));
  EXPECT_FALSE(find("uuid4")->accepts("3f2b8c1e-7a4d-4e9b-c6c5-0d1e2f3a4b5c"));
}

TEST(Format, AcceptsDurationsAsPydanticWritesThem) {
  for (const char* text : {"PT1.5S", "PT1H2S", "P1Y2D"})
    EXPECT_TRUE(find("duration")->accepts(text)) << text;
  for (const char* text : {"PT1.S", "PT1.5H", "P1.5D"})
    EXPECT_FALSE(find("duration")->accepts(text)) << text;
}

TEST(Format, Ipv6AgreesWithTheCLibrary) {
  const std::array pieces{"1:", "ab:", "0:", "ffff:", "1:2:3:", ":", "::", "7", "c0de", "1.2.3.4"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto count = random() % 9; count > 0; --count) text += pieces[random() % pieces.size()];
    in6_addr address{};
    ASSERT_EQ(find("ipv6")->accepts(text), inet_pton(AF_INET6, text.c_str(), &address) == 1)
        << text;
  }
}

TEST(Punycode, DecodesAndMeasuresALabel) {
  EXPECT_EQ(punycode::decode("bcher-kva"), "b\u00FCcher");
  EXPECT_EQ(punycode::encoded_size("b\u00FCcher"), 9U);
  EXPECT_EQ(punycode::decode("99999999999999999999"), std::nullopt);
}

TEST(Format, PassesTheOptionalFormatTestsOfTheSuite) {
  REQUIRE_TEST_DATA();
  std::set<std::string> departures;
  const auto folder =
      testing::test_data() / "json-schema-test-suite/tests/draft2020-12/optional/format";
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string text = testing::read_file(file.path());
    const auto document = json::Document::parse(text);
    for (const json::Value group : document.root().items()) {
      const Format* const format = find(group.at("/schema/format").value().string());
      for (const json::Value test : group.find("tests").value().items()) {
        const json::Value data = test.find("data").value();
        if (format == nullptr || !data.is_string()) continue;
        if (format->accepts(data.string()) != test.find("valid").value().is_true()) {
          departures.insert(std::string(format->name).append(" ").append(data.string()));
        }
      }
    }
  }
  // See is_duration().
  EXPECT_EQ(departures,
            (std::set<std::string>{"duration P1Y2D", "duration PT0.5S", "duration PT1H2S"}));
}

}  // namespace
}  // namespace holdform::format
