"""Designs in Verilog, with Yosys's simulator and ABC as judges; and the wrapper for SymbiYosys."""

import json
import os
import re
import subprocess

from support import HONE, ROOT, InScratch

QUEUE = ROOT / "examples/verilog/queue.v"
WRAPPER = ROOT / "contrib/sby/hone-sby"


class WithYosys(InScratch):
    def run_here(self, *words, **environment):
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, **environment})

    def yosys(self, fixed, then):
        return self.run_here("yosys", "-f", "verilog -formal", QUEUE, "-p",
                             f"chparam -set FIXED {fixed} queue; prep -flatten -top queue; async2sync; "
                             f"dffunmap; {then}")


class Verilog(WithYosys):
    def verdicts(self, body, *options, ports="input clk, a, b"):
        self.write("top.sv", f"module top({ports});\n{body}\nendmodule\n")
        done = self.hone("check", "top.sv", "--json", *options)
        self.assertLess(done.returncode, 2, done.stdout + done.stderr)
        self.report = json.loads(done.stdout)
        return {each["name"].split()[-1]: each["holds"] for each in self.report["properties"]}

    def test_the_waveform_ticks_and_shows_the_fifth_entry(self):
        self.assertEqual(self.hone("check", QUEUE, "--traces", "out").returncode, 1)
        waves = (self.folder / "out/never_overfull.vcd").read_text()
        count, clock = (re.search(rf"\$var wire \d (\S+) {name} ", waves)[1] for name in ("count", "clk"))
        self.assertEqual(re.findall(rf"^b(\d+) {count}$", waves, re.MULTILINE)[-1], "101")
        self.assertRegex("".join(re.findall(rf"^(\d){clock}$", waves, re.MULTILINE)), "^(10){6,}$")

    def test_yosys_replays_a_witness(self):
        self.yosys(0, "write_btor queue.btor2")
        self.assertEqual(self.hone("check", "queue.btor2", "--witness", "queue.wit").returncode, 1)
        self.assertRegex(self.yosys(0, "sim -clock clk -r queue.wit").stdout, "Assert.* failed")
        self.assertRegex(self.hone("check", "queue.btor2", "--output", "hwmcc").stdout, r"^sat\nb\d\n#0\n")

    def test_the_mended_queue_has_an_inductive_witness_circuit(self):
        self.assertEqual(self.hone("check", QUEUE, "--param", "FIXED=1", "--witness", "w.aig").returncode, 0)
        judged = self.run_here("berkeley-abc", "-c", "read w.aig; logic; undc; strash; zero; fold; pdr")
        self.assertIn("Property proved", judged.stdout)

    def test_evidence_validates(self):
        for fixed, status in (("FIXED=0", 1), ("FIXED=1", 0)):
            done = self.hone("check", QUEUE, "--param", fixed, "--evidence", "e.json")
            self.assertEqual(done.returncode, status)
            self.assertIn("accepted", self.hone("validate", QUEUE, "e.json", "--param", fixed).stdout)

    def test_each_check_has_its_name_and_line(self):
        self.write("part.sv", "module part(input x);\n  always @* begin\n\n assert (x);\nend endmodule")
        found = self.verdicts("part one(1'b1), two(a);\nalways @* same: assert (a == a);", "part.sv")
        self.assertEqual(found, {"one.assert_1": True, "two.assert_1": False, "same": True})
        self.assertEqual([(each["file"], each["line"]) for each in self.report["properties"]],
                         [("part.sv", 4), ("part.sv", 4), ("top.sv", 3)])

    def test_a_missed_cover_fails_only_if_asked(self):
        body = "always @* begin p: assert (1); met: cover (a); missed: cover (a && !a); end"
        self.assertEqual(self.verdicts(body), {"p": True, "met": True, "missed": False})
        self.assertEqual((self.report["verdict"], self.report["holds"]), ("safe", True))
        self.assertEqual(self.hone("check", "top.sv", "--covers").returncode, 1)
        self.assertEqual(self.hone("check", "top.sv", "--stop-on-fail").returncode, 0)

    def test_liveness_needs_its_fairness(self):
        body = ("reg done = 0; always @(posedge clk) done <= a;\n"
                "always @* if (b) p: assert property (s_eventually done);\n")
        self.assertEqual(self.verdicts(body), {"p": False})
        self.assertEqual(self.verdicts(body + "always @* assume property (s_eventually a);"), {"p": True})

    def test_other_clocks_and_edges_do_not_tick_together(self):
        body = ("reg x = 0, y = 0; always @(posedge clk) x <= !x; always @({}) y <= !y;\n"
                "always @* p: assert (x == y);")
        self.assertEqual(self.verdicts(body.format("posedge clk")), {"p": True})
        for edge in ("posedge a", "negedge clk"):
            self.assertEqual(self.verdicts(body.format(edge)), {"p": False})

    def test_a_memory_and_the_global_clock_have_their_own_edges(self):
        counts = "reg x = 0; always @(posedge clk) x <= 1;\n"
        written = "reg m [0:1]; initial m[0] = 0; always @(posedge {}) m[b] <= 1; assume property (!b);\n"
        for clock, holds in (("clk", True), ("a", False)):
            found = self.verdicts(counts + written.format(clock) + "always @* p: assert (m[0] == x);")
            self.assertEqual(found, {"p": holds})
        found = self.verdicts(counts + "reg y = 0; always @($global_clock) y <= 1;\n"
                              "always @* p: assert (x == y);")
        self.assertEqual(found, {"p": False})

    def test_what_verilog_leaves_open_has_any_value(self):
        found = self.verdicts("wire [1:0] bus = i[0] ? v : 2'bz;\n"
                              "always @* begin past: assert (i < 2 || !v[i]);\n"
                              "here: assert (i || v[i] == v[0]);\n"
                              "zero: assert (v % i <= v); one: assert (i != 1 || v / i == v);\n"
                              "floats: assert (i[0] || bus == 0); end", ports="input [1:0] i, v")
        self.assertEqual(found, {"past": False, "here": True, "zero": False, "one": True, "floats": False})

    def test_a_clocked_check_speaks_of_the_cycle_that_it_samples(self):
        # The assumption rules out each run that goes on after the failure.
        body = ("reg [1:0] n = 0; always @(posedge clk) begin n <= n + 1; p: assert (n != 1); end\n"
                "always @* assume (n < 2);")
        self.assertEqual(self.verdicts(body), {"p": False})
        body = "always @(posedge clk) assume (a); always @* p: assert (a);"
        self.assertEqual(self.verdicts(body), {"p": True})

    def test_a_later_reset_takes_no_failure_back(self):
        body = ("reg was = 0; always @(posedge clk) was <= 1; always @* assume (a == was);\n"
                "reg r = 0; always @(posedge clk or posedge a)\n"
                "if (a) r <= 0; else begin r <= 1; p: assert (r); end")
        self.assertEqual(self.verdicts(body), {"p": False})

    def test_a_parameter_needs_its_width(self):
        self.write("top.sv", "module top; parameter [3:0] N = 0; assert property (N == 15); endmodule")
        self.assertEqual(self.hone("check", "top.sv", "--param", "N='1").returncode, 2)
        self.assertEqual(self.hone("check", "top.sv", "--param", "N=4'hf").returncode, 0)

    def test_a_parameter_keeps_its_sign(self):
        body = "parameter N = 0; always @* p: assert (N - 5 < 0);"
        for value, holds in (("4", True), ("-1", True), ("5", False)):
            self.assertEqual(self.verdicts(body, "--param", f"N={value}"), {"p": holds})

    def test_what_yosys_would_get_wrong_is_unknown(self):
        self.write("bound.vh", "bind top other o();")
        part = "module part; reg n = 1; endmodule\n"
        for text, reason in [
                ('`include "bound.vh"\nmodule top; endmodule', "'bind'"),
                ("module top;\n// synthesis translate_off\nassert property (0);\n"
                 "// synthesis translate_on\nendmodule", "translate_off"),
                ("interface bus; assert property (0); endinterface module top; endmodule", "interface"),
                (part + "module top; part u(); assert property (u.n < 2); endmodule", "'u.n'"),
                ("module top(input a); assert property (a !== 1'bx); endmodule", "x or z"),
                ("module sum(input [2:0] a); assert property (a < 4); endmodule\n"
                 "module top(input [1:0] a); sum u(.a(a + a)); endmodule", "carry"),
                ("module sum(input [2:0] a); assert property (a < 4); endmodule\n"
                 "module top; sum u(2'd3 + 2'd1); endmodule", "a parameter or a port"),
                ("module top(input a); reg t, y; always @* begin y = t; t = a; end endmodule", "reads 't'"),
                ("module top(input a); reg t, y; always @(a) begin t <= a; y <= t; end endmodule",
                 "without 't'"),
                ("module top(input a); reg y; always @* casez (a) 1'bx: y = 1; endcase endmodule", "x or z"),
                ("module top(input [2:0] a); localparam [1:0] P = 3, Q = 1; reg y;\n"
                 "always @* case (a) P + Q: y = 1; endcase endmodule", "the label"),
                ("module top; reg r;\n// pragma translate_off\ninitial #5 r = 1;\nendmodule", "a delay"),
                ("module top; function [3:0] f(input [0:7] b); f = b[0:3]; endfunction endmodule", "rises"),
                ("module top(input a); logic y = a; endmodule", "the initial value"),
                ("module part #(parameter P = 0); endmodule module top; part #(.P('1)) u(); endmodule",
                 "no range"),
                ("module part #(parameter real T = 1); endmodule module top; part #(.T(2e-8)) u(); endmodule",
                 "a real parameter"),
                ("interface bus; logic d; endinterface module part(bus b); endmodule\n"
                 "module top; bus i(); part u(i); endmodule", "by position"),
                ("interface bus; logic signed [3:0] v; endinterface\n"
                 "module top; bus i(); assert property (i.v >= 0); endmodule", "without its sign"),
                ("module top(input a, b); function f(input x); f = x & b; endfunction\n"
                 "wire y = f(a); endmodule", "uses 'b'"),
                ('module top; reg m [0:1]; initial begin m[0] = 0; $readmemh("m.hex", m); end endmodule',
                 "loading a file"),
                ("module top; localparam signed S = 4'hf; endmodule", "without a range"),
                ("module top(input k, s, c); reg q; always @(posedge k, posedge s, posedge c)\n"
                 "if (s) q <= 1; else if (c) q <= 0; else q <= !q; endmodule", "set and reset"),
                ("module top; function f(input v); casez (v) 1'b?: f = 1; endcase endfunction\n"
                 "wire y = f(0); endmodule", "only constants"),
                ("module top; function f(input v); assert (v); f = v; endfunction endmodule", "a check in"),
                ("module part; parameter [7:0] K = 1; endmodule\n"
                 "module top; part u(); defparam u.K = 1'b1 << 3; endmodule", "defparam"),
                ("module top(input c); integer k; always @(posedge c) for (k = 0; k < 2; k++) begin : b\n"
                 "reg t; if (k == 0) t = 0; t = !t; end endmodule", "the round before"),
                ("module top(input [7:0] a); assert property (4'(a) + 4'd1 != 4'd0); endmodule", "a cast"),
                ("module top(input [7:0] a); assert property ({2'(a), a} + 1'b1 != 10'd0); endmodule",
                 "a cast"),
                ('module top; wire [7:0] c = "\\x41"; endmodule', "in a string"),
                ("module top(input a, b); assert property (a |-> b); endmodule", "an implication"),
                ("module top(input c); reg r; always @(posedge c) #25 r <= 1; endmodule", "a delay"),
                ("module top(input [1:0] a); reg y; always @(a[0]) y = a[1]; endmodule", "without 'a[1]'"),
                ("module top; typedef struct packed { logic a; } t; t m [0:1]; endmodule", "of structs"),
                ("module top(input i); struct packed { logic [1:0] a; } s; wire y = s.a[i]; endmodule",
                 "member of a struct"),
                ("module top(input i); reg [0:7] m [0:1]; always @* m[i][0] = 1; endmodule", "end in 0"),
                ("module top; integer k; task t; for (k = 0; k < 2; k++) begin end endtask\n"
                 "initial for (k = 0; k < 2; k++) t; endmodule", "variable of a loop"),
                ("module top(input [3:0] a); always @* case (a) 1'b1 << 2: ; endcase endmodule", "label"),
                ("module top; task t(inout a); a = !a; endtask endmodule", "'inout'"),
                ("module top(input a); integer k; always @* for (k = 0; k < 4; k++) if (a) k = 4; endmodule",
                 "variable of a loop"),
                ("module top(input a); reg m [0:1], n; function f(input b); begin n = b; f = b; end\n"
                 "endfunction wire y = m[f(a)]; endmodule", "side effect"),
                ("module top(input [1:0] i); reg m [0:1], c;\nalways @* {c, m[i]} = i; endmodule",
                 "at 2:15"),
                ("module top; reg r = 0; initial #5 r = 1; assert property (!r); endmodule", "a delay"),
                (part + "module top;\n// synthesis translate_off\npart u();\n"
                 "// synthesis translate_on\nendmodule", "translate_off"),
                ("`define CHECK assert property (0);\nmodule top;\n// synthesis translate_off\n`CHECK\n"
                 "// synthesis translate_on\nendmodule", "translate_off"),
                ("module top(input [1:0] c); reg r = 0; always @(posedge c[0]) r <= 1;\n"
                 "always @* assert property (s_eventually r); endmodule", "not a whole input")]:
            self.write("top.sv", text)
            done = self.hone("check", "top.sv")
            self.assertEqual(done.returncode, 3, done.stderr)
            self.assertIn(reason, done.stdout)

    def test_addresses_do_not_wrap_around(self):
        for first in (0, 1):
            found = self.verdicts(
                f"reg [1:0] m [{first}:{first + 3}]; initial m[1] = 2;\n"
                "always @(posedge clk) if (at != 1) m[at] <= 0;\n"
                "always @* p: assert (m[1] == 2);", ports="input clk, input [3:0] at")
            self.assertEqual(found, {"p": True})

    def test_an_inner_dimension_does_not_wrap_into_the_next_row(self):
        # Icarus Verilog 11 wraps too, against section 7.4.6 of IEEE 1800.
        found = self.verdicts(
            "reg [3:0] m [0:1][1:2]; initial begin m[0][1] = 1; m[0][2] = 2; m[1][1] = 3; m[1][2] = 4; end\n"
            "always @(posedge clk) m[0][i] <= 2;\n"
            "always @* begin kept: assert (m[1][1] == 3); written: assert (m[0][1] == 1);\n"
            "past: assert (i != 3 || m[0][i] == 3); in_row: assert (i != 2 || m[1][i] == 4); end",
            ports="input clk, input [2:0] i")
        self.assertEqual(found, {"kept": True, "written": False, "past": False, "in_row": True})

    def test_a_continuous_assignment_past_the_end_drives_nothing(self):
        found = self.verdicts("wire w [0:1][0:1]; assign w[0][2] = 1; always @* p: assert (w[1][0]);")
        self.assertEqual(found, {"p": False})

    def test_a_cast_takes_its_width_from_a_package(self):
        self.write("top.sv", "package p; localparam W = 2; endpackage\n"
                             "module top(input [3:0] a); localparam W = 4; wire [7:0] y = p::W'(a);\n"
                             "always @* assert (y < 4); endmodule")
        self.assertEqual(self.hone("check", "top.sv").returncode, 0)

    def test_a_complete_sensitivity_list_is_read(self):
        found = self.verdicts("reg t, y; always @(a or b) begin t = a; if (t) y = b; else y = 0; end\n"
                              "always @* p: assert (y == (a && b));")
        self.assertEqual(found, {"p": True})

    def test_an_element_can_still_be_driven(self):
        self.write("part.sv", "module part(input [3:0] d, output [3:0] q); assign q = d; endmodule")
        for sign in ("", "signed"):
            found = self.verdicts(
                f"wire {sign} [3:0] w [0:1][0:1]; localparam N = 1; genvar g;\n"
                "for (g = 0; g < 2; g = g + 1) begin : each\n"
                "  assign w[g][0] = g + 1; part u(.d(w[g][0]), .q(w[g][N]));\nend\n"
                "always @* p: assert (w[a][b] == a + 1);", "part.sv")
            self.assertEqual(found, {"p": True})

    def test_a_case_without_a_match_keeps_the_value(self):
        found = self.verdicts("logic y; always_comb unique case (a) 1: y = b; endcase\n"
                              "always @(posedge clk) if (!$initstate && !a) p: assert ($stable(y));")
        self.assertEqual(found, {"p": True})

    def test_a_trace_shows_a_register_with_an_asynchronous_reset(self):
        self.write("top.sv", "module top(input clk, rst); reg [1:0] n = 0; always @* assert (n != 2);\n"
                             "always @(posedge clk, posedge rst) if (rst) n <= 0; else n <= n + 1; endmodule")
        self.assertIn("step 2: n = 2", self.hone("check", "top.sv").stdout)

    def test_includes_and_macros_stay_text(self):
        (self.folder / "a b; c").mkdir()
        self.write("a b; c/limit.vh", "`define LIMIT 1\n")
        body = '`include "limit.vh"\nalways @* p: assert (a <= `LIMIT - `LESS);'
        self.assertEqual(self.verdicts(body, "-I", "a b; c", "-D", "LESS=(0 + 0)"), {"p": True})
        self.assertIn("a b; c/limit.vh", self.report["inputs"])
        self.assertEqual(self.hone("check", "top.sv", "--top", "top; !touch x").returncode, 2)

    def test_files_as_people_save_them(self):
        (self.folder / "ü x.SV").write_bytes(QUEUE.read_text().replace("\n", "\r\n").encode("utf-16"))
        self.assertIn("unsafe     ü x.SV:20: never", self.hone("check", "ü x.SV", "--top", "queue").stdout)

    def test_what_yosys_cannot_take(self):
        two_drivers = "module top(input c, output reg r); assign r = 0; always @(posedge c) r <= 1; endmodule"
        for text, message in [("module top;\n wire = ;\nendmodule", "top.sv:2: error: syntax"),
                              ("module other; endmodule", "give --top"), (two_drivers, "conflict")]:
            self.write("top.sv", text)
            done = self.hone("check", "top.sv")
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)


