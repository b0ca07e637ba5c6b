// Runs the fuzzers' stored inputs: their seeds, and what they have found.

#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "hone/tests/fuzz/targets.h"

namespace hone {
namespace {

std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

TEST(FuzzInputs, SeedsAreAcceptedAndFindingsEndCleanly) {
  for (const auto& [name, target] : test::fuzz_targets()) {
    int seeds = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(HONE_SOURCE_DIR "/tests/fuzz/inputs/" + name)) {
      SCOPED_TRACE(file.path());
      const bool is_seed = file.path().filename().string().starts_with("seed");
      EXPECT_TRUE(test::is_accepted(target, bytes_of(file.path())) || !is_seed);
      seeds += is_seed ? 1 : 0;
    }
    EXPECT_GT(seeds, 0) << name;
  }
}

}  // namespace
}  // namespace hone
