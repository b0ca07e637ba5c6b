// C programs through the binary: their files, and the evidence for them.

#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/formalisms/c/front_end_paths.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using test::Outcome;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kFixtures = HONE_SOURCE_DIR "/tests/checkers/fixtures";
constexpr const char* kUnreachCall = "CHECK( init(main()), LTL(G ! call(reach_error())) )";

class CCommandLine : public testing::Test {
 public:
  void SetUp() override {
    if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
    std::filesystem::copy(HONE_SOURCE_DIR "/tests/checkers/fixtures/count.c", files.path("count.c"));
  }

  /// Runs a shell command in the scratch folder.
  Outcome shell(const std::string& command) const {
    return test::Process({"/bin/sh", "-c",
                          R"(cd "$1"; FIXTURES=$2; hone() { "$0" "$@" --timeout 60; }; )" + command,
                          HONE_BINARY, files.path(""), kFixtures})
        .wait();
  }
  int status(const std::string& arguments) const { return shell("hone " + arguments).status; }
  std::string read(const std::string& name) const { return test::read_file(files.path(name)); }

  /// What the program says when it is run with its harness.
  std::string run_harness(const std::string& program, const std::string& options = "",
                          const std::string& flags = "") const {
    files.write("p.c", program);
    return shell("hone check p.c --harness h.c " + options + "; cc -w p.c h.c " + flags + " && ./a.out").err;
  }

  test::Scratch files;
};

TEST_F(CCommandLine, AWitnessOfThreadsSaysWhichOneMoves) {
  files.write("p.prp", kUnreachCall);
  files.write("p.c",
              "#include <pthread.h>\nvoid reach_error(void); int x;\n"
              "void* run(void* given) { x = 1; return 0; }\n"
              "int main(void) { pthread_t t; pthread_create(&t, 0, run, 0);\nif (x) reach_error(); }\n");
  EXPECT_EQ(status("check p.c --property p.prp --witness w.graphml"), 1);
  EXPECT_THAT(read("w.graphml"), AllOf(HasSubstr(R"(<data key="createThread">1</data>)"),
                                       HasSubstr(R"(<data key="threadId">1</data>)"),
                                       HasSubstr(R"(<data key="violation">true</data>)")));
}

TEST_F(CCommandLine, ReadsSeveralFilesWithTheirHeadersAndMacros) {
  std::filesystem::create_directory(files.path("inc"));
  files.write("inc/get.h", "int get(void);\n");
  files.write("main.c", "#include <assert.h>\n#include <get.h>\nint main(void) { assert(get() == 2); }\n");
  files.write("get.c", "int get(void) { return N; }\n");
  EXPECT_EQ(status("check main.c get.c -I inc -D N=2"), 0);
  EXPECT_EQ(status("check main.c get.c -Iinc -DN=3"), 1);
  EXPECT_EQ(status("check main.c get.c -Iinc -DN=3 -DNDEBUG"), 0);
  EXPECT_THAT(shell("hone check main.c -Iinc").out,
              AllOf(StartsWith("unsafe\n"), HasSubstr("they are given: get\n")));
  files.write("compile_commands.json",
              R"([{"directory": ".", "file": "main.c", "command": "cc -Iinc -c main.c"},
      {"directory": ".", "file": "get.c", "arguments": ["cc", "-DN=2", "-c", "get.c"]}])");
  EXPECT_EQ(status("check compile_commands.json"), 0);
}

TEST_F(CCommandLine, StartsAtTheEntryWithAnyArguments) {
  files.write("e.c", "void f(int x) { assert(x != 9); } void g(unsigned char x) { assert(x != 300); }");
  EXPECT_EQ(status("check e.c --entry f"), 1);
  EXPECT_EQ(status("check e.c --entry g"), 0);
  EXPECT_EQ(status("check e.c"), 2);
  files.write("s.c", "struct box { int* p; }; void f(struct box b) { *b.p = 1; assert(0); }");
  EXPECT_EQ(status("check s.c --entry f"), 1);
}