class Wrapper(WithYosys):
    def as_solver(self, command, **environment):
        """A script stands in for SymbiYosys, and runs the solver as that does."""
        self.write("sby", f"#!/bin/sh\neval {command}\n")
        (self.folder / "sby").chmod(0o755)
        return self.run_here(WRAPPER, "-f", "x.sby", HONE=HONE, SBY="./sby", **environment)

    def setUp(self):
        super().setUp()
        # A one moves along three latches, and the third is bad.
        self.write("m.aag", "aag 3 0 3 0 0 1\n2 1\n4 2\n6 4\n6\n")

    def test_a_bounded_run_passes_exactly_below_the_failure(self):
        self.assertEqual(self.as_solver("$AIGBMC 2 m.aag").stdout, "0\nb0\n.\n")
        self.assertEqual(self.as_solver("$AIGBMC 3 m.aag").stdout, "1\nb0\n000\n\n\n\n\n.\n")
        self.assertEqual(self.as_solver("$SUPROVE m.aag").stdout[0], "1")
        for depth, answer in (("3", "2\nb0\n."), ("4", "1\nb0\n000")):
            done = self.hone("check", "m.aag", "--output", "aiger", "--depth", depth)
            self.assertTrue(done.stdout.startswith(answer), done.stdout)

    def test_no_verdict_is_no_pass(self):
        done = self.as_solver("$AIGBMC 2 m.aag", HONE_OPTIONS="--engine bit-bmc --max-depth 1")
        self.assertEqual((done.returncode, done.stdout), (1, ""))

    def test_each_cover_that_is_met_gets_a_witness(self):
        self.write("m.btor", "1 sort bitvec 1\n2 input 1\n3 zero 1\n4 bad 2\n5 bad -2\n6 bad 3\n")
        lines = self.as_solver("$BTORMC --stop-first 0 -v 1 -kmax 4 m.btor").stdout.splitlines()
        self.assertIn("calling BMC on 3 properties", lines[0])
        self.assertEqual((lines.count("sat"), lines.count(".")), (2, 2))
