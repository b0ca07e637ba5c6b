// Proofs in the style of CBMC through the binary: folders, stubs, and the forms of the results.

#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/c/front_end_paths.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class CbmcCommandLine : public testing::Test {
 public:
  void SetUp() override {
    if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  }

  /// In the scratch folder.
  test::Outcome hone(const std::string& arguments) const {
    return test::Process({"/bin/sh", "-c", R"(cd "$1"; "$0" )" + arguments + " --timeout 60", HONE_BINARY,
                          files.path("")})
        .wait();
  }
  std::string read(const std::string& name) const { return test::read_file(files.path(name)); }

  test::Scratch files;
};

TEST_F(CbmcCommandLine, AStubReplacesAFunctionOfAnotherFile) {
  files.write("main.c",
              "static int own(void) { return 1; } int get(void) { return 1; }\nint main(void) { assert(get() "
              "+ own() == 7); }");
  files.write("stub.c",
              "int get(void) { return 3; } int __CPROVER_file_local_main_c_own(void) { return 4; }");
  EXPECT_EQ(hone("check main.c").status, 1);
  EXPECT_EQ(hone("check main.c --stub stub.c --evidence proof.json").status, 0);
  EXPECT_EQ(hone("validate main.c proof.json --stub stub.c").status, 0);
}

TEST_F(CbmcCommandLine, AContractIsThatOfOneStaticFunction) {
  files.write("a.c",
              "static int h(void) __CPROVER_ensures(__CPROVER_return_value == 1) { return 1; } int g(void); "
              "int main(void) { assert(h() + g() == 8); }");
  files.write("b.c", "static int h(void) { return 7; } int g(void) { return h(); }");
  EXPECT_EQ(hone("check a.c b.c --replace-call-with-contract h").status, 0);
  files.write("reach.prp", "CHECK( init(main()), LTL(G ! call(reach_error())) )");
  EXPECT_EQ(hone("check a.c b.c --replace-call-with-contract h --property reach.prp").status, 3);
}

TEST_F(CbmcCommandLine, AFolderGivesItsFilesAndFlags) {
  std::filesystem::create_directories(files.path("proofs/next"));
  files.write("next.c", "unsigned next(unsigned x) { return x + STEP; }");
  files.write("proofs/next/next_harness.c",
              "unsigned next(unsigned); void harness(void) { unsigned x; assert(next(x) - x == 2); }");
  files.write("proofs/step.h", "#define STEP 2\n");
  const std::string makefile =
      "HARNESS_ENTRY = harness\nPROOF_SOURCES = next_harness.c\nPROJECT_SOURCES = "
      "../../next.c\nnext_harness.c:\n";
  for (const auto& [rest, status] : {std::pair{"DEFINES = -DSTEP=2", 0},
                                     {"DEFINES = -DSTEP=3", 1},
                                     {"COMPILE_FLAGS = -include ../step.h", 0},
                                     {"DEFINES = -DSTEP=2\nCHECKFLAGS = --unsigned-overflow-check", 1},
                                     {"DEFINES = -DSTEP=2\nREMOVE_FUNCTION_BODY = next", 1},
                                     {"DEFINES = -DSTEP=2\nCBMCFLAGS = --no-such-flag", 2},
                                     {"HARNESS_ENTRY =", 2}}) {
    files.write("proofs/next/Makefile", makefile + rest + "\n");
    EXPECT_EQ(hone("check proofs/next").status, status) << rest;
  }
}

TEST_F(CbmcCommandLine, BoundsAreStoredAndProvedAgain) {
  const auto program = [](const std::string& size) {
    return "int main(void) { char a[" + size +
           "]; unsigned n; __CPROVER_assume(n <= 3);\nfor (unsigned i = 0; i != n; i++) a[i * i] = 0; }";
  };
  files.write("p.c", program("5"));
  EXPECT_THAT(hone("check p.c --engine symex --evidence proof.json --witness witness.yml").out,
              HasSubstr("3 rounds"));
  EXPECT_THAT(read("witness.yml"), HasSubstr("invariant_set"));
  EXPECT_EQ(hone("validate p.c proof.json").status, 0);
  json tampered = json::parse(read("proof.json"));
  ASSERT_EQ(tampered.at("bounds").size(), 1);
  tampered["bounds"].front()["rounds"] = 2;
  files.write("tampered.json", tampered.dump());
  EXPECT_NE(hone("validate p.c tampered.json").status, 0);
  files.write("p.c", program("4"));
  EXPECT_NE(hone("validate p.c proof.json").status, 0);
}

TEST_F(CbmcCommandLine, EachCoverIsAQuestion) {
  files.write("p.c",
              "int main(void) { unsigned char x;\n__CPROVER_cover(x == 200);\n__CPROVER_cover(x == 300); }");
  const json report = json::parse(hone("check p.c --covers --json").out);
  std::map<std::string, json> holds;
  for (const json& property : report.at("properties")) holds[property.at("name")] = property.at("holds");
  EXPECT_EQ(holds["p.c:2:1: cover(x == 200)"], true);
  EXPECT_EQ(holds["p.c:3:1: cover(x == 300)"], false);
  files.write("p.c", R"(int main(void) { asm("nop"); __CPROVER_cover(1); })");
  EXPECT_EQ(hone("check p.c --covers").status, 3);
}

TEST_F(CbmcCommandLine, ListsTheLinesThatNoRunReaches) {
  files.write(
      "p.c",
      "int main(void) { unsigned char x;\nif (x > 300)\nx = 1;\nif (x > 200)\nx = 2;\nassert(x <= 200); }");
  const json report = json::parse(hone("check p.c --unreached --json").out);
  EXPECT_EQ(report.at("verdict"), "safe");
  ASSERT_EQ(report.at("unreached_lines").size(), 1);
  EXPECT_EQ(report["unreached_lines"][0].at("line"), 3);
}

TEST_F(CbmcCommandLine, SarifHasAResultForEachProperty) {
  files.write("a b.c",
              "int main(void) { int x;\n__CPROVER_assert(x != 4, \"not {0}\");\n__CPROVER_assert(x == x, "
              "\"same\"); }");
  ASSERT_EQ(hone("check 'a b.c' --sarif out.sarif").status, 1);
  const json results = json::parse(read("out.sarif")).at("runs").at(0).at("results");
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].at("kind"), "fail");
  EXPECT_THAT(results[0]["message"]["text"], HasSubstr("not {{0}}"));
  const json place = results[0]["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], "a%20b.c");
  EXPECT_EQ(place["region"]["startLine"], 2);
  EXPECT_FALSE(results[0].at("codeFlows").empty());
  EXPECT_EQ(results[1].at("kind"), "pass");
}

}  // namespace
}  // namespace hone