TEST_F(CCommandLine, FollowsTheDataModelAndTheProperty) {
  files.write("m.c", "int main(void) { if (sizeof(long) == 4) reach_error(); assert(0); }");
  files.write("reach.prp", kUnreachCall);
  files.write("end.prp", "CHECK( init(main()), LTL(F end) )");
  files.write("m.yml",
              "format_version: '2.0'\ninput_files: m.c\nproperties:\n  - property_file: reach.prp\noptions: "
              "{language: C, data_model: ILP32}\n");
  EXPECT_EQ(status("check m.c --data-model LP64"), 1);
  EXPECT_EQ(status("check m.c --data-model LP64 --property reach.prp"), 0);
  EXPECT_EQ(status("check m.c --data-model ILP32 --property reach.prp"), 1);
  EXPECT_EQ(status("check m.c --property end.prp"), 0);
  EXPECT_EQ(status("check m.yml"), 1);
  EXPECT_EQ(status("check m.yml --data-model LP64"), 0);
}

TEST_F(CCommandLine, TellsTheStoresIntoALargeArray) {
  files.write("a.c",
              "int main(void) {\n  int a[30000];\n  for (int i = 0; i < 30000; ++i)\n    a[i] = -i;\n"
              "  a[7] = 0;\n  assert(a[7]);\n}\n");
  EXPECT_THAT(shell("hone check a.c --engine simulate --stop-on-fail").out,
              AllOf(StartsWith("unsafe\n"), HasSubstr("[a[29999] = -29999]\n"), HasSubstr("[a[7] = 0]\n")));
}

TEST_F(CCommandLine, ChecksTakeAListOrNone) {
  files.write("c.c", "int main(int argc) { return argc + 1; }");
  EXPECT_EQ(status("check c.c"), 1);
  EXPECT_THAT(shell("hone check c.c --checks none").out,
              AllOf(StartsWith("safe\n"), HasSubstr("left out: signed overflow\n")));
  EXPECT_THAT(shell("hone check c.c --checks").out, HasSubstr("failure at c.c:1:22: signed overflow\n"));
  EXPECT_EQ(status("check --checks c.c"), 1);
  EXPECT_EQ(status("check c.c --checks null,overflow"), 1);
  EXPECT_EQ(status("check c.c --checks null,shift"), 0);
  EXPECT_EQ(status("check c.c --checks=nul"), 2);
}

TEST_F(CCommandLine, BadAndUnsupportedInputHasItsPosition) {
  files.write("bad.c", "int main(void) {\n  return 1\n}\n");
  const Outcome bad = shell("hone check bad.c");
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, AllOf(StartsWith("bad.c:2:11: error: expected ';'"), HasSubstr("^")));
  files.write("jump.c", "#include <setjmp.h>\njmp_buf b;\nint main(void) { return setjmp(b); }\n");
  const Outcome jump = shell("hone check jump.c");
  EXPECT_EQ(jump.status, 3);
  EXPECT_THAT(jump.out, AllOf(StartsWith("unknown\n"), HasSubstr("setjmp at jump.c:3:25")));
}

TEST_F(CCommandLine, ExplainsInTheProgramsOwnTerms) {
  EXPECT_THAT(shell("hone check count.c -DBAD=2").out,
              AllOf(HasSubstr("count.c:5: int n = __VERIFIER_nondet_int();  [n = 2]\n"),
                    HasSubstr("failure at count.c:9:"), Not(HasSubstr("@"))));
  EXPECT_THAT(shell("hone check count.c -DBAD=-1 --engine pdr").out,
              ContainsRegex("invariant at count.c:8: .*i <= n"));
  const auto report =
      nlohmann::json::parse(shell("hone check count.c -DBAD=2 --json --integers bits --checks null").out);
  EXPECT_EQ(report["evidence"]["c"], R"json({"lowering": 4, "integers": "bits",
      "options": {"checks": ["null"], "entry": "main", "arguments": ["-DBAD=2"]},
      "source": {"failure": {"at": "count.c:9", "text": "reach_error()"},
                 "inputs": [{"line": 5, "function": "__VERIFIER_nondet_int", "value": "2"}]}})json"_json);
  EXPECT_THAT(report["notes"][0].get<std::string>(), HasSubstr("signed overflow"));
}

