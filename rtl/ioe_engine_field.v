// SPDX-License-Identifier: Apache-2.0

// Runs the microcode, whose instructions tools/generate/engine/assembler.py defines. The sequencer
// sees none of the numbers, so they cannot change its path or its time.

`include "ioe_engine_map.vh"

module ioe_engine_field (
    input         clock,
    input         clear,
    input         store,
    input         start,
    input  [31:0] address,
    input  [31:0] data,
    output        busy,

    output [  7:0] read_row,
    input  [383:0] read_data,
    output [  7:0] write_row,
    output         has_result,
    output [383:0] result,
    output [ 11:0] literal_lanes,
    output [ 31:0] literal
);
  reg [383:0] modulus;
  reg [31:0] minus_inverse;
  reg [4:0] digits;
  integer i;

  always @(posedge clock)
    if (clear) {modulus, minus_inverse, digits} <= 0;
    else if (store) begin
      if (address == `IOE_MINUS_INVERSE) minus_inverse <= data;
      if (address == `IOE_DIGITS) digits <= data[4:0];
      for (i = 0; i < 12; i = i + 1) if (address == `IOE_MODULUS + 4 * i) modulus[32*i+:32] <= data;
    end

  wire [2:0] op;
  wire take_b, take_a, step, take_product, sum, correct;

  ioe_engine_sequencer sequencer (
      .clock(clock),
      .clear(clear),
      .start(start && data >= `IOE_FIRST_PROGRAM),
      .command(data[7:0] - 8'd`IOE_FIRST_PROGRAM),
      .digits(digits),
      .busy(busy),
      .read_row(read_row),
      .write_row(write_row),
      .literal_lanes(literal_lanes),
      .word(literal),
      .op(op),
      .take_b(take_b),
      .take_a(take_a),
      .step(step),
      .take_product(take_product),
      .sum(sum),
      .correct(correct),
      .write(has_result)
  );

  ioe_engine_datapath datapath (
      .clock(clock),
      .clear(clear),
      .modulus(modulus),
      .minus_inverse(minus_inverse),
      .op(op),
      .take_b(take_b),
      .take_a(take_a),
      .step(step),
      .take_product(take_product),
      .sum(sum),
      .correct(correct),
      .operand(read_data),
      .result(result)
  );
endmodule
