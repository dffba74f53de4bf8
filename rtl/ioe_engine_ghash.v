// SPDX-License-Identifier: Apache-2.0

// sum = (sum + block) key in GF(2^128), by Horner's rule, one byte in each clock.

module ioe_engine_ghash (
    input          clock,
    input          clear,
    input          restart,
    input  [127:0] new_key,
    input          absorb,
    input  [127:0] block,
    output         busy,
    output [127:0] sum
);
  // Bit i of these is the coefficient of x^i.
  reg [127:0] key, factor, product;
  reg [4:0] bytes_left;

  // GCM begins each byte with its highest bit.
  function automatic [127:0] reflected(input [127:0] x);
    reg [127:0] y;
    begin
      y = (x & {16{8'h0f}}) << 4 | x >> 4 & {16{8'h0f}};
      y = (y & {16{8'h33}}) << 2 | y >> 2 & {16{8'h33}};
      reflected = (y & {16{8'h55}}) << 1 | y >> 1 & {16{8'h55}};
    end
  endfunction

  assign busy = bytes_left != 0;
  assign sum = reflected(product);

  always @(posedge clock) begin : multiply
    reg [127:0] z;
    integer i;

    z = product;
    if (clear) {key, factor, product, bytes_left} <= 0;
    else if (restart) {key, product} <= {reflected(new_key), 128'b0};
    else if (absorb) {factor, product, bytes_left} <= {product ^ reflected(block), 128'b0, 5'd16};
    else if (busy) begin
      for (i = 127; i >= 120; i = i - 1)
        z = z << 1 ^ (z[127] ? 128'h87 : 0) ^ (factor[i] ? key : 0);
      product <= z;
      factor <= factor << 8;
      bytes_left <= bytes_left - 1;
    end
  end
endmodule
