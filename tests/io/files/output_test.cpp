#include <gtest/gtest.h>

#include "files/output.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace holdform::files {
namespace {

namespace fs = std::filesystem;
using testing::read_file;
using testing::ScratchFolder;

TEST(OutputFile, LeavesTheOldFileUntilCommitAndNoDraftAfter) {
  const ScratchFolder scratch;
  const auto target = scratch.write("out", "old");
  OutputFile(target).write("abandoned");
  EXPECT_EQ(read_file(target), "old");

  OutputFile output(target);
  output.write("new");
  EXPECT_EQ(read_file(target), "old");
  output.commit();
  EXPECT_EQ(read_file(target), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFile, KeepsALinkALinkAndAPrivateFilePrivate) {
  const ScratchFolder scratch;
  const auto target = scratch.write("out", "old");
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, scratch.path() / "link");

  OutputFile output(scratch.path() / "link");
  output.write("new");
  output.commit();
  EXPECT_EQ(read_file(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), owner_only);
}

}  // namespace
}  // namespace holdform::files
