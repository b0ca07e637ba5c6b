// A queue of four entries. With FIXED unset, it takes a fifth.
module queue #(parameter FIXED = 0) (input clk, push, pop, input [7:0] in, output [7:0] out);
  reg [7:0] cells [0:3];
  reg [1:0] head = 0, tail = 0;
  reg [2:0] count = 0;

  wire full = FIXED ? count == 4 : count > 4;
  wire takes = push && !full;
  wire gives = pop && count != 0;
  assign out = cells[head];

  always @(posedge clk) begin
    if (takes) cells[tail] <= in;
    tail <= tail + takes;
    head <= head + gives;
    count <= count + takes - gives;
  end

  always @* begin
    never_overfull: assert (count <= 4);
    count_agrees: assert (tail - head == count[1:0]);
    gets_full: cover (full);
  end
endmodule
