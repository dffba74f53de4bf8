// SPDX-License-Identifier: Apache-2.0

// The engine: SHA-256, AES-128 and elliptic curves behind one APB3 slave. docs/engine.md has the
// registers. The reset is synchronous, and one clock of it is enough.

module ioe_engine (
    input         pclk,
    input         presetn,
    input         psel,
    input         penable,
    input         pwrite,
    input  [11:0] paddr,
    input  [31:0] pwdata,
    output [31:0] prdata,
    output        pready,
    output        pslverr,
    output        irq
);
  wire clock = pclk;
  // For the cores: a wipe, and an accepted write or command, which is still on the bus.
  wire clear, store, start;
  wire sha_busy, aes_busy, field_busy;
  wire [255:0] sha_state;
  wire [127:0] aes_block;

  wire [7:0] field_read_row, field_write_row, read_row, write_row;
  wire [11:0] literal_lanes, write_lanes;
  wire [31:0] literal;
  wire [383:0] result, read_data, write_data;
  wire has_result;

  ioe_engine_bus bus (
      .pclk(pclk),
      .presetn(presetn),
      .psel(psel),
      .penable(penable),
      .pwrite(pwrite),
      .paddr(paddr),
      .pwdata(pwdata),
      .prdata(prdata),
      .pready(pready),
      .pslverr(pslverr),
      .irq(irq),
      .clear(clear),
      .store(store),
      .start(start),
      .cores_busy(sha_busy || aes_busy || field_busy),
      .sha_state(sha_state),
      .aes_block(aes_block),
      .field_read_row(field_read_row),
      .field_write_row(field_write_row),
      .has_result(has_result),
      .result(result),
      .literal_lanes(literal_lanes),
      .literal(literal),
      .read_row(read_row),
      .read_data(read_data),
      .write_row(write_row),
      .write_lanes(write_lanes),
      .write_data(write_data)
  );

  ioe_engine_rows rows (
      .clock(clock),
      .read_row(read_row),
      .read_data(read_data),
      .write_row(write_row),
      .write_lanes(write_lanes),
      .write_data(write_data)
  );

  ioe_engine_field field (
      .clock(clock),
      .clear(clear),
      .store(store),
      .start(start),
      .address({20'b0, paddr}),
      .data(pwdata),
      .busy(field_busy),
      .read_row(field_read_row),
      .read_data(read_data),
      .write_row(field_write_row),
      .has_result(has_result),
      .result(result),
      .literal_lanes(literal_lanes),
      .literal(literal)
  );

  ioe_engine_sha256 sha256 (
      .clock(clock),
      .clear(clear),
      .store(store),
      .start(start),
      .address({20'b0, paddr}),
      .data(pwdata),
      .busy(sha_busy),
      .state(sha_state)
  );

  ioe_engine_aes aes (
      .clock(clock),
      .clear(clear),
      .store(store),
      .start(start),
      .address({20'b0, paddr}),
      .data(pwdata),
      .busy(aes_busy),
      .block(aes_block)
  );
endmodule
