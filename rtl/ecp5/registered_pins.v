// SPDX-License-Identifier: Apache-2.0

// The engine with a register at each pin, as a bus bridge would have. Without them, the clock that
// `make synth` reports would leave out every path to and from the bus.

module registered_pins (
    input             pclk,
    input      [47:0] inputs,
    output reg [34:0] outputs
);
  reg presetn, psel, penable, pwrite;
  reg [11:0] paddr;
  reg [31:0] pwdata;
  wire [31:0] prdata;
  wire pready, pslverr, irq;

  always @(posedge pclk) begin
    {presetn, psel, penable, pwrite, paddr, pwdata} <= inputs;
    outputs <= {prdata, pready, pslverr, irq};
  end

  ioe_engine engine (.*);
endmodule
