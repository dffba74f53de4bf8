# SPDX-License-Identifier: Apache-2.0
"""The kernels of arch/kernels.h for Cortex-M4 and M33. They hold no branch at all."""

from generate.thumb import Array, Assembly, Registers, listed, registers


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


def p256_finish(asm: Assembly, value: Registers, mask: str) -> None:
    """Adds p where the mask is set. Its words are -1, -1, -1, 0, 0, 0, 1, -1."""
    words = [mask] * 3 + ["#0"] * 3 + [f"{mask}, lsr #31", mask]
    asm.chain("add", value, words, first=True)


def p256_subtract_once(asm: Assembly, value: Registers, top: str) -> None:
    """Brings top:value from below 2p to below p."""
    asm.chain("sub", value, ["#0xffffffff"] * 3 + ["#0"] * 3 + ["#1", "#0xffffffff"], first=True)
    asm(f"sbc {top}, {top}, #0")
    p256_finish(asm, value, top)


def p256_reduce(asm: Assembly) -> list[str]:
    """Montgomery reduction of the 16 words at sp; returns the registers of the result.

    As p = -1 mod 2^32, each quotient word q is a column's own total, and adding q * p adds q
    three columns up, q six up, and q * (2^32 - 1) seven up. The first carries through the
    flags, the others through one register each.
    """
    column = registers("r0 r1 r2 r3 r4 r5 r6 r7")
    one, ones, carry6, carry7, top = registers("r8 r9 r10 r11 r12")
    asm(f"ldm sp, {listed(column)}", f"mov {one}, #1", f"mov {ones}, #0xffffffff")
    asm.load([carry6, carry7], None)
    for i in range(3, 16):
        if i >= 8:
            # Quotient word i - 8 was last needed by the column before.
            column.append(column[i - 8])
            asm(f"ldr {column[i]}, {Array('sp', i)}")
        if i <= 10:
            asm.chain("add", [column[i]], [column[i - 3]], first=i == 3)
        if i == 11:
            asm(f"adc {carry6}, {carry6}, #0")
        if 6 <= i <= 13:
            asm(f"umaal {column[i]}, {carry6}, {column[i - 6]}, {one}")
        if 7 <= i <= 14:
            asm(f"umaal {column[i]}, {carry7}, {column[i - 7]}, {ones}")
    asm.chain("add", column[14:], [carry6, carry7], first=True)
    asm(f"mov {top}, #0", f"adc {top}, {top}, #0")
    p256_subtract_once(asm, column[8:], top)
    return column[8:]


def p256() -> str:
    asm = Assembly()
    value, halves = registers("r4 r5 r6 r7 r8 r9 r10 r11"), registers("r1 r3 r12 lr")
    for operation in ("add", "sub"):
        with asm.function(f"ioe_p256_{operation}"):
            asm(f"ldm r1, {listed(value)}")
            for i in (0, 4):
                asm(f"ldm r2!, {listed(halves)}")
                asm.chain(operation, value[i : i + 4], halves, first=i == 0)
            if operation == "add":
                asm("mov r1, #0", "adc r1, r1, #0")
                p256_subtract_once(asm, value, "r1")
            else:
                asm("sbc r1, r1, r1")
                p256_finish(asm, value, "r1")
            asm(f"stm r0, {listed(value)}")

    factor, window, product = value[:4], value[4:], Array("sp")
    with asm.function("ioe_p256_mul", saved="r0, r4-r11", frame_words=16):
        for i in (0, 4):
            asm(f"ldm r1!, {listed(factor)}")
            asm.load(window, None)
            addend = product.at(i) if i else None
            spare = registers("r0 r3 r12 lr")
            asm.multiply_add(product.at(i), window, factor, Array("r2"), addend, 8, spare)
        result = p256_reduce(asm)
        asm(f"ldr lr, {product.at(16)}", f"stm lr, {listed(result)}")
    return str(asm)
