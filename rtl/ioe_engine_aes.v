// SPDX-License-Identifier: Apache-2.0

// The modes of AES-128: CBC, the counter, and GCM's sum (NIST SP 800-38A and 38D). In every block,
// byte 0 is the lowest. The key has no way out but through the cipher.

`include "ioe_engine_map.vh"

module ioe_engine_aes (
    input              clock,
    input              clear,
    input              store,
    input              start,
    input      [ 31:0] address,
    input      [ 31:0] data,
    output             busy,
    output reg [127:0] block
);
  reg [127:0] key, chain;
  // Which command is under way.
  reg encrypts, decrypts, counts, derives, tags;
  wire [127:0] output_block, sum;
  wire is_done, is_hashing;

  wire [4:0] requested = !start ? 0 : {
    data == `IOE_DO_CBC_ENCRYPT,
    data == `IOE_DO_CBC_DECRYPT,
    data == `IOE_DO_CTR,
    data == `IOE_DO_GCM_START,
    data == `IOE_DO_GCM_TAG
  };

  ioe_engine_cipher cipher (
      .clock(clock),
      .clear(clear),
      .start(requested != 0),
      .is_inverse(requested[3]),
      .key(key),
      .input_block(requested[4] ? block ^ chain : requested[3] ? block : requested[1] ? 0 : chain),
      .is_done(is_done),
      .state(output_block)
  );

  ioe_engine_ghash ghash (
      .clock(clock),
      .clear(clear),
      .restart(is_done && derives),
      .new_key(output_block),
      .absorb(start && data == `IOE_DO_GCM_ABSORB),
      .block(block),
      .busy(is_hashing),
      .sum(sum)
  );

  assign busy = encrypts || decrypts || counts || derives || tags || is_hashing;

  function automatic [31:0] swapped(input [31:0] x);
    swapped = {x[7:0], x[15:8], x[23:16], x[31:24]};
  endfunction

  integer i;
  always @(posedge clock)
    if (clear) {key, chain, block, encrypts, decrypts, counts, derives, tags} <= 0;
    else if (store)
      for (i = 0; i < 4; i = i + 1) begin
        if (address == `IOE_AES_KEY + 4 * i) key[32*i+:32] <= data;
        if (address == `IOE_AES_CHAIN + 4 * i) chain[32*i+:32] <= data;
        if (address == `IOE_AES_BLOCK + 4 * i) block[32*i+:32] <= data;
      end
    else if (start) {encrypts, decrypts, counts, derives, tags} <= requested;
    else if (is_done) begin
      if (!derives) block <= output_block ^ (decrypts ? chain : counts ? block : tags ? sum : 0);
      if (encrypts) chain <= output_block;
      if (decrypts) chain <= block;
      if (counts) chain[127:96] <= swapped(swapped(chain[127:96]) + 1);
      {encrypts, decrypts, counts, derives, tags} <= 0;
    end
endmodule
