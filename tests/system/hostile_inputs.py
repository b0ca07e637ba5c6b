"""Inputs that are built to exhaust a reader. All that are valid are safe."""

import gzip
from typing import NamedTuple

DEEP = 100_000
BILLION = 1_000_000_000


class Case(NamedTuple):
    name: str
    content: object
    words: tuple = ()
    command: str = "check"


def nested(opening, core, closing, depth=DEEP):
    return opening * depth + core + closing * depth


def doubling(first, step, count=200):
    """Each definition uses the one before it twice."""
    return first + "".join(step.format(i=i, before=i - 1) for i in range(1, count + 1))


def cfa(condition, declarations="", statements=""):
    return (f"main process p {{ var x : int {declarations} init loc a error loc e\n"
            f"a -> e {{ {statements} assume {condition} assume x < x }} }}")


def sts(declarations, condition):
    return (f"specification S {{ var x : int {declarations} "
            f"property p : {{ initial x = 0 transition x' = x }} models G({condition}) }}")


def xsts(body, declarations=""):
    return f"var x : integer = 0 {declarations} trans {{ {body} }} init {{}} env {{}} prop {{ x == 0 }}"


def horn(condition, declarations=""):
    return (f"(set-logic HORN) {declarations} (declare-fun p (Int) Bool) (assert (p 0))\n"
            f"(assert (forall ((x Int)) (=> (and (p x) (> x 0) {condition}) false))) (check-sat)")


def tck(attributes, declarations=""):
    return (f"system:s\nevent:e\n{declarations}\nint:1:0:1:0:x\nprocess:P\nlocation:P:a{{initial:}}\n"
            f"location:P:b{{labels:bad}}\nedge:P:a:a:e{{{attributes}}}\n")


def xta(declarations, guard="true"):
    return (f"int x; {declarations}\n"
            f"process P() {{ state a, b; init a; trans a -> a {{ guard {guard}; }}; }}\nsystem P;")


def net(page, head=""):
    return (f'{head}<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">'
            f'<page id="g"><transition id="t"/>{page}</page></net></pnml>')


def c(body, declarations=""):
    return (f"void reach_error(void); int __VERIFIER_nondet_int(void); {declarations}\n"
            f"int main(void) {{ int x = 0; {body} if (x != 0) reach_error(); }}")


def sysml(members):
    return (f"package P {{ part def D {{ attribute x : Integer = 0; {members} "
            "assert constraint { x == 0 } } }")


LAUGHS = doubling('<!DOCTYPE l [<!ENTITY e0 "ha">', '<!ENTITY e{i} "&e{before};&e{before};">', 60) + "]>"
EXTERNAL = '<!DOCTYPE l [<!ENTITY e60 SYSTEM "missing.txt">]>'
BAD = ("--property", "bad")
QUERY = ("--property", "A[] not P.b")


