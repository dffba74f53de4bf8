# SPDX-License-Identifier: Apache-2.0
"""Products and squares by columns of 32-bit words, in a loop that costs 100 cycles a word pair.

The operands are at X and Z, and the result goes to Y, which ends just past it.
"""

from generate.avr.assembly import Assembly, registers

SUM = registers(4, 8)
# MUL overwrites the carry flag, so a carry into byte i of the sum waits in CARRIES[i].
CARRIES = dict(zip(range(4, 9), registers(12, 5), strict=True))
ZERO = "r17"
WORD = registers(18, 4)
SPARE = registers(22, 2)
BYTE, COUNT = "r24", "r25"


def add_two_products(asm: Assembly, at: int, low: tuple[str, str], high: tuple[str, str]) -> None:
    """Products two bytes apart do not overlap, so they share one chain of carries."""
    asm(f"mul {', '.join(high)}", f"movw {SPARE[0]}, r0", f"mul {', '.join(low)}")
    asm.each("add", [*SUM[at : at + 4], CARRIES[at + 4]], ["r0", "r1", *SPARE, ZERO])


def settle_carries(asm: Assembly, first: int) -> None:
    waiting = [CARRIES[i] for i in range(first, 8)]
    asm.each("add", [*SUM[first:], CARRIES[8]], [*waiting, ZERO])


def clear_carries(asm: Assembly) -> None:
    asm(f"clr {CARRIES[4]}", f"clr {CARRIES[5]}", f"movw {CARRIES[6]}, {CARRIES[4]}")


def column_routine(asm: Assembly) -> None:
    """Adds COUNT products as X rises and Z falls, writes a word, and keeps the rest of the sum."""
    asm.label("column")
    asm(*(f"ld {each}, X+" for each in WORD))
    for j in reversed(range(4)):
        asm(f"ld {BYTE}, -Z")
        for i in range(2):
            add_two_products(asm, i + j, (WORD[i], BYTE), (WORD[i + 2], BYTE))
    asm(f"dec {COUNT}", "breq 1f", "rjmp column")
    asm.label("1")
    settle_carries(asm, 4)
    asm(*(f"st Y+, {each}" for each in SUM[:4]))
    asm.copy(SUM[:4], SUM[4:])
    asm.label("clear_high")
    clear_carries(asm)
    asm.copy(SUM[4:], [CARRIES[4]] * 4)
    asm(f"mov {SUM[4]}, {CARRIES[8]}", f"clr {CARRIES[8]}", "ret")


def columns(asm: Assembly, words: int, below_diagonal: bool) -> tuple[int, int]:
    """Returns how far X and Z have moved."""
    asm(f"clr {ZERO}", f"clr {CARRIES[8]}")
    asm.copy(SUM[:4], [CARRIES[8]] * 4)
    asm("rcall clear_high")
    x = z = 0
    for k in range(2 * words - 1):
        rows = [i for i in range(words) if (i + 1 if below_diagonal else 0) <= k - i < words]
        if rows:
            asm.advance("X", 4 * rows[0] - x)
            asm.advance("Z", 4 * (k - rows[0] + 1) - z)
            asm(f"ldi {COUNT}, {len(rows)}", "rcall column")
            x, z = 4 * (rows[-1] + 1), 4 * (k - rows[-1])
    return x, z


def multiply(asm: Assembly, words: int) -> None:
    columns(asm, words, below_diagonal=False)
    asm(*(f"st Y+, {each}" for each in SUM[:4]))


def square(asm: Assembly, words: int) -> None:
    """Sums the products of different words, then doubles that and adds the diagonal."""
    asm("clr r0", *["st Y+, r0"] * 4)
    x, _ = columns(asm, words, below_diagonal=True)
    asm.store(SUM, "Y")
    asm.advance("X", -x)
    asm.advance("Y", -8 * (words - 1))
    asm(f"ldi {COUNT}, {words}", f"clr {BYTE}")

    asm.label("diagonal")
    a0, a1, a2, a3 = WORD
    asm(*(f"ld {each}, X+" for each in WORD))
    asm.load(SUM, "Y")
    add_two_products(asm, 1, (a0, a1), (a0, a3))
    add_two_products(asm, 2, (a0, a2), (a1, a3))
    add_two_products(asm, 3, (a1, a2), (a2, a3))
    settle_carries(asm, 5)
    asm.each("add", [*SUM, CARRIES[8]], [*SUM, CARRIES[8]])
    add_two_products(asm, 4, (a2, a2), (a3, a3))
    # A byte's square has room for what the last word carried out.
    asm(f"mul {a1}, {a1}", f"movw {SPARE[0]}, r0", f"mul {a0}, {a0}")
    asm.each("add", ["r0", "r1"], [BYTE, ZERO])
    asm.each("add", [*SUM, CARRIES[8]], ["r0", "r1", *SPARE, *[ZERO] * 5])
    asm(*(f"st Y+, {each}" for each in SUM))
    clear_carries(asm)
    asm(f"mov {BYTE}, {CARRIES[8]}", f"clr {CARRIES[8]}")
    asm(f"dec {COUNT}", "breq 1f", "rjmp diagonal")
    asm.label("1")