TEST_F(CCommandLine, SaysWhatIsVacuousAndWhichPartIsViolated) {
  files.write("v.c", "int main(void) { __VERIFIER_assume(0); assert(0); }");
  EXPECT_THAT(shell("hone check v.c").out, AllOf(StartsWith("safe\n"), HasSubstr("vacuous")));
  EXPECT_EQ(nlohmann::json::parse(shell("hone check v.c --json").out)["vacuous"], true);
  files.write("f.c", "void free(void*); int main(void) { int x; free(&x); }");
  files.write("memory.prp",
              "CHECK( init(main()), LTL(G valid-free) )\nCHECK( init(main()), LTL(G valid-deref) )\n"
              "CHECK( init(main()), LTL(G valid-memtrack) )\n");
  EXPECT_THAT(shell("hone check f.c --property memory.prp --output sv-comp --witness w.yml").out,
              StartsWith("false(valid-free)\n"));
  EXPECT_THAT(read("w.yml"), HasSubstr("G valid-free"));
  EXPECT_EQ(nlohmann::json::parse(shell("hone check f.c --property memory.prp --json").out)["violated"],
            "valid-free");
}

TEST_F(CCommandLine, EachLoopHasItsOwnVerdictOnTermination) {
  files.write("p.c",
              "int main(void) {\n int n = __VERIFIER_nondet_int();\n while (1) {\n"
              "  for (int i = 0; i < n; i++) {}\n } }\n");
  const Outcome outcome = shell("hone check p.c --checks termination --evidence e.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("the loop at p.c:3 does not end"),
                                 HasSubstr("the loop at p.c:4 ends because `n - i` falls")));
  EXPECT_THAT(shell("hone validate p.c e.json").out, StartsWith("accepted"));
}

TEST_F(CCommandLine, TheLoopThatARunStaysInIsBlamed) {
  const auto answer = [&](const std::string& text, const std::string& options = "--checks termination") {
    files.write("p.c", text);
    return shell("hone check p.c --timeout 60 " + options).out;
  };
  EXPECT_THAT(
      answer("int main(void) { int x = 0; goto in;\n while (1) { x = 0;\n while (x < 3) { x++; in:; } } }"),
      AllOf(HasSubstr("unsafe  the loop at p.c:2"), HasSubstr(" safe    the loop at p.c:3")));
  EXPECT_THAT(answer("int main(void) { int x = 0;\n again: while (x < 3) x++;\n x = 0; goto again; }"),
              HasSubstr("unsafe  the loop at p.c:2 with its goto"));
  EXPECT_THAT(answer("int main(void) { int i;\n for (i = 0; i < 2; i++) {\n retry:; } i = 0; goto retry; }"),
              HasSubstr("unsafe  the loop at p.c:2 and p.c:3 with its goto"));
  EXPECT_THAT(answer("#include <assert.h>\nint f(int x) { while (x); return 0; } int e(int x) { assert(x); "
                     "return 0; }\n int main(void) { return -e(0) + f(1); }"),
              testing::ContainsRegex("unknown +the loop at p.c:2"));
  EXPECT_THAT(answer("#include <semaphore.h>\nint main(void) { sem_t s; sem_init(&s, 0, 0); sem_wait(&s); }"),
              StartsWith("unknown"));
  EXPECT_THAT(answer("void f(int n) {\n while (n == 2) {}\n if (n > 0) f(n - 1); } int main(void) { f(3); }"),
              AllOf(HasSubstr(" safe    the recursion of f"), HasSubstr("unsafe  the loop at p.c:2")));
  EXPECT_THAT(answer("int main(void) { unsigned u = 0; u--;\n for (;;) {} }",
                     "--checks unsigned-overflow,termination"),
              HasSubstr("unsafe  the loop at p.c:2"));
  EXPECT_THAT(
      answer("int main(void) { int i = 0; while (i < 3) __CPROVER_loop_invariant(i >= 0) { i = 0; } }",
             "--checks termination --apply-loop-contracts"),
      StartsWith("unknown"));
}

