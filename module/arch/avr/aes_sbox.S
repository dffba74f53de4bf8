/* SPDX-License-Identifier: Apache-2.0 */

/* The AES S-box from its definition: the 254th power in GF(2^8), then an affine map. */

#define RESULT     r24
#define FACTOR     r22
#define POWER      r23
#define BITS       r21
#define POLYNOMIAL r20
#define COUNT      r19
#define SQUARE     r18
#define TWELFTH    r25

	.section .text.ioe_aes_sbox, "ax", @progbits

/* RESULT *= FACTOR, from the top bit down. */
multiply:
	mov BITS, RESULT
	clr RESULT
	.rept 8
	lsl RESULT
	sbc r0, r0
	and r0, POLYNOMIAL
	eor RESULT, r0
	lsl BITS
	sbc r0, r0
	and r0, FACTOR
	eor RESULT, r0
	.endr
	ret

.macro times factor
	mov FACTOR, \factor
	rcall multiply
.endm

	.global ioe_aes_sbox
	.type ioe_aes_sbox, @function
ioe_aes_sbox:
	ldi POLYNOMIAL, 0x1b
	/* The exponent goes 2, 3, 6, 12, 15, 30, 60, 120, 240, 252, 254. */
	mov POWER, RESULT
	times RESULT
	mov SQUARE, RESULT
	times POWER
	mov POWER, RESULT
	times RESULT
	times RESULT
	mov TWELFTH, RESULT
	times POWER
	ldi COUNT, 4
1:	times RESULT
	dec COUNT
	brne 1b
	times TWELFTH
	times SQUARE

	mov BITS, RESULT
	ldi COUNT, 4
1:	lsl BITS
	adc BITS, r1
	eor RESULT, BITS
	dec COUNT
	brne 1b
	ldi BITS, 0x63
	eor RESULT, BITS
	ret
