// SPDX-License-Identifier: Apache-2.0

// Holds for all time after a reset, whatever the master and the cores do.
//
// Two copies of the slave live the same life, but that they are given different keys and find
// different numbers in every row but the open ones. They must answer alike, and fill the open rows
// alike. So a key reaches the bus only through what a core computes from it.

`include "ioe_engine_map.vh"

module bus_proof (
    input         pclk,
    input         presetn,
    input         psel,
    input         penable,
    input         pwrite,
    input [ 11:0] paddr,
    input [ 31:0] word,
    input [ 31:0] other_key_word,
    input [383:0] row,
    input [383:0] other_hidden_row,
    input         cores_busy,
    input [255:0] sha_state,
    input [127:0] aes_block,
    input [  7:0] field_read_row,
    input [  7:0] field_write_row,
    input         has_result,
    input [383:0] result,
    input [ 11:0] literal_lanes,
    input [ 31:0] literal
);
  wire is_key = paddr >= `IOE_KEY || paddr >= `IOE_AES_KEY && paddr < `IOE_AES_KEY + 16;
  wire is_access = psel && penable;
  // It may begin set, in any state that the assumptions allow, so a fault has a short refutation.
  reg has_been_reset;
  reg has_begun = 0, was_key;

  always @(posedge pclk) begin
    if (!presetn) has_been_reset <= 1;
    {has_begun, was_key} <= {1'b1, is_key};
  end

  for (genvar i = 0; i < 2; i++) begin : copy
    wire [31:0] prdata;
    wire pready, pslverr, irq, clear, store, start;
    wire is_claimed, has_refused, may_interrupt, are_rows_used, has_row;
    wire [7:0] swept, read_row, write_row;
    wire [11:0] write_lanes;
    wire [383:0] write_data;
    reg has_read_open_row;

    wire [31:0] pwdata = i == 1 && is_key ? other_key_word : word;
    wire [383:0] read_data = i == 1 && !has_read_open_row ? other_hidden_row : row;
    wire [13:0] state = {clear, is_claimed, has_refused, may_interrupt, are_rows_used, has_row, swept};
    wire busy = clear || cores_busy;

    ioe_engine_bus bus (.*);

    always @(posedge pclk) has_read_open_row <= read_row < `IOE_OPEN_ROWS;

    // The handshake: each transfer ends in its second clock, and acts only then, and only once.
    always @*
      if (has_been_reset) begin
        assert (pready && !pslverr);
        assert (is_access && !pwrite || prdata == 0);
        assert (is_access && pwrite && !busy || !store && !start);
        assert (!(store && start));
        assert (!irq || !busy);
        assert (!(is_key && was_key) || prdata == 0);
        assert (!has_row || has_read_open_row && !was_key);
        if (!busy && write_lanes != 0) begin
          assert (store && paddr == `IOE_ROW + `IOE_ROW_STRIDE * write_row + 4 * paddr[5:2]);
          assert (write_lanes == 1 << paddr[5:2] && write_data == {12{pwdata}});
        end
        if (clear) assert (write_lanes == 12'hfff && write_data == 0);
      end

    always @(posedge pclk)
      if (has_begun && $past(has_been_reset && presetn && !is_access))
        assert ($stable({is_claimed, has_refused, may_interrupt}));
  end

  always @*
    if (has_been_reset) begin
      if (!has_begun) assume (copy[0].state == copy[1].state && !copy[0].has_row);
      assert (copy[0].state == copy[1].state);
      assert (copy[0].prdata == copy[1].prdata && copy[0].irq == copy[1].irq);
      if (copy[0].write_lanes != 0 && copy[0].write_row < `IOE_OPEN_ROWS)
        assert (copy[0].write_data == copy[1].write_data);
    end
endmodule
