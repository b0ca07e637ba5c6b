#include <gtest/gtest.h>

#include "hone/tests/formalisms/sysml_parser_support.h"

namespace hone::test::sysml_trees {
namespace {

std::string within(const std::string& word, const std::string& text) {
  const Source source("m.sysml", word + " owner { " + text + " }");
  return show(sysml::detail::parse(source).root->members.at(0)->members);
}

TEST(SysmlParser, ReadsPackagesImportsAndAliases) {
  EXPECT_EQ(parsed("standard library package <p> P { alias a for b::c; }"),
            "{Package <p P members={Alias a target=b/c}}");
  EXPECT_EQ(parsed("private import A::B; import all A::*; import A::**; expose A::*::**[@M];"),
            "{Import private target=A/B}, {Import members target=A}, {Import itself-within target=A}, "
            "{Import within filtered operands=(@ M) target=A}");
}

TEST(SysmlParser, SignsAndWordsMeanTheSame) {
  const std::string shape = "{Part p :A, B :>q/r :>>s ::>t lower=0 upper=inf}";
  EXPECT_EQ(parsed("part p : A, B [0..*] ordered :> q.r :>> s ::> t;"), shape);
  EXPECT_EQ(parsed("part p[0..*] defined by A, B subsets q.r redefines s references t {};"), shape);
}

TEST(SysmlParser, ReadsPrefixesAndValues) {
  EXPECT_EQ(parsed("abstract use case def U specializes A, B;"), "{Def Case abstract U :>A, B}");
  EXPECT_EQ(parsed("inout derived ref x[4] := 1; :>> y default = 2; port p : ~P;"),
            "{inout ref x upper=4 initially =1}, {:>>y default =2}, {Port p :P}");
  EXPECT_EQ(
      parsed("individual def I; snapshot s; then timeslice part t; event a.b;"),
      "{Def Occurrence individual I}, {Occurrence portion s}, {Part portion follows t}, {Occurrence ::>a/b}");
}

TEST(SysmlParser, ReadsVariantsAndLiterals) {
  EXPECT_EQ(within("variation part def", "variant a; variant part b : B; variant attribute c = 1;"),
            "{variant ::>a}, {Part variant b :B}, {Attribute variant c =1}");
  EXPECT_EQ(within("enum def", "a; enum b; #M c { :>> x = 1; } = 4;"),
            "{Enum a}, {Enum b}, {Enum c members={Annotation :M}, {:>>x =1}}, {Enum =4}");
}

TEST(SysmlParser, ReadsTheRolesOfRequirements) {
  EXPECT_EQ(
      within("requirement", "subject s : S; stakeholder a; assume constraint { x } require r; frame f;"),
      "{Subject s :S}, {Actor a}, {Assume Constraint result=x}, {Require Constraint ::>r}, "
      "{Require Requirement ::>f}");
  EXPECT_EQ(parsed("satisfy r by a.b; assert not satisfy requirement q : Q; not satisfy r;"),
            "{Satisfy Requirement ::>r operands=(.b a)}, {Satisfy Requirement negated q :Q}, "
            "{Satisfy Requirement negated ::>r}");
  EXPECT_EQ(parsed("assert not c { in x = 1; } assert constraint d : D;"),
            "{Assert Constraint negated ::>c members={in x =1}}, {Assert Constraint d :D}");
  EXPECT_EQ(within("verification", "objective { verify r; } return : V = 1; return part p; include u;"),
            "{Objective Requirement members={Verify Requirement ::>r}}, {Return :V =1}, {Return Part p}, "
            "{Perform Case ::>u}");
}

TEST(SysmlParser, TellsAResultFromAMember) {
  EXPECT_EQ(parsed("calc { x; y[2] : T; y [m] }"), "{Calc members={x}, {y :T upper=2} result=(unit y m)}");
  EXPECT_EQ(parsed("calc { @M; @M and a }"), "{Calc members={Annotation :M} result=(and (@ M) a)}");
  EXPECT_EQ(parsed("calc { if a {} if a ? 1 else 2 }"),
            "{Calc members={If operands=a branches={Action}} result=(if a 1 2)}");
}

TEST(SysmlParser, ReadsTransitions) {
  EXPECT_EQ(within("state", "transition t first a accept s : S via p if g do assign x := 1 then b.c;"),
            "{Transition t source=a signal(s:S||p) guard=g effect={Assign operands=x, 1} target=b/c}");
  EXPECT_EQ(within("state", "transition a then b; transition accept at t do action { f; } then b;"),
            "{Transition source=a target=b}, {Transition at(:|t|) effect={Action members={f}} target=b}");
  EXPECT_EQ(within("state", "accept S do f then b; accept after 2 then b; accept when c if g then b;"),
            "{Transition signal(:S||) effect={Action ::>f} target=b}, {Transition after(:|2|) target=b}, "
            "{Transition when(:|c|) guard=g target=b}");
  EXPECT_EQ(within("state", "if g do send m to p then b; then state c parallel {}"),
            "{Transition guard=g effect={Send operands=m} target=b}, {State parallel follows c}");
}

TEST(SysmlParser, ASuccessionIsATransition) {
  EXPECT_EQ(within("action", "first start then x; first a; then b; if g then c; else d;"),
            "{Transition source=start target=x}, {Transition source=a}, {Transition target=b}, "
            "{Transition guard=g target=c}, {Transition else target=d}");
  EXPECT_EQ(within("action", "succession s first [1] a if g then [1] b;"),
            "{Transition s source=a guard=g target=b}");
}

TEST(SysmlParser, ReadsTheActionsOfAState) {
  EXPECT_EQ(within("state", "entry; then x;"), "{Entry Action}, {Transition target=x}");
  EXPECT_EQ(
      within("state", "entry assign a.b := 1; do f; exit action e { assign x := 2; }"),
      "{Entry Assign operands=(.b a), 1}, {Do Action ::>f}, {Exit Action e members={Assign operands=x, 2}}");
}

TEST(SysmlParser, ReadsActionNodes) {
  EXPECT_EQ(within("action", "if a {} else if b {} else action c {}"),
            "{If operands=a branches={Action}, {If operands=b branches={Action}, {Action c}}}");
  EXPECT_EQ(within("action", "while a {} until b; for i : T in s {} action l loop {}"),
            "{Loop operands=a, b branches={Action}}, {Loop operands=s branches={Action} members={i :T}}, "
            "{Loop l branches={Action}}");
  EXPECT_EQ(within("action", "then fork f; action a accept S; s send via p; terminate; perform a.b;"),
            "{Control follows f}, {Accept a signal(:S||)}, {Send s}, {Control}, {Perform Action ::>a/b}");
}

TEST(SysmlParser, ConnectorsKeepTheirNames) {
  EXPECT_EQ(parsed("connection c : C connect [1] e ::> a.b to d; bind a = b.c; allocate (a, b, c);"),
            "{Other c :C source=a/b target=d members={e ::>a/b}}, {Binding source=a target=b/c}, "
            "{Other source=a target=b}");
  EXPECT_EQ(
      parsed("succession flow f of x : T from a to b; flow a.b to c; interface a to b;"),
      "{Other f source=a target=b members={x :T}}, {Other source=a/b target=c}, {Other source=a target=b}");
  EXPECT_EQ(within("connection def", "end a : A; end c [1] part b;"),
            "{a :A}, {Part b members={Other c upper=1}}");
}

TEST(SysmlParser, ReadsAnnotations) {
  EXPECT_EQ(parsed("doc /* d */ x; comment c about x, y /* c */ language \"C\" /* ; */ /* bare */"),
            "{Annotation}, {x}, {Annotation c}, {Annotation}");
  EXPECT_EQ(parsed("metadata m : M about x { a = 1; } #M def D; dependency d from a to b; filter @M;"),
            "{Annotation m :M members={:>>a =1}}, {Def Other D members={Annotation :M}}, {Annotation d}, "
            "{Annotation =(@ M)}");
  EXPECT_EQ(parsed("//* part a;\n part b; */ part c; //*****\n part d;"), "{Part c}, {Part d}");
}

TEST(SysmlParser, EachLanguageReservesItsOwnWords) {
  EXPECT_EQ(parsed("function part :> F { in state : T[1]; state } subtype A :> B;", "m.kerml"),
            "{Def Calc part :>F members={in state :T upper=1} result=state}, {Annotation source=A target=B}");
  EXPECT_EQ(parsed("part function : 'part';"), "{Part function :part}");
}

TEST(SysmlParser, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(parsed("\ufeffpart\tgröße {\r\n // ü\r\n doc /* é */\r\n part 'Ω\\'s';\r\n}"),
            "{Part größe members={Annotation}, {Part Ω's}}");
  EXPECT_EQ(parsed("// nothing"), "");
}

TEST(SysmlParser, KeepsSpansAndOwners) {
  const Source source("m.sysml", "private x = (a + b) * c->f { 1 } ; doc /* d */ y;");
  const Tree tree = sysml::detail::parse(source);
  const Element* x = tree.root->members.at(0);
  EXPECT_EQ(x->span.text(), "private x = (a + b) * c->f { 1 } ;");
  EXPECT_EQ(x->owner, tree.root);
  EXPECT_EQ(x->value->span.text(), "(a + b) * c->f { 1 }");
  EXPECT_EQ(x->value->operands.at(0)->span.text(), "a + b");
  EXPECT_EQ(x->value->operands.at(1)->operands.at(1)->body->owner, x);
  EXPECT_EQ(tree.root->members.at(1)->span.text(), "doc /* d */");
}

TEST(SysmlParser, SaysWhereAndWhyItRefuses) {
  EXPECT_EQ(fault("part a\npart b;"), "2:1: error: expected ';' or '{', found 'part'");
  EXPECT_EQ(fault("part a {"), "1:9: error: expected '}', found the end of the text");
  EXPECT_EQ(fault("part a; }"), "1:9: error: expected a declaration, found '}'");
  EXPECT_EQ(fault("part state : S;"), "1:6: error: expected a name, found the reserved word 'state'");
  EXPECT_EQ(fault("part def A : B;"), "1:12: error: expected ';' or '{', found ':'");
  EXPECT_EQ(fault("part 'a;\npart 'b';"), "1:6: error: this quote is never closed");
  EXPECT_EQ(fault("doc /* d"), "1:5: error: this comment is never closed");
  EXPECT_EQ(fault("doc d;"), "1:6: error: expected a comment between '/*' and '*/', found ';'");
  EXPECT_EQ(fault("constraint { a > b; }"), "1:19: error: expected '}', found ';'");
  EXPECT_EQ(fault("state { accept S; }"), "1:17: error: expected 'then', found ';'");
  EXPECT_EQ(fault("action { then; }"), "1:14: error: expected a declaration, found ';'");
  EXPECT_EQ(fault("action { assign 1 := 2; }"), "1:17: error: only a feature can be assigned");
}

}  // namespace
}  // namespace hone::test::sysml_trees
