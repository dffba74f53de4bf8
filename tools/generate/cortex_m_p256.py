# SPDX-License-Identifier: Apache-2.0
"""The P-256 kernels of arch/kernels.h for Cortex-M4 and M33. No branch of theirs has a condition.

Each is a short program for a machine with one accumulator, which lives in registers. Its steps are
private routines that save no registers, and are small enough to share a 2 KB instruction cache.
"""

from generate.thumb import Array, Assembly, listed, registers

ACCUMULATOR = registers("r0 r1 r2 r3 r4 r5 r6 r7")

# Operands: which argument points to each, and how many elements on.
FIELD = {"out": (0, 0), "a": (1, 0), "b": (2, 0)}
POINT = {"x": (0, 0), "y": (0, 1), "z": (0, 2), "a": (1, 0), "b": (1, 1), "c": (1, 2)}
TWO_POINTS = POINT | {"qx": (2, 0), "qy": (2, 1)}

# The last two are the formulas of backends/curve/native/jacobian.inc.
PROGRAMS = {
    "add": (FIELD, "load a; add b; store out"),
    "sub": (FIELD, "load a; sub b; store out"),
    "mul": (FIELD, "mul a b; store out"),
    "sqr": (FIELD, "load a; sqr; store out"),
    "double": (
        POINT,
        """load z; sqr; store a; add x; store b
        load x; sub a; store a
        mul a b; store b; halve; add b; store a
        mul z y; store z
        load y; sqr; store c; sqr; store y
        mul x c; store b
        load a; sqr; sub b; sub b; store x; take_from b; store b
        mul a b; sub y; store y""",
    ),
    "add_distinct": (
        TWO_POINTS,
        """load z; sqr; store c
        mul qx c; sub x; store a
        mul c z; store c
        mul qy c; sub y; store b
        mul z a; store z
        load a; sqr; store c
        mul a c; store a
        mul x c; store c
        load b; sqr; sub a; sub c; sub c; store x; take_from c; store c
        mul y a; store y
        mul c b; sub y; store y""",
    ),
}


def add_p_if(asm: Assembly, mask: str) -> None:
    """The words of p are -1, -1, -1, 0, 0, 0, 1, -1."""
    asm.chain("add", ACCUMULATOR, [mask] * 3 + ["#0"] * 3 + [f"{mask}, lsr #31", mask], first=True)


def subtract_p_once(asm: Assembly) -> None:
    """Brings the accumulator, with the carry flag above it, from below 2p to below p."""
    asm("sbc r12, r12, r12")
    words = ["#0xffffffff"] * 3 + ["#0"] * 3 + ["#1", "#0xffffffff"]
    asm.chain("sub", ACCUMULATOR, words, first=True)
    asm("adc r12, r12, #0")
    add_p_if(asm, "r12")


def reduce(asm: Assembly) -> None:
    """Montgomery reduction of the 16 words at sp, into the accumulator.

    As p = -1 mod 2^32, each quotient word q is a column's own total, and adding q * p adds q
    three columns up, q six up, and q * (2^32 - 1) seven up. The first carries through the
    flags, the others through one register each.
    """
    # A column takes the register of the quotient word ten below, which is no longer needed.
    column = registers("r2 r3 r4 r5 r6 r7 r8 r9 r0 r1 r2 r3 r4 r5 r6 r7")
    one, ones, carry6, carry7 = registers("r10 r11 r12 lr")
    asm(f"ldm sp, {listed(column[:8])}", f"mov {one}, #1", f"mov {ones}, #0xffffffff")
    asm.load([carry6, carry7], None)
    for i in range(3, 16):
        if i >= 8 and i % 2 == 0:
            asm.load(column[i : i + 2], Array("sp", i))
        if i <= 10:
            asm.chain("add", [column[i]], [column[i - 3]], first=i == 3)
        if i == 11:
            asm(f"adc {carry6}, {carry6}, #0")
        if 6 <= i <= 13:
            asm(f"umaal {column[i]}, {carry6}, {column[i - 6]}, {one}")
        if 7 <= i <= 14:
            asm(f"umaal {column[i]}, {carry7}, {column[i - 7]}, {ones}")
    asm.chain("add", column[14:], [carry6, carry7], first=True)
    subtract_p_once(asm)


