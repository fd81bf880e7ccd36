#include "holdform/files.hpp"

#include <gtest/gtest.h>

#include "files/input.hpp"
#include "files/schema_loader.hpp"
#include "support/scratch_folder.hpp"

namespace holdform::files {
namespace {

namespace fs = std::filesystem;
using testing::ScratchFolder;

std::string reference_to(const std::string& uri) {
  return R"({"$ref": ")" + uri + "\"}";
}

fs::path last_file_read(const fs::path& schema, std::vector<ReferenceFolder> folders = {}) {
  SchemaLoader loader({}, std::move(folders));
  static_cast<void>(loader.load(schema));
  return fs::canonical(loader.files_read().back());
}

TEST(LoadSchema, FindsARelativeReferenceWhateverTheFolderIsCalled) {
  const ScratchFolder scratch;
  const auto item = scratch.write("100% #1? é/common/an item.json", "\xEF\xBB\xBF{}");
  const auto order =
      scratch.write("100% #1? é/v1/order.json", reference_to("../common/an%20item.json"));
  EXPECT_EQ(last_file_read(order), fs::canonical(item));
}

TEST(LoadSchema, FindsARelativeReferenceBesideASchemaThatHasAnId) {
  const ScratchFolder scratch;
  const auto item = scratch.write("item.json", "{}");
  const auto order = scratch.write(
      "order.json", R"({"$id": "https://example.com/v1/order.json", "$ref": "item.json"})");
  EXPECT_EQ(last_file_read(order), fs::canonical(item));

  const auto foreign = scratch.write("foreign.json", R"({"$id": "https://example.com/v1/a.json",
                                             "$ref": "https://example.org/v1/item.json"})");
  EXPECT_THROW(static_cast<void>(load_schema(foreign)), SchemaError);
}

TEST(LoadSchema, PrefersTheFolderWithTheLongestPrefix) {
  const ScratchFolder scratch;
  scratch.write("wide/v1/item.json", "{}");
  const auto item = scratch.write("narrow/item.json", "{}");
  const auto order = scratch.write("order.json", reference_to("https://example.com/v1/item.json"));
  EXPECT_EQ(last_file_read(order, {{"https://example.com/", scratch.path() / "wide"},
                                   {"https://example.com/v1", scratch.path() / "narrow"}}),
            fs::canonical(item));
}

TEST(LoadSchema, NeverLeavesAReferenceFolder) {
  const ScratchFolder scratch;
  const auto outside = scratch.write("served-not/outside.json", "{}");
  const auto served = scratch.write("served/inside.json", "{}").parent_path();
  fs::create_symlink(outside, served / "link.json");
  const auto load = [&](const std::string& path) {
    const auto schema = scratch.write("schema.json", reference_to("https://example.com/" + path));
    static_cast<void>(load_schema(schema, {}, {{"https://example.com/", served}}));
  };
  EXPECT_NO_THROW(load("inside.json"));
  for (const std::string& path :
       std::vector<std::string>{"../served-not/outside.json", "%2e%2e/served-not/outside.json",
                                "..%2Fserved-not%2Foutside.json", "/" + outside.string(),
                                "link.json", "inside.json%00"}) {
    EXPECT_THROW(load(path), SchemaError) << path;
  }
}

TEST(Input, StopsSoonAfterTheLimitButNeverAtIt) {
  const ScratchFolder scratch;
  const auto file = scratch.write("text", "\xEF\xBB\xBF" + std::string(1 << 20, 'a'));
  for (std::size_t limit = 65530; limit < 65540; ++limit) {
    const std::string text = Input(file).read_text(limit);
    EXPECT_GT(text.size(), limit);
    EXPECT_LT(text.size(), 3 * limit);
  }
  EXPECT_EQ(Input(file).read_text(1 << 20), std::string(1 << 20, 'a'));
}

}  // namespace
}  // namespace holdform::files
