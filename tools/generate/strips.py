# SPDX-License-Identifier: Apache-2.0
"""Cortex-M arithmetic without reduction, on any multiple of four words.

Products go by strips: four words of one factor stay in registers while the other streams past.
"""

from generate.thumb import Array, Assembly, Registers, listed, registers

# Four words of each operand, in the rising order that LDM and STM need.
LEFT, RIGHT = registers("r4 r5 r6 r7"), registers("r8 r9 r10 r11")


def ascending(names: Registers) -> list[str]:
    """In the order that LDM and STM need."""
    return sorted(names, key=lambda name: 14 if name == "lr" else int(name[1:]))


def combine(asm: Assembly, operation: str, words: int) -> None:
    """*r0++ = *r1++ (+ or -) *r2++."""
    for i in range(0, words, 4):
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
        asm.chain(operation, LEFT, RIGHT, first=i == 0)
        asm(f"stm r0!, {listed(LEFT)}")


def multiply(asm: Assembly, words: int) -> None:
    """*r0 = *r1 times *r2, with r1 also saved at sp."""
    spare = registers("r1 r3 r12 lr")
    for i in range(0, words, 4):
        out = Array("r0", i)
        if i:
            asm("ldr r1, [sp]")
        asm.load(LEFT, Array("r1", i))
        asm.load(RIGHT, None)
        asm.multiply_add(out, RIGHT, LEFT, Array("r2"), out if i else None, words, spare)


def square(asm: Assembly, words: int) -> None:
    """Each strip meets itself, and then twice the words above it, which are on the stack."""
    doubled, spare = Array("sp", -4), registers("r2 r3 r12 lr")
    above = ascending([*LEFT, *RIGHT, *spare])[: words - 4]
    asm("add r2, r1, #16", f"ldm r2, {listed(above)}")
    asm.chain("add", above, above, first=True)
    asm(f"stm sp, {listed(above)}")
    for i in range(0, words, 4):
        out, window, carries = Array("r0", 2 * i), RIGHT, spare[:2]
        asm.load(LEFT, Array("r1", i))
        asm.load(window, None)
        for j in (0, 2):
            asm.load(carries, out.at(j) if i else None)
            finished = window[:2]
            for word, carry in zip(LEFT[j : j + 2], carries, strict=True):
                window = asm.row(window, LEFT, word, carry)
            asm.store(finished, out.at(j))
            carries = finished
        # The bit that doubling moved out of this strip is no part of the words above it.
        out, stream, free = out.at(4), doubled.at(i + 4), [*spare[2:], *carries]
        window, _ = asm.stream_past(
            out, window, LEFT, stream, out if i else None, words - 4 - i, free, even=True
        )
        asm.store(window, Array("r0", words + i))