def square(asm: Assembly) -> None:
    """Squares the accumulator into the 16 words at sp, a column at a time.

    A column starts with the high words of the one before. UMAAL merges two of its words and a
    product into one, and UMULL adds one, so the right mix leaves a single word. The flags carry
    its doubling, and a register carries the squares.
    """
    a = ACCUMULATOR
    free, carry = registers("r8 r9 r10 r11 r12"), "lr"
    zeros: list[str] = []
    words: list[str] = []

    def zero() -> str:
        if not zeros:
            zeros.append(free.pop())
            asm(f"mov {zeros[0]}, #0")
        return zeros[0]

    asm(f"umull r8, {carry}, {a[0]}, {a[0]}", "str r8, [sp]")
    for column in range(1, 15):
        pairs = [(a[i], a[column - i]) for i in range(max(0, column - 7), (column + 1) // 2)]
        if len(words) == len(pairs):
            words.append(zero())
            zeros.clear()
        highs = []
        for i, (left, right) in enumerate(pairs):
            if len(words) < len(pairs) - i:
                words.append(free.pop())
                highs.append(free.pop())
                asm(f"umull {words[-1]}, {highs[-1]}, {left}, {right}")
            else:
                highs.append(words.pop())
                asm(f"umaal {words[-1]}, {highs[-1]}, {left}, {right}")
        if column == 7:
            free.append(a[0])
        (word,), words = words, highs
        root = zero() if column % 2 else a[column // 2]
        asm.chain("add", [word], [word], first=column == 1)
        asm(f"umaal {word}, {carry}, {root}, {root}", f"str {word}, {Array('sp', column)}")
        free.append(word)
    asm(f"adc {carry}, {carry}, #0", f"str {carry}, {Array('sp', 15)}")


def multiply(asm: Assembly) -> None:
    """*r1 times *r2, into the 16 words at sp."""
    factor, window = registers("r4 r5 r6 r7"), registers("r8 r9 r10 r11")
    spare, product = registers("r0 r3 r12 lr"), Array("sp")
    for i in (0, 4):
        asm(f"ldm r1!, {listed(factor)}")
        asm.load(window, None)
        addend = product.at(i) if i else None
        asm.multiply_add(product.at(i), window, factor, Array("r2"), addend, 8, spare)


def combine(asm: Assembly, step: str) -> None:
    """The accumulator plus *r12, less *r12, or taken from *r12."""
    loaded = registers("r8 r9 r10 r11")
    for i, word in enumerate(ACCUMULATOR):
        if i % 4 == 0:
            asm(f"ldm r12!, {listed(loaded)}")
        mnemonic = (("adds", "adcs") if step == "add" else ("subs", "sbcs"))[i > 0]
        operands = (loaded[i % 4], word) if step == "take_from" else (word, loaded[i % 4])
        asm(f"{mnemonic} {word}, {', '.join(operands)}")
    if step == "add":
        subtract_p_once(asm)
    else:
        asm("sbc r12, r12, r12")
        add_p_if(asm, "r12")


def steps(asm: Assembly) -> None:
    for step in ("add", "sub", "take_from"):
        with asm.routine(f"p256_{step}"):
            combine(asm, step)
            asm("bx lr")
    with asm.routine("p256_halve"):
        asm("sbfx r12, r0, #0, #1")
        add_p_if(asm, "r12")
        asm(*(f"rrxs {word}, {word}" for word in reversed(ACCUMULATOR)), "bx lr")
    for step, product in (("mul", multiply), ("sqr", square)):
        with asm.routine(f"p256_{step}"):
            asm("push {lr}", "sub sp, #64")
            product(asm)
            reduce(asm)
            asm("add sp, #64", "pop {pc}")


def p256() -> str:
    asm = Assembly()
    steps(asm)
    for name, (operands, program) in PROGRAMS.items():
        with asm.function(f"ioe_p256_{name}", saved="r0-r2, r4-r11"):
            for step, *names in map(str.split, program.replace("\n", ";").split(";")):
                pointers = ["r1", "r2"] if step == "mul" else ["r12"]
                for pointer, (argument, index) in zip(
                    pointers, (operands[n] for n in names), strict=False
                ):
                    asm(f"ldr {pointer}, {Array('sp', argument)}")
                    if index:
                        asm(f"add {pointer}, {pointer}, #{32 * index}")
                transfer = {"load": "ldm", "store": "stm"}.get(step)
                asm(f"{transfer} r12, {listed(ACCUMULATOR)}" if transfer else f"bl p256_{step}")
    return str(asm)
