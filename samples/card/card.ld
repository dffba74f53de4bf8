/* SPDX-License-Identifier: Apache-2.0 */

MEMORY
{
	FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 64K
	KEPT (r) : ORIGIN = 0x00010000, LENGTH = 64K
	RAM (rw) : ORIGIN = 0x20000000, LENGTH = 2K
}

ENTRY(card_start)

SECTIONS
{
	.text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
	.ARM.exidx : { *(.ARM.exidx*) } > FLASH

	/* The stack comes first and has all that is left, so one that overflows leaves the RAM. */
	.bss ORIGIN(RAM) + ((LENGTH(RAM) - SIZEOF(.bss)) & ~7) (NOLOAD) : { *(.bss*) *(COMMON) } > RAM
	.data : { *(.data*) } > RAM
	ASSERT(SIZEOF(.data) == 0, "nothing here gives a variable its first value")

	card_stack_top = ADDR(.bss);
	card_memory = ORIGIN(KEPT);
}