TEST_F(CCommandLine, TerminationIsAPropertyOfTheCompetition) {
  files.write("end.prp", "CHECK( init(main()), LTL(F end) )");
  const auto answer = [&](const std::string& text) {
    files.write("p.c", "int __VERIFIER_nondet_int(void); void* malloc(unsigned long);\n" + text);
    const std::string out =
        shell("hone check p.c --property end.prp --output sv-comp --witness w.yml --evidence e.json").out;
    EXPECT_THAT(shell("hone validate p.c e.json").out, StartsWith("accepted")) << text;
    return out.substr(0, out.find('\n'));
  };
  const std::string start = "int main(void) { int n = __VERIFIER_nondet_int(); ";
  EXPECT_EQ(answer(start + "while (n > 0) n--; }"), "true");
  EXPECT_THAT(read("w.yml"), AllOf(HasSubstr("loop_transition_invariant"), HasSubstr("AnyPrev")));
  EXPECT_EQ(answer(start + "unsigned u = n; while (u != 0) u -= 2; }"), "false(termination)");
  EXPECT_THAT(read("w.yml"), AllOf(HasSubstr("F end"), HasSubstr("cycle")));
  EXPECT_EQ(answer("int f(int n) { return n <= 0 ? 0 : f(n - 1) + f(n - 2); }\n" + start + "f(n); }"),
            "true");
  EXPECT_EQ(answer("void f(int n) { if (n == 3) f(n); }\n" + start + "f(n); }"), "false(termination)");
  EXPECT_EQ(answer(start + "if (n < 1) return 0; char* s = malloc(n); s[n - 1] = 0; while (*s) s++; }"),
            "true");
}

TEST_F(CCommandLine, ObeysADatabaseOrRefusesIt) {
  files.write("t.c", "enum e { A }; int main(void) { assert(TEST); }");
  files.write("flags.rsp", "-funsigned-char");
  const auto check = [&](const std::string& command) {
    files.write(
        "compile_commands.json",
        nlohmann::json{{{"directory", "."}, {"file", "t.c"}, {"command", command + " -c t.c"}}}.dump());
    return shell("hone check compile_commands.json").out;
  };
  EXPECT_THAT(check("gcc '-DTEST=(char)200>0'"), StartsWith("unsafe"));
  EXPECT_THAT(check("gcc @flags.rsp '-DTEST=(char)200>0'"), StartsWith("safe"));
  EXPECT_THAT(check("arm-none-eabi-gcc '-DTEST=sizeof(long)==4&&sizeof(enum e)==1&&(char)200>0'"),
              StartsWith("safe"));
  EXPECT_THAT(check("gcc -fwrapv '-DTEST=({int i=2147483647;i+1<0;})'"), StartsWith("safe"));
  EXPECT_THAT(check("gcc -O2 -DTEST=__OPTIMIZE__"), StartsWith("safe"));
  EXPECT_THAT(check("gcc -Wl,--wrap=f -DTEST=1"), StartsWith("unknown"));
  EXPECT_THAT(check("gcc -ffast-math -DTEST=1"), AllOf(StartsWith("unknown"), HasSubstr("-ffast-math")));
}

TEST_F(CCommandLine, NamesWhatItDoesNotKnow) {
  for (const auto& [text, name] : std::map<std::string, std::string>{
           {R"(struct __attribute__((scalar_storage_order("big-endian"))) s { int i; };)",
            "scalar_storage_order"},
           {"#pragma omp parallel", "#pragma omp"},
           {R"(int i __attribute__((section(".init_array")));)", ".init_array"}}) {
    files.write("t.c", text + "\nint main(void) {}");
    EXPECT_THAT(shell("hone check t.c").out, AllOf(StartsWith("unknown"), HasSubstr(name)));
  }
}

TEST_F(CCommandLine, EvidenceIsJudgedWithItsOwnOptionsUnlessOthersAreGiven) {
  files.write("o.c", "int main(int argc) { assert(argc + N > 0); }");
  ASSERT_EQ(status("check o.c -DN=1 --checks none --evidence e"), 0);
  EXPECT_THAT(shell("hone validate o.c e").out,
              AllOf(StartsWith("accepted"), HasSubstr("--checks none -DN=1")));
  EXPECT_EQ(status("validate o.c e --checks all"), 1);
  EXPECT_EQ(status("validate o.c e -DN=0"), 1);
}

