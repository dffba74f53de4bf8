// SPDX-License-Identifier: Apache-2.0

// Two registers, one adder of their full width, and the multiplier. A modular result takes two
// additions: the first leaves it in x, the second leaves it corrected by M in y, and one is kept.
// A product takes 31 clocks for BLS12-381 and 23 for P-256, and a sum takes 5.

`include "ioe_engine_map.vh"

module ioe_engine_datapath (
    input         clock,
    input         clear,
    input [383:0] modulus,
    input [ 31:0] minus_inverse,

    input [2:0] op,
    input       take_b,
    input       take_a,
    input       step,
    input       take_product,
    input       sum,
    input       correct,

    input  [383:0] operand,
    output [383:0] result
);
  // In two's complement.
  reg [385:0] x, y;
  reg carry_in, flag, keeps_x;
  wire [385:0] product, product_carries;

  wire is_subtraction = op == `IOE_OP_SUBTRACT;
  wire [385:0] total = x + y + {385'b0, carry_in};

  ioe_engine_multiplier multiplier (
      .clock(clock),
      .restart(clear || take_b),
      .prepare(take_a),
      .step(step),
      .next_digit(x[15:0]),
      .b(y[383:0]),
      .modulus(modulus),
      .minus_inverse(minus_inverse),
      .product(product),
      .carries(product_carries)
  );

  always @(posedge clock)
    if (clear) {x, y, carry_in, flag, keeps_x} <= 0;
    else begin
      if (take_b) begin
        y <= is_subtraction ? ~{2'b0, operand} : {2'b0, operand};
        carry_in <= is_subtraction;
      end
      if (take_a) begin
        x <= {2'b0, operand};
        keeps_x <= flag || op != `IOE_OP_SELECT;
      end
      if (step) x <= x >> 16;
      if (take_product) {x, y} <= {product, product_carries};
      if (sum) begin
        x <= total;
        y <= is_subtraction ? {2'b0, modulus} : ~{2'b0, modulus};
        carry_in <= !is_subtraction;
        if (is_subtraction || op == `IOE_OP_WRAP) flag <= total[384];
      end
      if (correct) begin
        y <= total;
        keeps_x <= is_subtraction ? !flag : total[385];
      end
    end

  assign result = keeps_x ? x[383:0] : y[383:0];
endmodule