def deep_cases():
    parentheses = nested("(", "x", ")")
    long_sum = "x" + " + x" * DEEP
    yield Case("parentheses.cfa", cfa(parentheses + " = 0"))
    yield Case("negations.cfa", cfa("not " * DEEP + "x = 0"))
    yield Case("conditionals.cfa", cfa("0 = " + nested("(if x = 1 then 1 else ", "x", ")")))
    yield Case("quantifiers.cfa", cfa(nested("(exists (y : int) ", "x = 0", ")")))
    yield Case("sum.cfa", cfa(long_sum + " = 0"))
    yield Case("statements.cfa", cfa("true", statements="x := x + 1 " * DEEP))
    yield Case("type.cfa", cfa("true", "var a : " + "[int] -> " * DEEP + "int"))
    yield Case("parentheses.system", sts("", parentheses + " = 0"))
    yield Case("primes.system", sts("", "x" + "'" * DEEP + " = 0"))
    yield Case("constants.system", sts(doubling("const c0 : int := x ", "const c{i} : int := c{before} + 0 ",
                                                DEEP), f"c{DEEP} = 0"))
    yield Case("blocks.xsts", xsts(nested("{", "x := 0;", "}")))
    yield Case("choices.xsts", xsts(nested("choice {", "x := 0;", "} or {}")))
    yield Case("else.xsts", xsts("if (x == 1) x := 0; else " * DEEP + "x := 0;"))
    yield Case("not.smt2", horn(nested("(not ", "(= x 1)", ")")))
    yield Case("let.smt2", horn(nested("(let ((x (+ x 1))) ", "(= x 1)", ")")))
    yield Case("exists.smt2", horn(nested("(exists ((y Int)) ", "(= x 1)", ")")))
    yield Case("forall.smt2", horn(nested("(forall ((y Int)) ", "(= x 1)", ")")))
    yield Case("implications.smt2", horn("true", "(declare-fun q () Bool) (assert " +
                                         nested("(=> q ", "q", ")") + ")"))
    yield Case("sort.smt2", horn("true", "(declare-fun q (" + nested("(Array Int ", "Int", ")") + ") Bool)"))
    yield Case("attribute.smt2", horn("true", "(set-info :a " + nested("(", "", ")") + ")"))
    yield Case("unclosed.smt2", "(" * DEEP)
    yield Case("parentheses.tck", tck("provided:" + parentheses + "==0"), BAD)
    yield Case("sum.tck", tck("provided:" + long_sum + "==0"), BAD)
    yield Case("if.tck", tck("do:" + nested("if x==0 then ", "x=0", " end")), BAD)
    yield Case("parentheses.xta", xta("", parentheses + " == 0"), QUERY)
    yield Case("sum.xta", xta("", long_sum + " == 0"), QUERY)
    yield Case("blocks.xta", xta("void f() " + nested("{", "", "}")), QUERY)
    yield Case("initialiser.xta", xta("int a[1] = " + nested("{", "0", "}") + ";"), QUERY)
    yield Case("struct.xta", xta(nested("struct { ", "int a;", "} a;")), QUERY)
    yield Case("dimensions.xta", xta("int a" + "[1]" * DEEP + ";"), QUERY)
    calls = doubling("int f0() { return x; }", "int f{i}() {{ return f{before}(); }}", DEEP)
    yield Case("calls.xta", xta(calls, f"f{DEEP}() == 0"), QUERY)
    yield Case("elements.xml", "<nta>" + nested("<a>", "", "</a>") + "</nta>", QUERY)
    yield Case("pages.pnml", net("".join(f'<page id="g{i}">' for i in range(DEEP)) + "</page>" * DEEP))
    yield Case("references.pnml", net(doubling('<place id="p0"/>',
                                               '<referencePlace id="p{i}" ref="p{before}"/>', DEEP)))
    yield Case("chain.aag", f"aag {DEEP + 1} 1 0 0 {DEEP} 1\n2\n{2 * DEEP + 2}\n" +
               "".join(f"{2 * i + 2} {2 * i} 3\n" for i in range(DEEP, 0, -1)))
    yield Case("chain.btor2", "1 sort bitvec 1\n2 input 1\n" +
               "".join(f"{i} and 1 {i - 1} -2\n" for i in range(3, DEEP)) + f"{DEEP} bad {DEEP - 1}\n")
    yield Case("sort.btor2", "1 sort bitvec 1\n" +
               "".join(f"{i} sort array 1 {i - 1}\n" for i in range(2, DEEP)))
    yield Case("parentheses.c", c("x = " + parentheses + ";"))
    yield Case("sum.c", c("x = " + long_sum + ";"))
    yield Case("blocks.c", c(nested("{", "", "}")))
    yield Case("else.c", c("if (x == 1) x = 2; else " * DEEP + ";"))
    yield Case("if.c", c("if (x) " * DEEP + ";"))
    yield Case("unary.c", c("x = " + "!" * DEEP + "x;"))
    yield Case("casts.c", c("x = " + "(int)" * DEEP + "x;"))
    yield Case("conditionals.c", c("x = " + "x ? 1 : " * DEEP + "0;"))
    yield Case("labels.c", c("switch (x) {" + "".join(f"case {i}: " for i in range(DEEP)) + ";}"))
    yield Case("pointers.c", c("int " + "*" * DEEP + "p;"))
    structs = doubling("struct s0 { int a; };", "struct s{i} {{ struct s{before} a; }};", DEEP)
    yield Case("structs.c", c(f"struct s{DEEP} s;", structs))
    yield Case("calls.c", c("x = f20000();",
                            doubling("int f0(void) { return 0; }", "int f{i}(void) {{ return f{before}(); }}",
                                     20_000)))
    yield Case("predicate.c", f'#include <hone/contracts.h>\nvoid f(HONE_REFINE("{parentheses}") int x) {{}}',
               command="contracts")
    yield Case("database.json", nested("[", "", "]"))
    yield Case("task.yml", "format_version: '2.0'\ninput_files: " + nested("[", "", "]"))
    yield Case("packages.sysml", nested("package P {", "", "}"), command="verify")
    yield Case("parentheses.sysml", sysml(f"attribute y = {parentheses};"), command="verify")
    yield Case("sum.sysml", sysml(f"assert constraint {{ {long_sum} == 0 }}"), command="verify")
    yield Case("chain.sysml", sysml(doubling("attribute y0 = x;", "attribute y{i} = y{before};", DEEP) +
                                    f"assert constraint {{ y{DEEP} == 0 }}"), command="verify")
    heirs = doubling("part def T0 { attribute x = 0; }", "part def T{i} :> T{before};", DEEP)
    yield Case("heirs.sysml", heirs + f"part def D :> T{DEEP} {{ assert constraint {{ x == 0 }} }}",
               command="verify")


