// SPDX-License-Identifier: Apache-2.0

// AES-128 both ways (FIPS 197), one round in each clock. Round keys are derived as they are needed,
// so decryption first runs the schedule to its end. The S-boxes are logic, and not memory.

module ioe_engine_cipher (
    input              clock,
    input              clear,
    input              start,
    input              is_inverse,
    input      [127:0] key,
    input      [127:0] input_block,
    // For one clock.
    output reg         is_done,
    output reg [127:0] state
);
  `include "ioe_engine_aes_table.vh"

  reg [127:0] round_key;
  reg [7:0] round_constant;
  // A decryption seeks the last key, turns, and goes backwards.
  reg goes_forwards, seeks, turns, goes_backwards;

  function automatic [7:0] rotated(input [7:0] x, input integer by);
    rotated = x << by | x >> 8 - by;
  endfunction

  function automatic [7:0] times_x(input [7:0] x);
    times_x = x << 1 ^ (x[7] ? 8'h1b : 8'h00);
  endfunction

  // Both directions share the inversion.
  function automatic [7:0] substituted(input [7:0] x, input backwards);
    reg [7:0] y;
    begin
      y = inverse_of(backwards ? rotated(x, 1) ^ rotated(x, 3) ^ rotated(x, 6) ^ 8'h05 : x);
      substituted = backwards ? y
          : y ^ rotated(y, 1) ^ rotated(y, 2) ^ rotated(y, 3) ^ rotated(y, 4) ^ 8'h63;
    end
  endfunction

  // The inverse of MixColumns is the same after one more step.
  function automatic [31:0] mixed(input [31:0] column, input backwards);
    reg [31:0] x;
    integer i;
    begin
      for (i = 0; i < 4; i = i + 1)
        x[8*i+:8] = column[8*i+:8]
            ^ (backwards ? times_x(times_x(column[8*i+:8] ^ column[8*((i+2)%4)+:8])) : 8'h00);
      for (i = 0; i < 4; i = i + 1)
        mixed[8*i+:8] = times_x(x[8*i+:8] ^ x[8*((i+1)%4)+:8])
            ^ x[8*((i+1)%4)+:8] ^ x[8*((i+2)%4)+:8] ^ x[8*((i+3)%4)+:8];
    end
  endfunction

  function automatic [127:0] next_key(input [127:0] k, input [7:0] constant, input backwards);
    reg [31:0] last;
    integer i;
    begin
      last = backwards ? k[127:96] ^ k[95:64] : k[127:96];
      for (i = 0; i < 4; i = i + 1)
        next_key[8*i+:8] = k[8*i+:8] ^ substituted(last[8*((i+1)%4)+:8], 0);
      next_key[7:0] = next_key[7:0] ^ constant;
      for (i = 1; i < 4; i = i + 1)
        next_key[32*i+:32] = k[32*i+:32] ^ (backwards ? k[32*i-32+:32] : next_key[32*i-32+:32]);
    end
  endfunction

  wire is_last = round_constant == (goes_backwards ? 8'h01 : 8'h36);

  always @(posedge clock) begin : round
    reg [127:0] k, x;
    integer i;

    {k, x} = 0;
    is_done <= 0;
    if (clear) {state, round_key, round_constant, goes_forwards, seeks, turns, goes_backwards} <= 0;
    else if (start) begin
      state <= is_inverse ? input_block : input_block ^ key;
      round_key <= key;
      round_constant <= 1;
      {seeks, goes_forwards} <= {is_inverse, !is_inverse};
    end else if (turns) begin
      state <= state ^ round_key;
      {turns, goes_backwards} <= 2'b01;
    end else if (goes_forwards || seeks || goes_backwards) begin
      k = next_key(round_key, round_constant, goes_backwards);
      // Byte i is in row i % 4, which shifts by that many columns.
      for (i = 0; i < 16; i = i + 1)
        x[8*i+:8] = substituted(
            goes_backwards ? state[8*((i+12*(i%4))%16)+:8] : state[8*((i+4*(i%4))%16)+:8],
            goes_backwards
        );
      if (goes_backwards) x = x ^ k;
      if (!is_last) for (i = 0; i < 4; i = i + 1) x[32*i+:32] = mixed(x[32*i+:32], goes_backwards);
      if (!seeks) state <= goes_backwards ? x : x ^ k;
      round_key <= k;

      if (is_last) {turns, is_done, goes_forwards, seeks, goes_backwards} <= {seeks, !seeks, 3'b0};
      else if (!goes_backwards) round_constant <= times_x(round_constant);
      else round_constant <= round_constant >> 1 ^ (round_constant[0] ? 8'h8d : 8'h00);
    end
  end
endmodule
