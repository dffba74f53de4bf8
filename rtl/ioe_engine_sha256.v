// SPDX-License-Identifier: Apache-2.0

// SHA-256's compression (FIPS 180-4), one round in each clock. The driver pads.

`include "ioe_engine_map.vh"

module ioe_engine_sha256 (
    input              clock,
    input              clear,
    input              store,
    input              start,
    input      [ 31:0] address,
    input      [ 31:0] data,
    output reg         busy,
    output reg [255:0] state
);
  `include "ioe_engine_sha256_table.vh"

  reg [31:0] a, b, c, d, e, f, g, h;
  // The next sixteen words of the schedule, the first lowest.
  reg [511:0] w;
  reg [6:0] round;

  function automatic [31:0] rotated(input [31:0] x, input integer by);
    rotated = x >> by | x << 32 - by;
  endfunction

  function automatic [31:0] big_sigma(input [31:0] x, input integer i, j, k);
    big_sigma = rotated(x, i) ^ rotated(x, j) ^ rotated(x, k);
  endfunction

  function automatic [31:0] small_sigma(input [31:0] x, input integer i, j, k);
    small_sigma = rotated(x, i) ^ rotated(x, j) ^ x >> k;
  endfunction

  always @(posedge clock) begin : compress
    reg [31:0] t1, t2;
    reg [255:0] working;
    integer i;

    {t1, t2, working} = 0;
    if (clear) {busy, state, a, b, c, d, e, f, g, h, w, round} <= 0;
    else if (store) begin
      for (i = 0; i < 8; i = i + 1) if (address == `IOE_SHA_STATE + 4 * i) state[32*i+:32] <= data;
      for (i = 0; i < 16; i = i + 1)
        if (address == `IOE_SHA_BLOCK + 4 * i)
          w[32*i+:32] <= {data[7:0], data[15:8], data[23:16], data[31:24]};
    end else if (start && data == `IOE_DO_SHA256) begin
      {h, g, f, e, d, c, b, a} <= state;
      round <= 0;
      busy <= 1;
    end else if (busy && round < 64) begin
      t1 = h + big_sigma(e, 6, 11, 25) + (e & f ^ ~e & g) + round_constant(round[5:0]) + w[31:0];
      t2 = big_sigma(a, 2, 13, 22) + (a & b ^ a & c ^ b & c);
      {a, b, c, d, e, f, g, h} <= {t1 + t2, a, b, c, d + t1, e, f, g};
      w <= {
        small_sigma(w[32*14+:32], 17, 19, 10) + w[32*9+:32]
            + small_sigma(w[32+:32], 7, 18, 3) + w[31:0],
        w[511:32]
      };
      round <= round + 1;
    end else if (busy) begin
      working = {h, g, f, e, d, c, b, a};
      for (i = 0; i < 8; i = i + 1) state[32*i+:32] <= state[32*i+:32] + working[32*i+:32];
      busy <= 0;
    end
  end
endmodule
