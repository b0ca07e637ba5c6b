"""What hone makes of indices out of range and of cases without a match, with Icarus Verilog as the judge."""

import itertools
import json
import subprocess

from support import InScratch

FILL = "for (k = {}; k <= {}; k = k + 1) m[k] = k + 1;"
REGISTERS = "(* mem2reg *) reg [3:0] m [{}]; integer k;"

# Each sets `o` in one cycle, from the unsigned `i` and the signed `s`.
DESIGNS = {
    "a select downwards": "always @(posedge clk) begin o = 0; o[i -: 4] = 15; end",
    "a select upwards": "always @(posedge clk) begin o = 0; o[s +: 3] = 7; end",
    "a select that is not blocking": "initial o = 0; always @(posedge clk) o[i -: 3] <= 5;",
    "a select in a shifted vector":
        "reg [9:4] v; always @(posedge clk) begin v = 0; v[i +: 3] = 7; o = v; end",
    "a select in a rising vector":
        "reg [0:5] v; always @(posedge clk) begin v = 0; v[i +: 3] = 6; o = v; end",
    "a signed value in a select": "always @(posedge clk) begin o = 0; o[i +: 5] = s; end",
    "ones that fill a cast": "localparam [3:0] P = 5; always @(posedge clk) o = {3'('1) + i, P ^ '1};",
    "ones in a case": "always @(posedge clk) case (i) '1: o = 1; default: o = 4'(('1)); endcase",
    "ones as an argument": "function [7:0] f(input [7:0] a, b); f = a & b; endfunction"
        + " always @(posedge clk) o = f(i, ('1)) + f(s, i[0] ? '1 : '0);",
    "a table filled backwards": "reg [3:0] m [0:3]; integer j, k; always @(posedge clk) o = m[i[1:0]];"
        + " initial for (j = 0; j < 4; j = j + 1) begin k = 3 - j; m[k] = j; end",
    "a table filled past its end": "reg [3:0] m [0:3]; integer j, k; always @(posedge clk) o = m[i[1:0]];"
        + " initial begin k = 0; for (j = 0; j < 6; j = j + 1) begin m[k] = j; k = k + 1; end end",
    "a carry in an argument": "localparam [3:0] P = 15; function [7:0] f(input [4:0] a, input [39:0] b);"
        + " f = a + b[39:32]; endfunction"
        + " always @(posedge clk) o = f(P + 4'd1, 1 << 33) + f((P + P) >> 1, s);",
    "a carry on a port of its width": "wire [2:0] w; same u(.a(i + s), .b(w)); always @(posedge clk) o = w;"
        + " endmodule module same(input [2:0] a, output [2:0] b); assign b = a;",
    "logic that assigns twice": "reg [7:0] t, u; always @(posedge clk) o = t + u; always @* begin"
        + " if (i[0]) t = 1; else case (s) 0: t = 2; default: t = 3; endcase u = t; t = t + i; end",
    "ones for a parameter": "localparam [3:0] P = '1, Q = ('1); wire [7:0] w; all #(.R('1)) u(w);"
        + " always @(posedge clk) o = w - P - Q - i; endmodule"
        + " module all #(parameter [5:0] R = 0) (output [7:0] w); assign w = R;",
    "ones in a constant function": "function [3:0] f(input a); f = '1; endfunction"
        + " always @(posedge clk) o = f(1) + i;",
    "the size of a word": "reg [3:0] m [0:2]; always @(posedge clk) o = $bits(m[0]) * 8 + $bits(i[1:0]) + i;",
    "an unsigned loop": "always @(posedge clk) for (int unsigned k = 0; k < 8; k++) o[k] = k - 1 < i;",
    "a count with a sign": "always @(posedge clk) o = $countones(i) - 2 < 0;",
    "an enumeration with a sign": "typedef enum {A, B} e; always @(posedge clk) o = A - 1 < s;",
    "a power": "always @(posedge clk) o = i ** 2 + 2 ** i;",
    "a power with signs": "always @(posedge clk) o = s ** $signed(i);",
    "a cast on a port": "wire [7:0] w; wide u($signed(i), w); always @(posedge clk) o = w;"
        + " endmodule module wide(input [2:0] a, output [7:0] b); assign b = a;",
    "a part of a signed member": "struct packed {logic signed [2:0] re, im;} c; assign c = {i, s};"
        + " always @(posedge clk) o = c.im[1:0];",
    "a long number without a size": "wire [39:0] v = {8{i, 2'b1}} & 'hFFFF_FFFF, w = 'd3000000000;"
        + " always @(posedge clk) o = v[35:28] + w[35:28];",
    "a narrow loop": "reg [2:0] k; reg signed [3:0] n; always @(posedge clk) begin o = 0;"
        + " for (k = 0; k < 3; k++) o += {i, k} + (i == ~k) + $bits(k);"
        + " for (n = -2; n < 0; n++) o += {s[0], n} + (n < s); end",
    "casts beside a carry": "localparam W = 3, N = 5; always @(posedge clk) o = {i + W'(1) == 3'd0,"
        + " i + 4'(s[1:0]) > 4'd8, i == W'(N - 1) ? i + 1'b1 : W'(N), W'(1) << i};",
    "ones in a constant choice": "localparam P = 1; always @(posedge clk) o = P ? '1 : '0;",
    "a sum into a select": "always @(posedge clk) begin o = 0; o[i[0] +: 6] += s; end",
    "a case on a word": "reg [1:0] m [0:1]; initial begin m[0] = 1; m[1] = 2; end"
        + " reg t; always_comb case (m[i[0]]) 0, 1: t = 0; 2, 3: t = 1; endcase always @(posedge clk) o = t;",
    "a memory of one word": "reg [7:0] m [0:0]; initial m[0] = 0; always @* o = m[0];"
        + " always @(posedge clk) m[i] <= s;",
    "ones that fill a select": "always @(posedge clk) begin o = 0; o[i +: 3] = '1; end",
    "a carry in a part of a word": "reg [7:0] m [0:1]; initial m[0] = 0; always @* o = m[0];"
        + " always @(posedge clk) m[i[2]][7:4] <= i + s;",
    "a computed part of a word": "reg [7:0] m [0:1]; initial m[0] = 0; always @* o = m[0];"
        + " always @(posedge clk) m[s][i * 2 +: 3] <= '1;",
    "a cast of constants": "localparam [1:0] P = 3, Q = 1; always @(posedge clk) o = 3'(P + Q) + i;",
    "a default without a colon": "always @(posedge clk) case (i) default o = 1; 2: o = 3; endcase",
    "a name that hides an array": "reg [7:0] m [0:3]; function [7:0] bit_of(input [7:0] m, input [2:0] k);"
        + " bit_of = m[k]; endfunction localparam P = bit_of(64, 6); always @(posedge clk) o = P + i;",
    "a read of a select": "wire [5:0] v = 6'b101101; always @(posedge clk) o = v[i -: 3];",
    "a write to registers": REGISTERS.format("0:1") + "always @(posedge clk) begin " + FILL.format(0, 1)
        + " m[i] = 9; o = {m[0], m[1]}; end",
    "a read of registers": REGISTERS.format("3:0") + "always @(posedge clk) begin " + FILL.format(0, 3)
        + " o = m[i]; end",
    "a sum as an index": REGISTERS.format("0:3") + "always @(posedge clk) begin " + FILL.format(0, 3)
        + " o = m[i[0] & i[1] | i[2]] + m[~i[0]]; end",
    "a negative address": "reg [3:0] m [0:7]; integer k; initial " + FILL.format(0, 7)
        + " always @(posedge clk) m[s] <= 15; always @* o = {m[7], m[1]};",
    "a read at one": "reg signed [3:0] m [0:7]; integer k; initial " + FILL.format(0, 7)
        + " always @(posedge clk) o = s < 2 ? m[s] : -m[i];",
    "an index from an array": REGISTERS.format("0:3") + "always @(posedge clk) begin " + FILL.format(0, 3)
        + " o = m[m[i[1:0]]]; end",
    "statements of all shapes": REGISTERS.format("0:1") + "always @(posedge clk) begin : named m[0] = 1;"
        + " m[1] = 2; case (s) 0: m[i] = 3; 1: if (i[0]) m[i] = 4; else m[i] = 5; default m[i][2:1] = 3;"
        + " endcase o = i > 1 ? {m[0], m[1]} : m[i] <= 3; end",
    "a case without a match": "always @(posedge clk) begin o = 7; unique case (i) 0: o = 1; 2: o = 2;"
        + " endcase end",
    "a case with two": "always @(posedge clk) begin o = 7; casez (i) // synopsys parallel_case full_case\n"
        + " 3'b?1?: o = 1; 3'b??1: o = 2; endcase end",
}
INPUTS = list(itertools.product(range(8), range(-4, 4)))


