// SPDX-License-Identifier: Apache-2.0

// The APB slave, the wipe, and who has the rows. All that the bus can learn passes through here,
// which is what formal/bus_proof.sv examines.
//
// No transfer waits or faults, so a driver survives an engine that is reset under it. One that
// cannot be served does nothing, reads as 0, and sets REFUSED.

`include "ioe_engine_map.vh"

module ioe_engine_bus (
    input             pclk,
    input             presetn,
    input             psel,
    input             penable,
    input             pwrite,
    input      [11:0] paddr,
    input      [31:0] pwdata,
    output reg [31:0] prdata,
    output            pready,
    output            pslverr,
    output            irq,

    output reg         clear,
    output             store,
    output             start,
    input              cores_busy,
    input      [255:0] sha_state,
    input      [127:0] aes_block,

    input [  7:0] field_read_row,
    input [  7:0] field_write_row,
    input         has_result,
    input [383:0] result,
    input [ 11:0] literal_lanes,
    input [ 31:0] literal,

    output [  7:0] read_row,
    input  [383:0] read_data,
    output [  7:0] write_row,
    output [ 11:0] write_lanes,
    output [383:0] write_data
);
  reg is_claimed, has_refused, may_interrupt;
  // A wipe sweeps the rows only if they may hold something.
  reg are_rows_used;
  reg [7:0] swept;
  // Whether read_data is an open row that this transfer's first clock asked for.
  reg has_row;

  wire [31:0] address = {20'b0, paddr};
  wire [7:0] row = {3'b0, paddr[10:6]};
  wire [3:0] word = paddr[5:2];

  function automatic is_in(input [31:0] at, input [31:0] first, input [31:0] words);
    is_in = at >= first && at < first + 4 * words && at[1:0] == 0;
  endfunction

  wire is_row = address >= `IOE_ROW && word < `IOE_ROW_WORDS && paddr[1:0] == 0;
  wire is_sha_state = is_in(address, `IOE_SHA_STATE, `IOE_SHA_STATE_WORDS);
  wire is_aes_block = is_in(address, `IOE_AES_BLOCK, `IOE_AES_BLOCK_WORDS);
  wire is_input = is_row || is_sha_state || is_aes_block
      || address == `IOE_MINUS_INVERSE || address == `IOE_DIGITS
      || is_in(address, `IOE_MODULUS, `IOE_MODULUS_WORDS)
      || is_in(address, `IOE_SHA_BLOCK, `IOE_SHA_BLOCK_WORDS)
      || is_in(address, `IOE_AES_KEY, `IOE_AES_KEY_WORDS)
      || is_in(address, `IOE_AES_CHAIN, `IOE_AES_CHAIN_WORDS);

  wire busy  /* verilator public_flat_rd */ = clear || cores_busy;
  wire is_write = psel && penable && pwrite;
  wire is_read = psel && penable && !pwrite;
  wire is_command = is_write && address == `IOE_COMMAND;
  wire wipe = is_command && pwdata == `IOE_DO_WIPE;
  wire sets_interrupt = is_write && address == `IOE_INTERRUPT;

  assign store = is_write && !busy && is_input;
  assign start = is_command && !busy && pwdata < `IOE_COMMANDS;
  assign pready = 1;
  assign pslverr = 0;
  assign irq = may_interrupt && !busy;

  reg is_answered;
  always @* begin
    is_answered = is_read;
    prdata = 0;
    if (is_read) begin
      if (address == `IOE_ID) prdata = `IOE_IDENTITY;
      else if (address == `IOE_STATUS)
        prdata = (busy ? `IOE_BUSY : 0) | (is_claimed ? `IOE_CLAIMED : 0)
            | (has_refused ? `IOE_REFUSED : 0);
      else if (!busy && is_sha_state) prdata = sha_state[32*word[2:0]+:32];
      else if (!busy && is_aes_block) prdata = aes_block[32*word[1:0]+:32];
      else if (has_row && is_row) prdata = read_data[32*word+:32];
      else is_answered = 0;
    end
  end

  always @(posedge pclk) begin
    has_row <= psel && !penable && !busy && is_row && row < `IOE_OPEN_ROWS;
    if (sets_interrupt) may_interrupt <= pwdata[0];
    if (start && pwdata == `IOE_DO_CLAIM) is_claimed <= 1;
    if (is_read ? !is_answered : is_write && !(store || start || sets_interrupt)) has_refused <= 1;
    if (store && is_row || start && pwdata >= `IOE_FIRST_PROGRAM) are_rows_used <= 1;
    if (clear) begin
      swept <= swept + 1;
      if (!are_rows_used || &swept) {clear, are_rows_used} <= 0;
    end
    if (wipe || !presetn) begin
      {is_claimed, has_refused, swept} <= 0;
      clear <= 1;
    end
    if (!presetn) begin
      {may_interrupt, has_row} <= 0;
      are_rows_used <= 1;
    end
  end

  wire is_field_writing = cores_busy && !clear;

  assign read_row = clear ? 0 : cores_busy ? field_read_row : row;
  assign write_row = clear ? swept : cores_busy ? field_write_row : row;
  assign write_lanes = clear || is_field_writing && has_result ? 12'hfff
      : cores_busy ? literal_lanes : store && is_row ? 12'b1 << word : 0;
  assign write_data = is_field_writing && has_result ? result
      : {12{clear ? 32'b0 : cores_busy ? literal : pwdata}};
endmodule