def exponential_cases():
    yield Case("let.smt2", horn(doubling("(let ((a0 x)) ", "(let ((a{i} (+ a{before} a{before}))) ") +
                                "(= a200 1)" + ")" * 201))
    lets = doubling("(let ((a0 (p x))) ", "(let ((a{i} (and a{before} (or a{before} (= x {i}))))) ")
    yield Case("boolean-let.smt2", horn(lets + "a200" + ")" * 201))
    yield Case("squares.smt2", horn(doubling("(let ((a0 3)) ", "(let ((a{i} (* a{before} a{before}))) ") +
                                    "(= a200 x)" + ")" * 201))
    yield Case("functions.smt2", horn("(= (f200 x) 1)", doubling(
        "(define-fun f0 ((x Int)) Int (+ x 1))",
        "(define-fun f{i} ((x Int)) Int (f{before} (f{before} x)))")))
    yield Case("sorts.smt2", horn("true", doubling(
        "(define-sort S0 () Int)", "(define-sort S{i} () (Array S{before} S{before}))", 30) +
        "(declare-fun q (S30) Bool) (assert (forall ((a S30)) (q a)))"))
    constants = doubling("const c0 : int := x ", "const c{i} : int := c{before} + c{before} ")
    yield Case("constants.system", sts(constants, "c200 = 0"))
    yield Case("squares.cfa", cfa("x = 0", statements="x := 3 " + "x := x * x " * 200))
    loops = "".join(f"for i{i} from 0 to 10 do {{" for i in range(30))
    yield Case("loops.xsts", xsts(loops + "x := 0;" + "}" * 30))
    yield Case("calls.xta", xta(doubling("int f0() { return x; }",
                                         "int f{i}() {{ return f{before}() + f{before}(); }}", 100),
                                "f100() == 0"), QUERY)
    types = doubling("typedef int t0;", "typedef struct {{ t{before} a, b; }} t{i};", 30)
    yield Case("structs.xta", xta(types + "t30 big;"), QUERY)
    quantifiers = "".join(f"forall (i{i} : int[0,999]) " for i in range(9))
    yield Case("quantifiers.xta", xta("", quantifiers + "x == 0"), QUERY)
    calls = doubling("int f0(void) { return 0; }",
                     "int f{i}(void) {{ return f{before}() + f{before}(); }}", 60)
    yield Case("calls.c", c("x = f60();", calls))
    macros = doubling("\n#define M0 0\n", "#define M{i} (M{before} + M{before})\n", 60)
    yield Case("macros.c", c("x = M60;", macros))
    pairs = doubling("struct s0 { char a; };", "struct s{i} {{ struct s{before} a, b; }};", 28)
    yield Case("structs.c", c("struct s28 s = {0}, t; t = s;", pairs))
    yield Case("itself.c", '#include "itself.c"\n#include "itself.c"\n')
    yield Case("parts.sysml", doubling("part def T0 { attribute x = 0; assert constraint { x == 0 } }",
                                       "part def T{i} {{ part a : T{before}; part b : T{before}; }}", 60),
               ("--scope", "T60"), "verify")
    yield Case("calls.sysml", doubling("calc def F0 { in x : Integer; x + 1 }",
                                       "calc def F{i} {{ in x : Integer; F{before}(F{before}(x)) }}", 60) +
               sysml("assert constraint { F60(x) > 0 }"), command="verify")
    yield Case("aliases.yml", doubling("format_version: '2.0'\na0: &a0 [x.c]\n",
                                       "a{i}: &a{i} [*a{before}, *a{before}]\n", 60) + "input_files: *a60\n")
    for kind, head in (("laughs", LAUGHS), ("external", EXTERNAL)):
        yield Case(f"{kind}.xml", head + "<nta><declaration>&e60;</declaration></nta>", QUERY)
        yield Case(f"{kind}.pnml",
                   net('<place id="p"><initialMarking><text>&e60;</text></initialMarking></place>', head))


