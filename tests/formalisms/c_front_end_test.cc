#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/diagnostics.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/c/front_end_paths.h"
#include "hone/tests/formalisms/support.h"

namespace hone::c {
namespace {

using test::repeated;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using Kind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;

constexpr const char* kUnreachCall = "CHECK( init(start()), LTL(G ! call(fail())) )\n";
constexpr const char* kTermination = "CHECK( init(main()), LTL(F end) )\n";

class CTasks : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("hone-c-" + std::to_string(std::random_device()()));
};

TEST_F(CTasks, APropertyNamesTheEntryAndTheErrorFunction) {
  const Task task = make_task({.files = {{"a.c"}}, .property = write("p.prp", kUnreachCall)});
  EXPECT_EQ(task.entry, "start");
  EXPECT_THAT(task.error_functions, ElementsAre("fail"));
  EXPECT_FALSE(task.assertions);
  EXPECT_EQ(make_task({.files = {{"a.c"}}, .property = kTermination}).property, c::Property::Termination);
  EXPECT_THROW(make_task({.files = {{"a.c"}}, .property = "CHECK( init(main()), LTL(G def-behavior) )"}),
               Unsupported);
  EXPECT_THROW(make_task({.files = {{"a.c"}}, .property = "x > 0"}), InputError);
}

TEST_F(CTasks, ADefinitionGivesFilesModelAndProperty) {
  write("end.prp", kTermination);
  write("reach.prp", kUnreachCall);
  const std::string path = write("t.YML",
                                 "format_version: '2.0'\ninput_files: [a.c, b.i]\n"
                                 "properties:\n  - property_file: end.prp\n  - property_file: reach.prp\n"
                                 "options: {language: C, data_model: ILP32}\n");
  const Task task = make_task({.files = {{path}}});
  ASSERT_EQ(task.files.size(), 2);
  EXPECT_EQ(task.files[1].path, folder / "b.i");
  EXPECT_EQ(task.data_model, DataModel::Ilp32);
  EXPECT_EQ(task.entry, "start");

  const Task overridden = make_task({.files = {{path}}, .data_model = DataModel::Lp64, .entry = "other"});
  EXPECT_EQ(overridden.data_model, DataModel::Lp64);
  EXPECT_EQ(overridden.entry, "other");
}

TEST_F(CTasks, ADatabaseKeepsTheArgumentsThatMatter) {
  if (front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  const Task task = make_task({.files = {{"compile_commands.json", R"([
      {"directory": "/p", "file": "a.c", "command": "cc -O2 -Iinc -D 'N=1 + 1' -m32 -o a.o -c a.c"},
      {"directory": "/p", "file": "b.cc", "command": "c++ b.cc"},
      {"directory": "/p", "file": "/q/c.c", "arguments": ["cc", "-isystem", "/s", "-std=c99"]}])"}}});
  ASSERT_EQ(task.files.size(), 2);
  EXPECT_EQ(task.files[0].path, "/p/a.c");
  EXPECT_THAT(task.files[0].arguments,
              ElementsAre("-I", "/p/inc", "-DN=1 + 1", "-D__OPTIMIZE__", "-U_FORTIFY_SOURCE"));
  EXPECT_THAT(task.files[1].arguments, ElementsAre("-isystem", "/s", "-std=c99"));
  EXPECT_EQ(task.data_model, DataModel::Ilp32);
}

TEST_F(CTasks, MalformedDescriptionsAreInputErrors) {
  for (const char* text : {"[", "3", "input_files: {a: b}", "input_files: a.c\noptions: {data_model: LP16}",
                           "input_files: a.c\noption: {}"})
    EXPECT_THROW(make_task({.files = {{"t.yml", text}}}), InputError) << text;
  if (front::module_paths().empty()) return;
  for (const char* text : {"[", "{}", "[]", "[1]", R"([{"file": "a.c"}])"})
    EXPECT_THROW(make_task({.files = {{"t.json", text}}}), InputError) << text;
}

class CFrontEnd : public ::testing::Test {
 protected:
  void SetUp() override {
    if (front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  }
};

ir::Unit unit_of(const std::string& text) { return parse({.files = {{"t.c", text}}}); }

/// The edges of one kind, outside the function that starts the program.
std::vector<ir::Function::Edge> edges_of(const ir::Unit& unit, Kind kind) {
  std::vector<ir::Function::Edge> edges;
  for (std::size_t i = 1; i < unit.functions.size(); ++i) {
    for (const auto& edge : unit.functions[i].edges) {
      if (edge.instruction.kind == kind) edges.push_back(edge);
    }
  }
  return edges;
}

std::vector<std::string> texts_of(const ir::Unit& unit, Kind kind) {
  std::vector<std::string> texts;
  for (const auto& edge : edges_of(unit, kind)) texts.push_back(edge.instruction.text);
  return texts;
}

bool has(const ir::Value& value, Operator op) {
  return value->op == op || std::ranges::any_of(value->operands, [&](const auto& v) { return has(v, op); });
}

/// What the first store of a `main` with this body stores.
ir::Value stored(const std::string& body) {
  const ir::Unit unit = unit_of("int x, a[3], *p, *q; struct S { int f, g; }; int main() {" + body + "}");
  return edges_of(unit, Kind::Store).at(0).instruction.operands[1];
}

TEST_F(CFrontEnd, ASyntaxErrorHasItsPhysicalPosition) {
  EXPECT_THAT([] { unit_of("\xef\xbb\xbf#line 70 \"other.c\"\r\nint main() { return 1 }\r\n"); },
              ThrowsMessage<InputError>(HasSubstr("t.c:2:22: error: expected ';' after return statement")));
}

TEST_F(CFrontEnd, IsAsLenientAsGcc) {
  EXPECT_NO_THROW(unit_of("f(a) char a; { return; } main() { int* p = 3; late(); f(p); } void late() {}"));
  EXPECT_NO_THROW(parse({.files = {{"t.i",
                                    "extern _Float128 big(_Float64x); void drop(void*); int linux;\n"
                                    "void* get() __attribute__((__malloc__ (drop, 1))); int main() {}"}}}));
}

TEST_F(CFrontEnd, LinksFilesByName) {
  const ir::Unit unit =
      parse({.files = {{"a.c", "int g; static int s; int f(); int main() { return g + s + f(); }"},
                       {"b.c", "int g = 1; static int s; int f() { return g + s; }"}}});
  EXPECT_EQ(std::ranges::count(unit.objects, "g", &ir::Object::name), 1);
  EXPECT_EQ(std::ranges::count(unit.objects, "s", &ir::Object::name), 2);
  EXPECT_THAT(unit.externals, IsEmpty());
  EXPECT_THAT([] { parse({.files = {{"a.c", "int main() {}"}, {"b.c", "int main() {}"}}}); },
              ThrowsMessage<InputError>(HasSubstr("'main' is already defined at a.c:1")));
  EXPECT_THAT([] { unit_of("int f;"); }, ThrowsMessage<InputError>(HasSubstr("'main' is not defined")));
}

TEST_F(CFrontEnd, FollowsTheDataModel) {
  for (const auto& [model, bytes] : {std::pair{DataModel::Ilp32, "4"}, {DataModel::Lp64, "8"}}) {
    const ir::Unit unit =
        parse({.files = {{"t.c", "int main() { return sizeof(long); }"}}, .data_model = model});
    EXPECT_EQ(edges_of(unit, Kind::Store).at(0).instruction.operands[1]->digits, bytes);
  }
}

TEST_F(CFrontEnd, FoldsOnlyWhatIsDefined) {
  EXPECT_EQ(stored("x = -7 / 2 + (unsigned char)257;")->digits, "-2");
  EXPECT_EQ(stored("x = (unsigned long)&((struct S*)0)->g;")->digits, "4");
  EXPECT_EQ(stored("x = 2147483647 + 1;")->op, Operator::Add);
  EXPECT_EQ(stored("x = 1 / 0;")->op, Operator::Divide);
  EXPECT_EQ(stored("x = 1u << 32;")->operands.at(0)->op, Operator::ShiftLeft);
}

TEST_F(CFrontEnd, PureConditionsStayOneBranch) {
  const auto edges =
      edges_of(unit_of("int x, y; int main() { if (x < 1 && (y || !x)) x = 1; }"), Kind::Assume);
  ASSERT_EQ(edges.size(), 2);
  EXPECT_EQ(edges[0].instruction.operands[0]->op, Operator::And);
  EXPECT_FALSE(has(edges[0].instruction.operands[0], Operator::Convert));
  EXPECT_TRUE(edges[0].decision->second);
}

TEST_F(CFrontEnd, BoundsOnlyTheSubscriptsThatAreAccessed) {
  EXPECT_TRUE(has(stored("x = a[x];"), Operator::Bounded));
  EXPECT_FALSE(has(stored("p = &a[x];"), Operator::Bounded));
}

TEST_F(CFrontEnd, UndoesCilsCastsOfPointersInTheCompetition) {
  const auto first_stored = [](const std::string& code) {
    const Task task{.files = {{"t.c", "int x, *p, *q; int main() {" + code + "}"}},
                    .property = Property::UnreachCall};
    return edges_of(parse(task), Kind::Store).at(0).instruction.operands[1];
  };
  EXPECT_FALSE(
      has(first_stored("x = (unsigned long)p == (unsigned long)q;")->operands.at(0), Operator::Convert));
  EXPECT_FALSE(has(first_stored("p = (int*)((unsigned long)q + 4);"), Operator::Convert));
}

TEST_F(CFrontEnd, EvaluatesArgumentsFromTheRight) {
  const ir::Unit unit = unit_of("int a(), b(); void f(int x, int y) {} int main() { f(a(), b()); }");
  auto inputs = edges_of(unit, Kind::Input);
  std::ranges::sort(inputs, {}, &ir::Function::Edge::source);
  ASSERT_EQ(inputs.size(), 2);
  EXPECT_EQ(inputs[0].instruction.text, "b");
}

TEST_F(CFrontEnd, AFunctionWithoutABodyWritesWhatIsNotConst) {
  const ir::Unit unit = unit_of("long get(const int*, int*); int main() { int a, b; get(&a, &b); }");
  const auto clobbers = edges_of(unit, Kind::Clobber);
  ASSERT_EQ(clobbers.size(), 1);
  EXPECT_EQ(unit.objects[clobbers[0].instruction.operands[0]->number].name, "b");
  EXPECT_EQ(unit.externals.at(0).head, "long get(void *p0, void *p1)");
}

TEST_F(CFrontEnd, AnAssertionFailsOnlyIfAsked) {
  Task task{.files = {{"t.c", "#include <assert.h>\nint x; int main() { assert(x > 0); }"}}};
  EXPECT_THAT(texts_of(parse(task), Kind::Fail), ElementsAre("assert(x > 0)"));
  task.assertions = false;
  EXPECT_THAT(texts_of(parse(task), Kind::Fail), IsEmpty());
}

TEST_F(CFrontEnd, AJumpPastADeclarationDeclares) {
  EXPECT_EQ(edges_of(unit_of("int main() { goto in; { int x = 1; in: return x; } }"), Kind::Declare).size(),
            1);
}

TEST_F(CFrontEnd, RefusesWhatItCannotModel) {
  for (const std::string code :
       {"asm(\"nop\");", "return sin(x);", "pthread_create(0, 0, 0, 0);", "__VERIFIER_other();",
        "_Complex double z = x;", "goto *&&end; end:;", "__builtin_return_address(0);"}) {
    const auto edges = edges_of(unit_of("int main(int x, char** argv) {\n" + code + "}"), Kind::Unsupported);
    ASSERT_EQ(edges.size(), 1) << code;
    EXPECT_EQ(edges[0].where.line, 2) << code;
  }
}

TEST_F(CFrontEnd, DeepNestingIsRefusedWithoutACrash) {
  EXPECT_NO_THROW(stored(repeated("if (x) x = 1; else ", 1500) + ";"));
  EXPECT_THROW(stored(repeated("{", 11000) + repeated("}", 11000)), Unsupported);
  EXPECT_THROW(stored("x = " + repeated("x + ", 2000) + "1;"), Unsupported);
  EXPECT_THROW(stored("x = " + repeated("x + ", 200000) + "1;"), Unsupported);
  EXPECT_THROW(stored("x = " + repeated("!", 200000) + "x;"), Unsupported);
}

}  // namespace
}  // namespace hone::c
