#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/formalisms/support.h"
#include "hone/tests/formalisms/sysml_parser_support.h"

namespace hone::test::sysml_trees {
namespace {

using testing::HasSubstr;

std::string value(const std::string& text) {
  const Source source("m.sysml", "x = " + text + ";");
  return show(sysml::detail::parse(source).root->members.at(0)->value);
}

std::string nested(const std::string& open, const std::string& core, const std::string& close,
                   std::size_t depth) {
  return repeated(open, depth) + core + repeated(close, depth);
}

TEST(SysmlParserExpressions, ReadsLiterals) {
  EXPECT_EQ(value("(12, .5, 1.5E-3, 2e4, true, *, null, ())"), "(seq 12 .5 1.5E-3 2e4 true inf (seq) (seq))");
  EXPECT_EQ(value(R"("a\"b\n// c")"), "\"a\"b\n// c\"");
  EXPECT_EQ(value("1..2"), "(.. 1 2)");
  EXPECT_EQ(value("-3"), "(- 3)");
  EXPECT_EQ(value("((1))"), "1");
  EXPECT_EQ(value("(1, 2,)"), "(seq 1 2)");
}

TEST(SysmlParserExpressions, OperatorsBindByPrecedence) {
  EXPECT_EQ(value("a ?? b implies c or d xor e and f == g < h .. i + j * k ** l"),
            "(?? a (implies b (or c (xor d (and e (== f (< g (.. h (+ i (* j (** k l)))))))))))");
  EXPECT_EQ(value("a - b - c"), "(- (- a b) c)");
  EXPECT_EQ(value("a implies b implies c"), "(implies (implies a b) c)");
  EXPECT_EQ(value("a ^ b ** c"), "(^ a (** b c))");
  EXPECT_EQ(value("-a ** 2"), "(** (- a) 2)");
  EXPECT_EQ(value("not a.b == c"), "(== (not (.b a)) c)");
  EXPECT_EQ(value("if a ? 1 else if b ? 2 else 3 + 4"), "(if a 1 (if b 2 (+ 3 4)))");
}

TEST(SysmlParserExpressions, TellsMembersFromQualifiedNames) {
  EXPECT_EQ(value("a.b.c"), "(.c (.b a))");
  EXPECT_EQ(value("a::b.c::d"), "(.c/d a/b)");
  EXPECT_EQ(value("$::a::'b c'"), "/a/b c");
  EXPECT_EQ(value("a#(1).b#(2, 3)"), "(# (.b (# a 1)) (seq 2 3))");
}

TEST(SysmlParserExpressions, AUnitBindsToTheOperandBeforeIt) {
  EXPECT_EQ(value("2 [SI::kg / SI::L]"), "(unit 2 (/ SI/kg SI/L))");
  EXPECT_EQ(value("-1 [m] + a * 2 [s^-1]"), "(+ (- (unit 1 m)) (* a (unit 2 (^ s (- 1)))))");
}

TEST(SysmlParserExpressions, EveryInvocationIsACall) {
  EXPECT_EQ(value("p::f()"), "(call p/f)");
  EXPECT_EQ(value("a.f(1, 2)"), "(call a/f 1 2)");
  EXPECT_EQ(value("f(a = 1, b = 2)"), "(call f a=1 b=2)");
  EXPECT_EQ(value("x->f()->g(1)"), "(call g (call f x) 1)");
  EXPECT_EQ(value("x->f(a = 1)"), "(call f =x a=1)");
  EXPECT_EQ(value("x->reduce '+'"), "(call reduce x +)");
  EXPECT_EQ(value("x->forAll { in e; e > 0 }"), "(call forAll x {Calc members={in e} result=(> e 0)})");
  EXPECT_EQ(value("x.{ 1 }.?{ true }"), "(call select (call collect x {Calc result=1}) {Calc result=true})");
  EXPECT_EQ(value("new T(new).a"), "(.a (new T new))");
}

TEST(SysmlParserExpressions, ReadsClassifications) {
  EXPECT_EQ(value("a istype T and @M"), "(and (istype T a) (@ M))");
  EXPECT_EQ(value("(as T).b"), "(.b (as T))");
  EXPECT_EQ(value("(all T, a::b.metadata, a meta M)"), "(seq (all T) (metadata a/b) (meta M a))");
}

TEST(SysmlParserExpressions, RefusesWhatIsNoExpression) {
  EXPECT_EQ(fault("x = a && b;"), "1:8: error: expected an expression, found '&'");
  EXPECT_EQ(fault("x = (a;"), "1:7: error: expected ')' or ',', found ';'");
  EXPECT_EQ(fault("x = f(a = 1, 2);"), "1:14: error: either all arguments have names, or none has");
  EXPECT_EQ(fault("x = f(1 = 2);"), "1:7: error: expected the name of a parameter before '='");
  EXPECT_EQ(fault("x = new T;"), "1:10: error: expected '(', found ';'");
  EXPECT_THAT(fault("x = 2 (a);"), HasSubstr("1:7: error: only a name can be called"));
}

TEST(SysmlParserExpressions, ALongListIsNotDeep) {
  EXPECT_EQ(fault("x = (" + repeated("1, ", 5000) + "f(" + repeated("1, ", 5000) + "1));"), "accepted");
}

TEST(SysmlParserExpressions, RefusesDeepNestingOfEveryKind) {
  const auto texts = [](std::size_t depth) {
    return std::vector<std::string>{
        nested("part p {", "", "}", depth),
        "action a { " + repeated("if c {} else ", depth) + "{} }",
        "x = " + nested("(", "1", ")", depth) + ";",
        "x = " + nested("f(", "1", ")", depth) + ";",
        "x = " + nested("{", "1", "}", depth) + ";",
        "x = " + nested("{ y[", "1", "] }", depth) + ";",
        "x = " + nested("{ if ", "c", " ? 1 else 2 }", depth) + ";",
        "x = " + repeated("- ", depth) + "1;",
        "x = 1" + repeated(" + 1", depth) + ";",
        "x = a" + repeated(".b", depth) + ";",
    };
  };
  for (const std::string& text : texts(200)) EXPECT_EQ(fault(text), "accepted");
  for (const std::string& text : texts(5000))
    EXPECT_THAT(fault(text), HasSubstr("more than 1000 levels deep"));
}

TEST(SysmlParserExpressions, OperatorsAfterABodyAddToItsDepth) {
  const std::string sum = repeated(" + 1", 400);
  EXPECT_EQ(fault("x = " + nested("{", "1", "}" + sum, 2) + ";"), "accepted");
  EXPECT_THAT(fault("x = " + nested("{", "1", "}" + sum, 3) + ";"), HasSubstr("levels deep"));
}

}  // namespace
}  // namespace hone::test::sysml_trees
