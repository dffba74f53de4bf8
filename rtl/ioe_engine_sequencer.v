// SPDX-License-Identifier: Apache-2.0

// Fetches instructions, and steps the datapath through each.

`include "ioe_engine_map.vh"

module ioe_engine_sequencer (
    input            clock,
    input            clear,
    input            start,
    input      [7:0] command,
    input      [4:0] digits,
    output reg       busy,

    output     [ 7:0] read_row,
    output reg [ 7:0] write_row,
    output reg [11:0] literal_lanes,
    output     [31:0] word,

    output reg [2:0] op,
    // The phases of an instruction, in order. One is on at a time, and an op skips some.
    output reg       take_b,
    output reg       take_a,
    output reg       step,
    output reg       take_product,
    output reg       sum,
    output reg       correct,
    output reg       write
);
  localparam ADDRESS_BITS = `IOE_ADDRESS_BITS, TIMES_BITS = `IOE_TIMES_BITS;

  // Of `word`, which is the next instruction while the datapath works.
  reg [ADDRESS_BITS-1:0] address  /* verilator public_flat_rd */;
  reg [ADDRESS_BITS-1:0] next_address;
  reg is_waiting;
  reg [7:0] row_a;
  reg [4:0] steps_left;

  reg [`IOE_STACK_BITS-1:0] depth;
  reg [ADDRESS_BITS-1:0] entries[0:2**`IOE_STACK_BITS-1], returns[0:2**`IOE_STACK_BITS-1];
  reg [TIMES_BITS-1:0] times_left[0:2**`IOE_STACK_BITS-1];

  ioe_engine_microcode microcode (
      .clock(clock),
      .address(next_address),
      .word(word)
  );

  wire [2:0] next_op = word[26:24];
  wire [TIMES_BITS-1:0] times = word[ADDRESS_BITS+:TIMES_BITS];
  wire is_arithmetic = next_op < `IOE_OP_LOAD;
  // An instruction reads its b while the last is written, unless that is the same row.
  wire begins = is_waiting || write && !(is_arithmetic && word[7:0] == write_row);
  wire calls = begins && next_op == `IOE_OP_CALL;
  wire ends = begins && next_op == `IOE_OP_RETURN;
  wire repeats = depth != 0 && times_left[depth] > 1;
  wire [`IOE_STACK_BITS-1:0] deeper = depth + 1;

  assign read_row = take_b ? row_a : word[7:0];

  always @*
    if (clear) next_address = 0;
    else if (start) next_address = {{ADDRESS_BITS - 9{1'b0}}, command, 1'b0};
    else if (calls) next_address = word[ADDRESS_BITS-1:0];
    else if (ends) next_address = depth == 0 ? 0 : repeats ? entries[depth] : returns[depth];
    else if (begins || literal_lanes != 0) next_address = address + 1;
    else next_address = address;

  always @(posedge clock) begin
    address <= next_address;
    if (start) busy <= 1;
    if (begins) {op, write_row, row_a} <= word[26:8];

    if (calls) begin
      depth <= deeper;
      entries[deeper] <= next_address;
      returns[deeper] <= address + 1;
    end
    if (calls || ends)
      times_left[calls ? deeper : depth] <= !calls ? times_left[depth] - 1
          : times != 0 ? times : {{TIMES_BITS - 5{1'b0}}, digits};
    if (ends && depth == 0) busy <= 0;
    else if (ends && !repeats) depth <= depth - 1;

    is_waiting <= start || calls || ends && depth != 0 || write && !begins || literal_lanes[11];
    literal_lanes <= {literal_lanes[10:0], begins && next_op == `IOE_OP_LOAD};
    take_b <= begins && is_arithmetic;
    take_a <= take_b;
    steps_left <= step ? steps_left - 1 : digits;
    step <= take_a && op == `IOE_OP_MULTIPLY || step && steps_left != 0;
    take_product <= step && steps_left == 0;
    sum <= take_product || take_a && op != `IOE_OP_MULTIPLY && op != `IOE_OP_SELECT;
    correct <= sum && op != `IOE_OP_WRAP;
    write <= correct || sum && op == `IOE_OP_WRAP || take_a && op == `IOE_OP_SELECT;

    if (clear) begin
      {busy, is_waiting, depth, literal_lanes} <= 0;
      {take_b, take_a, step, take_product, sum, correct, write} <= 0;
    end
  end
endmodule
