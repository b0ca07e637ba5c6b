module top #(parameter N = 2) (input clk, input [2:0] i, output reg [7:0] o);
  typedef struct packed { logic [3:0] low; } pair_t;
  pair_t pair;
  reg [3:0] m [0:N-1][2];
  wire w [0:1][0:1];
  assign w[0][1] = pair.low[0];
  function [3:0] next(input [3:0] m); next = m + 1; endfunction
  always @(i) o[i -: 2] = 3'(i + 1);
  always @(posedge clk) begin : step
    for (int k = 0; k < N; k++) if (i[k]) m[k][i] <= next(m[i][0]); else m[k][0] <= 0;
    unique casez (i) 3'b1?0: ; default m[0][0] <= 1; endcase
  end
endmodule