TEST_F(CCommandLine, EvidenceOfTheFirstLoweringIsCarriedOver) {
  const auto validate = [&](const std::string& file, const std::string& bad, const std::string& edit = "") {
    return shell("sed '" + edit + R"(' "$FIXTURES/)" + file +
                 R"(" >e; hone validate "$FIXTURES/table.c" e '-DBAD=)" + bad + "'")
        .status;
  };
  const std::string reached = "table[0]==41&&t->sum==50&&table[2]==6";
  EXPECT_EQ(validate("table-run.json", reached), 0);
  EXPECT_EQ(validate("table-run.json", reached, R"(s/\[41\]/[42]/)"), 1);
  EXPECT_EQ(validate("table-proof.json", "t->count!=2"), 0);
  EXPECT_EQ(validate("table-proof.json", "t->count==2"), 1);
  EXPECT_EQ(validate("table-summaries.json", "depth(t->sum)<0"), 0);
  EXPECT_EQ(validate("table-summaries.json", "depth(t->sum)<1"), 1);
  EXPECT_EQ(
      status(
          R"(validate "$FIXTURES/table.c" "$FIXTURES/table-proof.json" '-DBAD=t->count!=2' --checks overflow)"),
      1);
}

TEST_F(CCommandLine, ARunWithBillionsOfInputsIsStoredWithoutTheirList) {
  files.write("l.c", "int main(void) { int i = 0; while (__VERIFIER_nondet_int()) i++; }");
  EXPECT_EQ(status("check l.c --engine simulate --evidence e --json"), 1);
  EXPECT_THAT(read("e"), Not(HasSubstr("inputs")));
  EXPECT_EQ(status("validate l.c e"), 0);
}

TEST_F(CCommandLine, EvidenceInTheSourcesTermsOutlastsItsLowering) {
  const std::string older = R"(sed 's/"lowering":4/"lowering":1/' e >older; hone validate count.c older)";
  EXPECT_EQ(shell("hone check count.c -DBAD=2 --evidence e; " + older).status, 0);
  EXPECT_EQ(shell(R"(sed -i 's/"value":"2"/"value":"3"/' e; )" + older).status, 1);
  EXPECT_EQ(shell("hone check count.c -DBAD=-1 --evidence e; " + older).status, 0);
}

TEST_F(CCommandLine, EvidenceIsForOneProgram) {
  for (const std::string integers : {"math", "bits"}) {
    ASSERT_EQ(status("check count.c -DBAD=2 --evidence run --integers " + integers), 1);
    ASSERT_EQ(status("check count.c -DBAD=-1 --evidence proof --integers " + integers), 0);
    EXPECT_EQ(status("validate count.c run -DBAD=2"), 0);
    EXPECT_EQ(status("validate count.c run -DBAD=-1"), 1);
    EXPECT_EQ(status("validate count.c proof -DBAD=-1"), 0);
    EXPECT_EQ(status("validate count.c proof -DBAD=2"), 1);
  }
}