def huge_cases():
    yield Case("bomb.cfa.gz", gzip.compress(b" " * (1 << 24)) * 1000)
    yield Case("width.cfa", cfa("true", f"var w : bv[{BILLION}]"))
    yield Case("numeral.cfa", cfa("x = " + "9" * 10 * DEEP))
    yield Case("name.cfa", cfa("true", "var " + "a" * 100 * DEEP + " : int"))
    yield Case("width.smt2", horn(f"(= ((_ repeat {BILLION}) #b1) ((_ zero_extend {BILLION}) #b1))"))
    yield Case("loop.xsts", xsts(f"for i from 0 to {BILLION} do {{ x := 0; }}"))
    yield Case("array.tck", tck("", f"int:{BILLION}:0:1:0:big"), BAD)
    yield Case("clocks.tck", tck("", f"clock:{BILLION}:big"), BAD)
    for kind in ("int", "clock", "chan"):
        yield Case(f"{kind}.xta", xta(f"{kind} big[{BILLION}];"), QUERY)
    yield Case("matrix.xta", xta("int big[1000][1000][1000];"), QUERY)
    yield Case("arrays.xta", xta("".join(f"int a{i}[65000];" for i in range(20_000))), QUERY)
    yield Case("processes.xta", f"process P(int[0,{BILLION}] i) {{ state a; init a; }} system P;",
               ("--property", "A[] true"))
    yield Case("tokens.pnml",
               net(f'<place id="p"><initialMarking><text>{BILLION ** 3}</text></initialMarking></place>'))
    yield Case("header.aag", f"aag {BILLION} {BILLION} 0 0 0\n")
    yield Case("header.aig", f"aig 30000000 0 0 {BILLION} 30000000\n")
    yield Case("justice.aag", f"aag 0 0 0 0 0 0 0 1\n{BILLION}\n")
    yield Case("width.btor2", f"1 sort bitvec {BILLION}\n2 state 1\n")
    yield Case("number.btor2", f"{BILLION} sort bitvec 1\n{BILLION + 1} zero {BILLION}\n"
               f"{BILLION + 2} bad {BILLION + 1}\n")
    yield Case("memory.btor2", "1 sort bitvec 1\n2 sort bitvec 30\n3 sort array 2 1\n4 zero 1\n5 state 3\n"
               "6 init 3 5 4\n7 next 3 5 5\n8 input 2\n9 read 1 5 8\n10 bad 9\n")
    yield Case("global.c", c("x = big[999];", f"char big[{BILLION}];"))
    yield Case("local.c", c(f"char big[{BILLION}] = {{0}}; x = big[999];"))
    yield Case("string.c", c("x = big[999];", f'char big[{BILLION}] = "a";'))
    yield Case("designator.c", c("x = big[999];", f"char big[] = {{[{BILLION}] = 1}};"))
    yield Case("range.c", c("x = big[999];", f"char big[] = {{[0 ... {BILLION}] = 0}};"))
    yield Case("copy.c", c("a = b; x = a.big[999];", f"struct {{ char big[{BILLION}]; }} a, b;"))
    yield Case("multiplicity.sysml", sysml(f"part def W {{ attribute m = 1; }} part w : W[{BILLION}]; "
                                           "assert constraint { sum(w.m) > 0 }"), command="verify")
    yield Case("range.sysml", sysml(f"assert constraint {{ sum(1..{BILLION}) > 0 }}"), command="verify")
    yield Case("power.sysml", sysml("assert constraint { ((9 ** 999) ** 999) ** 999 > 0 }"), command="verify")
