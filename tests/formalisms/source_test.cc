#include "hone/formalisms/source.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// "a\r\nb", compressed.
std::string gzipped() {
  return "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\xe4\xe5\x4a\x02\x00\xd7\x34\x55\xf3\x04\x00\x00\x00"s;
}

std::string decoded(const std::string& bytes) { return std::string(Source("f", bytes).text()); }
auto refuses_with(const char* message) { return ThrowsMessage<InputError>(HasSubstr(message)); }

TEST(Source, UndoesEveryWayOfSaving) {
  EXPECT_EQ(decoded("a\r\nb\rc\n"), "a\nb\nc\n");
  EXPECT_EQ(decoded("\xef\xbb\xbfx"), "x");
  EXPECT_EQ(decoded("\xff\xfex\0\xe9\0\x3d\xd8\0\xde"s), "xé😀");
  EXPECT_EQ(decoded("\xfe\xff\0x\0\r\0\n"s), "x\n");
  EXPECT_EQ(decoded("x\0y\0"s), "xy");
  EXPECT_EQ(decoded("caf\xe9 é"), "café é");
  EXPECT_EQ(decoded(gzipped()), "a\nb");
  EXPECT_EQ(decoded(gzipped() + gzipped() + "\0\0"s), "a\nba\nb");
}

TEST(Source, SaysWhyItCannotRead) {
  EXPECT_THAT([] { decoded(" \r\n"); }, refuses_with("empty"));
  EXPECT_THAT([] { decoded("\177ELF\2\1\0\0"s); }, refuses_with("binary"));
  EXPECT_THAT([] { decoded(gzipped().substr(0, 14)); }, refuses_with("cut short"));
  EXPECT_THAT([] { Source::from_file(HONE_SOURCE_DIR); }, refuses_with("folder"));
  EXPECT_THAT([] { Source::from_file(HONE_SOURCE_DIR "/absent.cfa"); }, refuses_with("No such file"));
}

TEST(Source, CountsColumnsInCharacters) {
  const Source source("f", "é\n" + repeated("é", 1000) + "x");
  EXPECT_EQ(source.position(0), (Position{1, 1}));
  EXPECT_EQ(source.position(2), (Position{1, 2}));
  EXPECT_EQ(source.position(2003), (Position{2, 1001}));
  EXPECT_EQ(source.position(9999), (Position{2, 1002}));
  EXPECT_STREQ(Source("f", "a\nb c\n").error(4, "bad").what(), "f:2:3: error: bad\n  b c\n    ^");
}

TEST(Formats, TheOptionDecidesThenTheExtensionThenTheContent) {
  const std::string cfa = "/* trans */ var x : int main process p { init loc a }";
  const std::string xsts = "var x : integer trans {} init {} env {} prop { true }";
  EXPECT_EQ(refusal("M.THETA.GZ", cfa), "accepted");
  EXPECT_EQ(refusal("m.smt2", cfa, {.format = "CFA"}), "accepted");
  EXPECT_THAT(refusal("m.SMT2", cfa), HasSubstr("1:1: error: expected a command"));
  for (const std::string& text :
       {cfa, xsts, "; c\n(check-sat)"s, "specification s { property p : {} models G(true) }"s}) {
    EXPECT_EQ(refusal("model.txt", text), "accepted") << text;
  }
  EXPECT_THAT(refusal("model.txt", "hello"), HasSubstr("cannot tell the format"));
  EXPECT_THAT(refusal("m.cfa", cfa, {.format = "cobol"}), HasSubstr("unknown format 'cobol'"));
}

TEST(Formats, AnOptionWithoutUseIsAnError) {
  EXPECT_THAT(refusal("m.smt2", "(check-sat)", {.property = "true"}), HasSubstr("--property: error"));
  EXPECT_THAT(refusal("m.cfa", "main process p { init loc a }", {.property = "true"}),
              HasSubstr("--property: error"));
  EXPECT_THAT(refusal("m.xsts", "trans {}", {.error_location = "a"}), HasSubstr("--errorloc: error"));
}

TEST(Examples, HaveTheVerdictsThatTheyClaim) {
  Context ctx;
  EXPECT_FALSE(search(ctx, read_example(ctx, "counter.cfa")));
  EXPECT_FALSE(search(ctx, read_example(ctx, "mutex.system")));
  EXPECT_TRUE(search(ctx, read_example(ctx, "crossing.xsts")));
  EXPECT_EQ(std::get<HornSystem>(read_example(ctx, "sum.smt2")).clauses.size(), 3);
  const auto overflow = std::get<Program>(read_example(ctx, "overflow.cfa"));
  EXPECT_EQ(replay(ctx, overflow, {{128, 128, 0}, {{0, {}}, {1, {}}, {2, {}}}}), std::nullopt);
}

}  // namespace
}  // namespace hone::test
