# SPDX-License-Identifier: Apache-2.0
"""The table look-up of arch/kernels.h for Cortex-M4 and M33. It holds no branch at all."""

from generate.thumb import Array, Assembly, listed, registers


def lookup() -> str:
    asm = Assembly()
    result = registers("r4 r5 r6 r7 r8 r9 r10 r11")
    with asm.function("ioe_lookup", saved="r0, r4-r11"):
        asm("movs r0, #1", "lsl r3, r0, r3", f"ldm r1, {listed(result)}")
        for entry in range(1, 16):
            # UADD8 turns the entry's bit of r3 into the GE flags that SEL reads.
            asm(f"sbfx r0, r3, #{entry}, #1", "uadd8 r0, r0, r0", "add r1, r1, r2, lsl #2")
            for i in range(0, 8, 2):
                asm.load(["r0", "r12"], Array("r1", i))
                asm(f"sel {result[i]}, r0, {result[i]}")
                asm(f"sel {result[i + 1]}, r12, {result[i + 1]}")
        asm("ldr r0, [sp]", f"stm r0, {listed(result)}")
    return str(asm)
