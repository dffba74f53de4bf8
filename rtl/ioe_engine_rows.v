// SPDX-License-Identifier: Apache-2.0

// The numbers that the microcode works on, in block RAM. A lane is one word of every row.

module ioe_engine_rows (
    input          clock,
    input  [  7:0] read_row,
    output [383:0] read_data,
    input  [  7:0] write_row,
    input  [ 11:0] write_lanes,
    input  [383:0] write_data
);
  genvar i;
  for (i = 0; i < 12; i = i + 1) begin : lane
    // Nothing uses what is read from a row while it is written.
    (* no_rw_check *)
    reg [31:0] words[0:255];
    reg [31:0] word;

    always @(posedge clock) begin
      if (write_lanes[i]) words[write_row] <= write_data[32*i+:32];
      word <= words[read_row];
    end
    assign read_data[32*i+:32] = word;
  end
endmodule
