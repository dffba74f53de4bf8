/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The loops of arch/mp.h on 8-bit limbs. Every length is 1 to 255, so only its low byte is read.
 * Arguments come in r24, r22, r20 and r18. DEC and BRNE leave the carry flag alone.
 */

/* Each function starts with its first argument in Z and its second in X. */
.macro function name
	.section .text.\name, "ax", @progbits
	.global \name
	.type \name, @function
\name:
	movw r30, r24
	movw r26, r22
.endm

.macro repeat count
	dec \count
	brne 1b
.endm

.macro return_carry
	clr r24
	rol r24
	ret
.endm

.macro return_carry_as_mask
	sbc r24, r24
	ret
.endm

.macro add_or_subtract name, operation
function \name
	movw r22, r28
	movw r28, r20
	clc
1:	ld r0, X+
	ld r19, Y+
	\operation r0, r19
	st Z+, r0
	repeat r18
	movw r28, r22
	return_carry
.endm

add_or_subtract ioe_mp_add, adc
add_or_subtract ioe_mp_sub, sbc

function ioe_mp_add_if
	clc
1:	ld r0, Z
	ld r19, X+
	and r19, r20
	adc r0, r19
	st Z+, r0
	repeat r18
	return_carry

.macro copy_if name, load
function \name
	movw r26, r24
	movw r30, r22
1:	ld r0, X
	\load r19, Z+
	eor r19, r0
	and r19, r20
	eor r0, r19
	st X+, r0
	repeat r18
	ret
.endm

copy_if ioe_mp_copy_if, ld
copy_if ioe_mp_copy_flash_if, lpm

function ioe_mp_halve
	/* No address in RAM makes this carry. */
	add r30, r22
	adc r31, r1
1:	ld r0, -Z
	ror r0
	st Z, r0
	repeat r22
	ret

function ioe_mp_is_zero
	clr r24
1:	ld r0, Z+
	or r24, r0
	repeat r22
	subi r24, 1
	return_carry_as_mask

function ioe_mp_is_less
	clc
1:	ld r0, Z+
	ld r19, X+
	cpc r0, r19
	repeat r20
	return_carry_as_mask

function ioe_bytes_equal
	clr r24
1:	ld r0, Z+
	ld r19, X+
	eor r0, r19
	or r24, r0
	repeat r20
	subi r24, 1
	return_carry_as_mask

function ioe_mp_from_bytes
	movw r26, r20
	add r26, r18
	adc r27, r1
	sub r22, r18
1:	ld r0, -X
	st Z+, r0
	repeat r18
	tst r22
	breq 2f
1:	st Z+, r1
	repeat r22
2:	ret

function ioe_mp_to_bytes
	movw r26, r20
	add r30, r22
	adc r31, r1
1:	ld r0, X+
	st -Z, r0
	repeat r22
	ret

function ioe_mp_add_multiple
	clr r24
	clr r25
1:	ld r19, X+
	mul r19, r20
	ld r19, Z
	add r0, r19
	adc r1, r25
	add r0, r24
	adc r1, r25
	st Z+, r0
	mov r24, r1
	repeat r18
	clr r1
	ret
