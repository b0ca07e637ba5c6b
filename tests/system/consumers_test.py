"""Reads hone's outputs as the programs that they are meant for would."""

import json
import re
import subprocess

from support import InScratch

PRELUDE = "void reach_error(void); int __VERIFIER_nondet_int(void);\n"
# Each needs an invariant at a place where the proof has none, or that no keyword marks.
LOOPS = {
    "do": "int main(void) {\n int x = 0;\n do {\n x++;\n } while (x < 100);\n"
          " if (x != 100) reach_error();\n}",
    "goto": "int main(void) {\n int x = 0;\nagain:\n x++;\n if (x < 100) goto again;\n"
            " if (x != 100) reach_error();\n}",
    "input": "int main(void) {\n int x = 0;\n do {\n if (x < 100) x++; else continue;\n"
             " } while (__VERIFIER_nondet_int());\n if (x < 1 || x > 100) reach_error();\n}",
    "calls": "int f(int n) {\n int x = 0;\n do {\n int y = x + 1; x = y;\n } while (x < n);\n return x;\n}\n"
             "int main(void) { if (f(50) + f(100) != 150) reach_error(); }",
    "into": "int main(void) {\n int x = 0;\n goto test;\nbody:\n x += 2;\ntest:\n if (x < 100) goto body;\n"
            " if (x > 101) reach_error();\n}",
}


class CWitnesses(InScratch):
    def witness(self, program, *options):
        self.write("p.c", PRELUDE + program)
        self.hone("check", "p.c", "--checks", "none", "--witness", "w.yml", *options)
        return (self.folder / "w.yml").read_text()

    def holds_in_a_run(self, program, kind, line, column, invariant):
        lines = (PRELUDE + program).split("\n")
        test = f"(({invariant}) || (reach_error(), 0))"
        if kind == "loop_invariant":
            self.assertTrue(lines[line - 1][column - 1:].startswith("do"))
            text = "\n".join(lines).replace("while (", f"while ({test}, ")
        else:
            lines[line - 1] = f"{lines[line - 1][:column - 1]}{test}; {lines[line - 1][column - 1:]}"
            text = "\n".join(lines)
        self.write("run.c", text + "\nvoid reach_error(void) { __builtin_trap(); }\n"
                   "int __VERIFIER_nondet_int(void) { static int left = 150; return --left; }\n")
        return subprocess.run("cc -w run.c && ./a.out", shell=True, cwd=self.folder).returncode == 0

    def test_an_invariant_holds_where_a_validator_tests_it_and_bounds_the_counter(self):
        for name, program in LOOPS.items():
            for engine in ("pdr", "cegar"):
                with self.subTest(loop=name, engine=engine):
                    (kind, line, column, value), = re.findall(
                        r'type: (\w+_invariant)\s.*?line: (\d+)\s+column: (\d+)\s+value: "(.*?)"',
                        self.witness(program, "--engine", engine), re.DOTALL)
                    place = (program, kind, int(line), int(column))
                    self.assertTrue(self.holds_in_a_run(*place, value), value)
                    excludes = f"({{ int x = 1000, n = 2000; !({value}); }})"
                    self.assertTrue(self.holds_in_a_run(*place, excludes), value)

    def test_a_macro_has_no_place_for_an_invariant(self):
        self.assertNotIn("_invariant", self.witness(
            "#define COUNT while (x < 9) x++\nint main(void) { int x = 0; COUNT; do x++; while (0);\n"
            "if (x != 10) reach_error(); }", "--engine", "pdr"))

    def test_a_return_is_at_the_parenthesis_that_closes_its_call(self):
        found = re.findall(r'result == (\d+)".*?line: (\d+)\s+column: (\d+)', self.witness(
            "#define HIDDEN __VERIFIER_nondet_int()\n#define SAME(x) (x)\nint id(int v) { return v; }\n"
            "int main(void) { int a = HIDDEN + id(1);\n"
            "int b = __VERIFIER_nondet_int(/* ) */\n);\n"
            "int c = (__VERIFIER_nondet_int)();\n"
            "int d = id(0) + SAME(__VERIFIER_nondet_int());\n"
            "if (a == 5 && b == 6 && c == 7 && d == 8) reach_error(); }"), re.DOTALL)
        self.assertEqual(found, [("6", "7", "1"), ("7", "8", "33"), ("8", "9", "44")])


class Waveforms(InScratch):
    def waves(self, name, text):
        """For each signal, the values that it takes."""
        self.write(name, text)
        self.assertEqual(self.hone("check", name, "--vcd", "w.vcd").returncode, 1)
        scopes, names, waves = [], {}, {}
        for line in (self.folder / "w.vcd").read_text().splitlines():
            words = line.split()
            if words[0] == "$scope":
                scopes.append(words[2])
            elif words[0] == "$upscope":
                scopes.pop()
            elif words[0] == "$var":
                names[words[3]] = "/".join([*scopes[1:], words[4]])
            elif change := re.fullmatch(r"b?([01]+) ?(\w+)", line):
                waves.setdefault(names[change[2]], []).append(int(change[1], 2))
        return waves

    def test_each_name_that_yosys_lists_has_its_own_value(self):
        self.assertEqual(self.waves("m.aag", "aag 1 0 1 0 0 1\n2 1\n2\nl0 !idle u.busy\n"),
                         {"idle": [1, 0], "u/busy": [0, 1], "bad/b0": [0, 1]})
        self.assertEqual(self.waves("m.aag", "aag 1 0 1 0 0 1\n2 1\n2\nl0 a b\nb0 ok\nc\nby Yosys\n"),
                         {"a": [0, 1], "b": [0, 1], "bad/ok": [0, 1]})

    def test_a_cell_shows_also_if_it_holds_what_the_others_do_and_assertions_have_names(self):
        waves = self.waves("m.btor2", "1 sort bitvec 1\n2 sort bitvec 8\n3 sort array 2 1\n4 zero 1\n"
                           "5 state 3 m\n6 init 3 5 4\n7 constd 2 7\n8 write 3 5 7 4\n9 next 3 5 8\n"
                           "10 state 1 late\n11 init 1 10 4\n12 next 1 10 -4\n13 constd 2 9\n"
                           "14 read 1 5 13\n15 or 1 10 14\n16 bad 15 top.v:4.9\n17 bad 14 top.v:4.9\n")
        self.assertEqual(waves, {"m<7>": [0], "m<9>": [0], "late": [0, 1], "bad/top.v:4.9": [0, 1],
                                 "bad/top.v:4.9_b1": [0]})


class Sarif(InScratch):
    def test_a_brace_starts_no_placeholder(self):
        self.write("p.c", '#include <hone/contracts.h>\nvoid take(HONE_REFINE("_ >= 1") int n);\n'
                   "void f(void) { take((int[]){0}[0]); }\n")
        result, = json.loads(self.hone("contracts", "p.c", "--sarif").stdout)["runs"][0]["results"]
        self.assertIn("(int[]){0}[0]", result["message"]["text"].format())