class Simulation(InScratch):
    def simulated(self, body):
        """For each pair of inputs, the bits of `o`."""
        copies = "".join(f"wire [7:0] o{n}; part u{n}(clk, 3'd{i}, 3'd{s % 8}, o{n});\n"
                         for n, (i, s) in enumerate(INPUTS))
        shown = "".join(f'$display("%b", o{n}); ' for n in range(len(INPUTS)))
        self.write("bench.sv", f"{self.part(body)}module bench; reg clk = 0;\n{copies}"
                               f"initial begin #1 clk = 1; #1 {shown}end endmodule\n")
        subprocess.run(["iverilog", "-g2012", "bench.sv"], cwd=self.folder, check=True, capture_output=True)
        done = subprocess.run(["vvp", "a.out"], cwd=self.folder, check=True, capture_output=True, text=True)
        return [line for line in done.stdout.splitlines() if set(line) <= set("01x")]

    @staticmethod
    def part(body):
        ports = "input clk, input [2:0] i, input signed [2:0] s, output reg [7:0] o"
        return f"module part({ports});\n{body}\nendmodule\n"

    def test_known_bits_are_as_simulated_and_the_others_have_any_value(self):
        for name, body in DESIGNS.items():
            with self.subTest(name):
                known, covers = [], {}
                for (i, s), bits in zip(INPUTS, self.simulated(body), strict=True):
                    when = f"(was == {8 * i + s % 8})"
                    mask = "".join("0" if bit == "x" else "1" for bit in bits)
                    known.append(f"(!{when} || (o & 8'b{mask}) == 8'b{bits.replace('x', '0')})")
                    if "x" in bits:
                        low = bits[::-1].index("x")
                        covers[bits] = f"cover ({when} && o[{low}]); cover ({when} && !o[{low}]);"
                self.write("top.sv", self.part(body) + f"""
                    module top(input clk, input [2:0] i, s);
                      wire [7:0] o; part u(clk, i, s, o); reg [5:0] was; reg [1:0] cycle = 0;
                      always @(posedge clk) begin was <= {{i, s}}; cycle <= cycle + (cycle < 2); end
                      always @* if (cycle == 1) begin
                        assert ({" && ".join(known)}); {" ".join(covers.values())}
                      end
                    endmodule""")
                done = self.hone("check", "top.sv", "--covers", "--json", "--timeout", "60")
                self.assertEqual(done.returncode, 0, done.stderr + done.stdout[:2000])
                self.assertEqual(len(json.loads(done.stdout)["properties"]), 1 + 2 * len(covers))
