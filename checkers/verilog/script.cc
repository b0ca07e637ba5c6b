#include "hone/checkers/verilog/script.h"

#include <absl/strings/str_replace.h>

namespace hone::detail {

// `write_btor` keeps only assertions, and gives a fixed value where Verilog has `x`.
std::string yosys_mappings() {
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
(* techmap_celltype = "$eqx $nex" *) module comparison_with_x(A, B, Y);
  @BINARY
  parameter [A_WIDTH-1:0] _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0;
  parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
  wire _TECHMAP_FAIL_ = ^{_TECHMAP_CONSTMSK_A_ & _TECHMAP_CONSTVAL_A_, _TECHMAP_CONSTMSK_B_ & _TECHMAP_CONSTVAL_B_} !== 1'bx;
  (* keep *) @REFUSAL refusal();
endmodule
)";
  return absl::StrReplaceAll(mappings,
                             {{"@ENABLED", YosysExport::kEnabled},
                              {"@REFUSAL", kComparesWithX},
                              {"@WIDTHS", ".A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH)"},
                              {"@BINARY",
                               "parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1; "
                               "input [A_WIDTH-1:0] A; input [B_WIDTH-1:0] B; output [Y_WIDTH-1:0] Y;"}});
}

std::string yosys_script(const YosysFiles& files, Clocking clocking) {
  constexpr const char* script = R"(
logger -werror Driver-driver
proc -noopt
# A check is to have its own place, and not that of its instance.
setattr -unset src c:* t:$* %d t:$paramod*
rename -enumerate -pattern @UNNAMED% t:$check t:$assert t:$cover t:$live t:$fair
setattr -mod -unset keep_hierarchy
setattr -unset keep_hierarchy
flatten
delete t:$print
# Only the clocks of registers are listed, so each write port of a memory keeps one.
setattr -set keep 1 w:*$memwr$*_EN* t:$dff %x:+[Q] w:* %i %i
rename -enumerate -pattern @HELPER% w:*$memwr$*_EN* a:keep %i
opt_clean
techmap -max_iter 1 -map @MAPPINGS t:$shiftx t:$div t:$mod t:$eqx t:$nex
hierarchy -check
# BTOR2's arrays start at 0, and would let an address past the end wrap around.
memory_collect
select -assert-none t:$mem_v2 @NEGATIVE %i
memory_memx
tee -q -o @GLOBAL select -list t:$ff
memory_map -formal t:$mem_v2 r:OFFSET!=0 %i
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
                              {"@GLOBAL", files.global_registers},
                              {"@CLOCKING", clocking == Clocking::OneEdge ? "async2sync" : "clk2fflogic"},
                              {"@COVERS", files.covers},
                              {"@LIVENESS", files.liveness},
                              {"@FAIRNESS", files.fairness},
                              {"@INFO", files.info},
                              {"@BTOR2", files.btor2}});
}

}  // namespace hone::detail