TEST_F(CCommandLine, StoredEvidenceOpensUnlessItIsTamperedWith) {
  EXPECT_EQ(status(R"(validate count.c "$FIXTURES/count-run.json" -DBAD=2)"), 0);
  EXPECT_EQ(status(R"(validate count.c "$FIXTURES/count-proof.json" -DBAD=-1)"), 0);
  EXPECT_EQ(
      shell(R"(sed 's/\[2\]/[3]/' "$FIXTURES/count-run.json" >e; hone validate count.c e -DBAD=2)").status,
      1);
  EXPECT_EQ(shell(R"(sed 's/"(.*/"true"/' "$FIXTURES/count-proof.json" >e; hone validate count.c e -DBAD=-1)")
                .status,
            1);
  EXPECT_EQ(
      shell(
          R"(sed 's/"lowering": 1/"lowering": 99/' "$FIXTURES/count-run.json" >e; hone validate count.c e -DBAD=2)")
          .status,
      2);
}

TEST_F(CCommandLine, EvidenceForRecursionValidates) {
  files.write("r.c",
              "int f(int k) { return k > 0 ? f(k - 1) + 1 : 0; } int main(int k) { assert(f(k) != BAD); }");
  EXPECT_THAT(shell("hone check r.c -DBAD=-1 --checks none --evidence e; hone validate r.c e -DBAD=-1").out,
              HasSubstr("accepted\nthe model is safe"));
  EXPECT_THAT(shell("hone check r.c -DBAD=3 --evidence e; hone validate r.c e -DBAD=3").out,
              HasSubstr("accepted\nthe model is unsafe"));
}

TEST_F(CCommandLine, WritesWitnessesOfBothKinds) {
  const auto witness = [&](const std::string& options) {
    shell("hone check count.c --witness w.yml " + options);
    std::string text = read("w.yml");
    std::erase(text, ' ');
    return text;
  };
  const std::string hash = shell("sha256sum count.c").out.substr(0, 64);
  const auto has_metadata = AllOf(
      HasSubstr("format_version:\"2.0\"\n"),
      ContainsRegex("uuid:\"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\""),
      ContainsRegex("creation_time:\"[0-9-]{10}T[0-9:]{8}Z\""), HasSubstr("producer:\nname:hone\nversion:"),
      HasSubstr("input_files:\n-\"count.c\"\ninput_file_hashes:\n\"count.c\":\"" + hash),
      HasSubstr("LTL(G!call(reach_error())))\"\ndata_model:LP64\nlanguage:C\n"));
  EXPECT_THAT(
      witness("-DBAD=2 --data-model LP64"),
      AllOf(StartsWith("-entry_type:violation_sequence\n"), has_metadata,
            HasSubstr("type:function_return\naction:follow\nconstraint:\nvalue:\"\\\\result==2\"\nformat:"
                      "acsl_expression\nlocation:\nfile_name:\"count.c\"\nline:5\ncolumn:33\n"),
            HasSubstr("type:target\naction:follow\nlocation:\nfile_name:\"count.c\"\nline:9\ncolumn:27\n")));
  EXPECT_THAT(
      witness("-DBAD=-1 --data-model LP64"),
      AllOf(
          StartsWith("-entry_type:invariant_set\n"), has_metadata,
          HasSubstr(
              "-invariant:\ntype:loop_invariant\nlocation:\nfile_name:\"count.c\"\nline:8\ncolumn:3\nvalue:"),
          HasSubstr("format:c_expression")));
  EXPECT_THAT(witness("-DBAD=2147483647+1 --checks overflow"), HasSubstr("LTL(G!overflow)"));
}

TEST_F(CCommandLine, TheHarnessRunsIntoTheFailure) {
  EXPECT_THAT(run_harness(read("count.c"), "-DBAD=3", "-DBAD=3"), StartsWith("reach_error\n"));
  EXPECT_THAT(run_harness(R"(#include <assert.h>
      double __VERIFIER_nondet_double(void); long long __VERIFIER_nondet_longlong(void); void* get(int);
      int main(void) {
        int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
        __VERIFIER_assume(a == 4 && b == -5 && __VERIFIER_nondet_double() == -0.1 && get(1) && !get(2));
        assert(__VERIFIER_nondet_longlong() >= -9223372036854775807);
      })"),
              HasSubstr("Assertion"));
  EXPECT_THAT(run_harness("void f(int x, char y) { if (x == 7 && y == -2) reach_error(); }", "--entry f"),
              StartsWith("reach_error\n"));
}

TEST_F(CCommandLine, TheHarnessDefinesAllThatIsMissing) {
  EXPECT_THAT(run_harness("int unused() { return __VERIFIER_nondet_uint(); } int main() { "
                          "__VERIFIER_assert(__VERIFIER_nondet_int() != 3); }"),
              StartsWith("__VERIFIER_assert\n"));
  EXPECT_THAT(run_harness(R"(int main() { assert(getchar() != 7 || rand() != 8); })"),
              StartsWith("assert\n"));
}

}  // namespace
}  // namespace hone
