#include "hone/checkers/verilog/script.h"

#include <absl/strings/str_replace.h>

namespace hone::detail {

// `write_btor` keeps only assertions, and gives a fixed value where Verilog has `x`.
std::string yosys_mappings(Clocking clocking) {
  constexpr const char* mappings = R"(
(* techmap_celltype = "$cover" *) module cover_as_assertion(input A, EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
(* techmap_celltype = "$live $fair" *) module eventuality_as_assertions(input A, EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(1'b1));
  \$assert \_TECHMAP_REPLACE_@ENABLED (.A(!EN), .EN(1'b1));
endmodule
(* techmap_celltype = "$shiftx" *) module selection_past_the_end(A, B, Y);
  @BINARY
  wire [Y_WIDTH-1:0] taken, exists, any;
  \$shift #(@WIDTHS, .A_SIGNED(0), .B_SIGNED(B_SIGNED)) take(.A(A), .B(B), .Y(taken)), look(.A({A_WIDTH{1'b1}}), .B(B), .Y(exists));
  \$anyseq #(.WIDTH(Y_WIDTH)) choose(.Y(any));
  assign Y = taken | (any & ~exists);
endmodule
(* techmap_celltype = "$div $mod" *) module division_by_zero(A, B, Y);
  parameter _TECHMAP_CELLTYPE_ = "";
  @BINARY
  wire [Y_WIDTH-1:0] result, any;
  generate
    if (_TECHMAP_CELLTYPE_ == "$div") \$div #(@WIDTHS, .A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED)) divide(.A(A), .B(B), .Y(result));
    else \$mod #(@WIDTHS, .A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED)) divide(.A(A), .B(B), .Y(result));
  endgenerate
  \$anyseq #(.WIDTH(Y_WIDTH)) choose(.Y(any));
  assign Y = B != 0 ? result : any;
endmodule
(* techmap_celltype = "$pow" *) module power_by_squaring(A, B, Y);
  @BINARY
  localparam WIDTH = A_WIDTH > Y_WIDTH ? A_WIDTH : Y_WIDTH;
  wire [WIDTH-1:0] base = {{WIDTH{A_SIGNED && A[A_WIDTH-1]}}, A}, any;
  wire [WIDTH*(B_WIDTH+1)-1:0] squares, products;
  assign squares[WIDTH-1:0] = base, products[WIDTH-1:0] = 1;
  genvar k;
  for (k = 0; k < B_WIDTH; k = k + 1) begin
    wire [WIDTH-1:0] square = squares[WIDTH*k +: WIDTH], product = products[WIDTH*k +: WIDTH];
    assign squares[WIDTH*(k+1) +: WIDTH] = square * square;
    assign products[WIDTH*(k+1) +: WIDTH] = B[k] ? product * square : product;
  end
  \$anyseq #(.WIDTH(WIDTH)) choose(.Y(any));
  wire is_negative = B_SIGNED && B[B_WIDTH-1], is_unit = base == 1 || (A_SIGNED && &base);
  assign Y = !is_negative || is_unit ? products[WIDTH*B_WIDTH +: WIDTH] : base == 0 ? any : 0;
endmodule
(* techmap_celltype = "$eqx $nex" *) module comparison_with_x(A, B, Y);
  @BINARY
  parameter [A_WIDTH-1:0] _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0;
  parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
  wire _TECHMAP_FAIL_ = ^{_TECHMAP_CONSTMSK_A_ & _TECHMAP_CONSTVAL_A_, _TECHMAP_CONSTMSK_B_ & _TECHMAP_CONSTVAL_B_} !== 1'bx;
  (* keep *) @REFUSAL refusal();
endmodule
(* techmap_celltype = "$check" *) module clocked_check_as_in_older_releases(A, EN, TRG, ARGS);
  parameter FLAVOR = "", FORMAT = "", PRIORITY = 0, ARGS_WIDTH = 0, TRG_ENABLE = 0, TRG_WIDTH = 0, TRG_POLARITY = 0;
  input A, EN; input [TRG_WIDTH-1:0] TRG; input [ARGS_WIDTH-1:0] ARGS;
  wire _TECHMAP_FAIL_ = !TRG_ENABLE || TRG_WIDTH == 0;
  (* hone_sample, init = 2'b0 *) wire [1:0] sample;
  \$dff #(.WIDTH(2), .CLK_POLARITY(TRG_POLARITY[0])) sampler(.CLK(TRG[0]), .D({A, EN}), .Q(sample));
  generate
    if (TRG_WIDTH > 1) begin
      (* hone_enable *) wire enable = EN;
      (* hone_clock *) wire clock = TRG[0];
      (* hone_reset *) wire [TRG_WIDTH-1:1] reset = TRG[TRG_WIDTH-1:1];
    end
    if (FLAVOR == "assert") \$assert @SAMPLED
    else if (FLAVOR == "assume") \$assume @SAMPLED
    else if (FLAVOR == "cover") \$cover @SAMPLED
    else if (FLAVOR == "live") \$live @SAMPLED
    else \$fair @SAMPLED
  endgenerate
endmodule
(* techmap_celltype = "$ff $dff $adff $aldff" *) module register_of_a_check(CLK, ARST, ALOAD, AD, D, Q);
  parameter _TECHMAP_CELLTYPE_ = "", WIDTH = 1, CLK_POLARITY = 1, ARST_POLARITY = 1, ALOAD_POLARITY = 1, ARST_VALUE = 0;
  input CLK, ARST, ALOAD; input [WIDTH-1:0] AD, D; output [WIDTH-1:0] Q;
  wire [WIDTH-1:0] now;
  localparam WAITS = @WAITS && _TECHMAP_CELLTYPE_ != "$ff";
  wire [WIDTH-1:0] _TECHMAP_REMOVEINIT_Q_ = {WIDTH{!WAITS}};
  generate
    if (_TECHMAP_CELLTYPE_ == "$adff") assign now = ARST == ARST_POLARITY[0] ? ARST_VALUE : D;
    else if (_TECHMAP_CELLTYPE_ == "$aldff") assign now = ALOAD == ALOAD_POLARITY[0] ? AD : D;
    else assign now = D;
    if (WAITS) \$dff #(.WIDTH(WIDTH), .CLK_POLARITY(CLK_POLARITY)) _TECHMAP_REPLACE_ (.CLK(CLK), .D(now), .Q(Q));
    else assign Q = now;
    if (!WAITS && _TECHMAP_CELLTYPE_ != "$ff") begin
      (* hone_helper, keep, init = 1'b0 *) wire listed;
      \$dff #(.WIDTH(1), .CLK_POLARITY(CLK_POLARITY)) list(.CLK(CLK), .D(1'b0), .Q(listed));
    end
  endgenerate
endmodule
)";
  return absl::StrReplaceAll(mappings,
                             {{"@ENABLED", YosysExport::kEnabled},
                              {"@REFUSAL", kComparesWithX},
                              {"@SAMPLED", "_TECHMAP_REPLACE_ (.A(sample[1]), .EN(sample[0]));"},
                              {"@WAITS", clocking == Clocking::Sampled ? "1" : "0"},
                              {"@WIDTHS", ".A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH)"},
                              {"@BINARY",
                               "parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1; "
                               "input [A_WIDTH-1:0] A; input [B_WIDTH-1:0] B; output [Y_WIDTH-1:0] Y;"}});
}

std::string yosys_script(const YosysFiles& files, Clocking clocking) {
  constexpr const char* script = R"(
logger -werror Driver-driver
proc -noopt -norom
# The address of an initial value must be a plain number.
opt_expr -keepdc t:$meminit* %ci*
# A check is to have its own place, and not that of its instance.
setattr -unset src c:* t:$* %d t:$paramod*
rename -enumerate -pattern @UNNAMED% t:$check t:$assert t:$cover t:$live t:$fair
setattr -mod -unset keep_hierarchy
setattr -unset keep_hierarchy
flatten
delete t:$print
techmap -max_iter 1 -map @MAPPINGS t:$check
# Of several edges, the first must be the clock and the rest resets.
select -assert-none @ENABLES %cie* a:hone_clock %cie* %i
select -assert-none @ENABLES a:hone_reset %cie* %coe* %d
# With one clock, a check speaks of the cycle that it samples. No later reset takes it back.
techmap -max_iter 1 -map @MAPPINGS w:*$formal$* a:hone_sample %u %ci1:+[Q] t:$*ff %i
# Only the clocks of registers are listed, so each such check and each write port of a memory keeps one.
setattr -set keep 1 w:*$memwr$*_EN* t:$dff %x:+[Q] w:* %i %i
rename -enumerate -pattern @HELPER% w:*$memwr$*_EN* a:keep %i a:hone_helper
opt_clean
techmap -max_iter 1 -map @MAPPINGS t:$shiftx t:$div t:$mod t:$pow t:$eqx t:$nex
hierarchy -check
# BTOR2's arrays start at 0, and would let an address past the end wrap around.
memory_collect
select -assert-none t:$mem_v2 @NEGATIVE %i
memory_memx
tee -q -o @GLOBAL select -list t:$ff
memory_map -formal t:$mem_v2 r:OFFSET!=0 r:SIZE=1 %u %i
@CLOCKING
opt_clean
check
setundef -undriven -anyseq
check -assert
tee -q -o @COVERS select -list t:$cover
tee -q -o @LIVENESS select -list t:$live
tee -q -o @FAIRNESS select -list t:$fair
techmap -map @MAPPINGS t:$cover t:$live t:$fair
dffunmap
write_btor -i @INFO @BTOR2
)";
  return absl::StrReplaceAll(script,
                             {{"@UNNAMED", YosysExport::kUnnamed},
                              {"@HELPER", YosysExport::kHelper},
                              {"@MAPPINGS", files.mappings},
                              {"@NEGATIVE", kNegativeAddresses},
                              {"@ENABLES", kSeveralEdges},
                              {"@GLOBAL", files.global_registers},
                              {"@CLOCKING", clocking == Clocking::OneEdge ? "async2sync" : "clk2fflogic"},
                              {"@COVERS", files.covers},
                              {"@LIVENESS", files.liveness},
                              {"@FAIRNESS", files.fairness},
                              {"@INFO", files.info},
                              {"@BTOR2", files.btor2}});
}

}  // namespace hone::detail
