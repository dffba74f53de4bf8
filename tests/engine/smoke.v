// SPDX-License-Identifier: Apache-2.0

// For Icarus, whose unknown bits would show a register that the reset misses. It prints a digest,
// a ciphertext and a product.

`include "ioe_engine_map.vh"

module smoke;
  localparam [383:0] P = {
    192'h1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf,
    192'h6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab
  };

  reg pclk = 0, presetn = 0, psel = 0, penable = 0, pwrite = 0;
  reg [11:0] paddr = 0;
  reg [31:0] pwdata = 0;
  wire [31:0] prdata;
  wire irq;
  reg [511:0] found;

  ioe_engine engine (
      .pclk(pclk),
      .presetn(presetn),
      .psel(psel),
      .penable(penable),
      .pwrite(pwrite),
      .paddr(paddr),
      .pwdata(pwdata),
      .prdata(prdata),
      .irq(irq)
  );

  always #1 pclk = !pclk;

  task transfer(input is_write, input [11:0] address, input integer words, input [511:0] value);
    integer i;
    for (i = 0; i < words; i = i + 1) begin
      @(negedge pclk) {psel, pwrite, pwdata} = {1'b1, is_write, value[32*i+:32]};
      paddr = address + 4 * i;
      @(negedge pclk) penable = 1;
      @(posedge pclk) found[32*i+:32] = prdata;
      @(negedge pclk) {psel, penable} = 0;
    end
  endtask

  task run(input [31:0] command);
    begin
      transfer(1, `IOE_COMMAND, 1, command);
      wait (irq);
    end
  endtask

  initial begin
    @(negedge pclk) presetn = 1;
    transfer(1, `IOE_INTERRUPT, 1, 1);
    wait (irq);

    transfer(1, `IOE_SHA_STATE, 8,
             256'h5be0cd19_1f83d9ab_9b05688c_510e527f_a54ff53a_3c6ef372_bb67ae85_6a09e667);
    transfer(1, `IOE_SHA_BLOCK, 1, 'h80);
    run(`IOE_DO_SHA256);
    transfer(0, `IOE_SHA_STATE, 8, 0);
    $display("%h%h%h%h%h%h%h%h", found[0+:32], found[32+:32], found[64+:32], found[96+:32],
             found[128+:32], found[160+:32], found[192+:32], found[224+:32]);

    transfer(1, `IOE_AES_KEY, 4, 128'h0f0e0d0c0b0a09080706050403020100);
    run(`IOE_DO_CBC_ENCRYPT);
    transfer(0, `IOE_AES_BLOCK, 4, 0);
    $display("%h", found[127:0]);

    transfer(1, `IOE_MODULUS, 12, P);
    transfer(1, `IOE_MINUS_INVERSE, 1, 'hfffcfffd);
    transfer(1, `IOE_DIGITS, 1, 24);
    transfer(1, `IOE_ROW + `IOE_ROW_P * `IOE_ROW_STRIDE, 12, P - 2);
    transfer(1, `IOE_ROW + `IOE_ROW_Q * `IOE_ROW_STRIDE, 12, P - 3);
    run(`IOE_DO_FIELD);
    transfer(0, `IOE_ROW + `IOE_ROW_P * `IOE_ROW_STRIDE, 12, 0);
    $display("%h", found[383:0]);
    $finish;
  end

  initial #10000 $finish;
endmodule
