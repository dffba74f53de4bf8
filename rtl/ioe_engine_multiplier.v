// SPDX-License-Identifier: Apache-2.0

// Montgomery's product, one 16-bit digit of a in each step: sum = (sum + digit b + q M) / 2^16.
// The first step only fetches a digit, so n digits take n + 1. The result is below 2M if ab < RM.

module ioe_engine_multiplier (
    input          clock,
    input          restart,
    // b has come.
    input          prepare,
    input          step,
    input  [ 15:0] next_digit,
    input  [383:0] b,
    input  [383:0] modulus,
    input  [ 31:0] minus_inverse,
    // The result is the sum of these.
    output [385:0] product,
    output [385:0] carries
);
  reg [15:0] digit, q;
  reg [31:0] scaled_b;
  // Column i of the sum with this step's products. Its low half moves down to column i - 1.
  wire [33:0] increased[0:24];

  assign increased[24] = 0;
  assign {product[385:384], carries[15:0]} = 0;

  genvar i;
  for (i = 0; i < 24; i = i + 1) begin : columns
    // Its two highest bits belong to the next.
    reg [17:0] column;

    assign increased[i] = {16'b0, column} + digit * b[16*i+:16] + q * modulus[16*i+:16];
    always @(posedge clock)
      if (restart) column <= 0;
      else if (step) column <= increased[i][33:16] + {2'b0, increased[i+1][15:0]};

    assign {carries[16*i+16+:2], product[16*i+:16]} = column;
    if (i < 23) assign carries[16*i+18+:14] = 0;
  end

  // Modulo 2^32, this gives this step's q and the next together. So the next need not wait for the
  // new sum, and no path crosses two multipliers.
  wire [15:0] next_q, unused_q;
  assign {next_q, unused_q} = (product[31:0] + carries[31:0]) * minus_inverse
      + {next_digit, digit} * scaled_b;

  always @(posedge clock)
    if (restart) {digit, q, scaled_b} <= 0;
    else if (prepare) scaled_b <= b[31:0] * minus_inverse;
    else if (step) {digit, q} <= {next_digit, next_q};
endmodule
