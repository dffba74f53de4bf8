# SPDX-License-Identifier: Apache-2.0
"""The field of arch/avr/kernels.h, for a prime p = 2^n - delta, where delta is a few powers of two.

Sums and products first become n bits and a small carry c. Adding (c + 1) delta then overflows
exactly if the result is below p; if it does not, p is added back.
"""

from collections import Counter
from collections.abc import Callable

from generate.avr import product
from generate.avr.assembly import Assembly, Registers, registers

SAVED = registers(2, 16)
TOTAL, TERM, CARRY = registers(18, 5), registers(4, 4), "r24"
# Where a word lies: in registers, or at a pointer and an offset.
Word = list[str] | tuple[str, int]

# Each byte of m delta is one of these functions of m, which is in CARRY.
BYTES_OF_MULTIPLE: list[tuple[Callable[[int], int], list[str]]] = [
    (lambda m: m, []),
    (lambda m: 0xFF, ["ldi {0}, 0xff"]),
    (lambda m: -m, ["neg {0}"]),
    (lambda m: ~m, ["com {0}"]),
    (lambda m: m - 1, ["dec {0}"]),
    (lambda m: m >> 1, ["lsr {0}"]),
    (lambda m: m << 7, ["ror {0}", "clr {0}", "ror {0}"]),
]
CARRY_MAX = 15


def add_in_place(asm: Assembly, addend: Registers) -> None:
    for i, register in enumerate(addend):
        asm(f"ldd r0, Z+{i}", f"{'adc' if i else 'add'} r0, {register}", f"std Z+{i}, r0")


def fold_routine(asm: Assembly, p: int, size: int) -> None:
    """Reduces the number at Z, whose top is in CARRY. It runs on into add_p_if."""
    delta, multipliers = 256**size - p, range(1, CARRY_MAX + 2)
    asm.label("fold")
    asm(f"inc {CARRY}")
    holders = {(0,) * len(multipliers): "r1"}
    spare = iter(registers(18, 6))
    wanted = [tuple(m * delta >> 8 * i & 0xFF for m in multipliers) for i in range(size)]
    for function, steps in BYTES_OF_MULTIPLE:
        values = tuple(function(m) & 0xFF for m in multipliers)
        if values in wanted:
            holder = holders[values] = next(spare)
            asm(f"mov {holder}, {CARRY}", *(step.format(holder) for step in steps))
    add_in_place(asm, [holders[values] for values in wanted])
    asm(f"sbc {CARRY}, {CARRY}", f"com {CARRY}")


def add_p_routine(asm: Assembly, p: int, size: int) -> None:
    """Adds p to the number at Z under the mask in CARRY, and leaves the carry flag."""
    asm.label("add_p_if")
    holders, digits = {0: "r1", 0xFF: CARRY}, p.to_bytes(size, "little")
    for digit, holder in zip(sorted(set(digits) - {0, 0xFF}), registers(18, 6), strict=False):
        holders[digit] = holder
        asm(f"ldi {holder}, {digit}", f"and {holder}, {CARRY}")
    add_in_place(asm, [holders[digit] for digit in digits])
    asm("ret")


def terms_by_words(delta: int, words: int) -> list[list[tuple[int, Word]]]:
    """Solinas's reduction, for a delta whose powers are whole words."""
    halfway = sum(1 << 32 * i + 31 for i in range(words))
    digits = [((delta + halfway) >> 32 * i) % 2**32 - 2**31 for i in range(words)]
    columns = [Counter({i: 1}) for i in range(2 * words)]
    for high in reversed(range(words, 2 * words)):
        for i, digit in enumerate(digits):
            columns[high - words + i].update({j: digit * n for j, n in columns[high].items()})
    return [[(n, ("Y", 4 * j)) for j, n in each.items() if n] for each in columns[:words]]


def terms_of_p160(asm: Assembly) -> list[list[tuple[int, Word]]]:
    """delta is 2^31 + 1. The high half times 2^31 goes to Z; what overflows is folded again."""
    top, shifted_top, low_bit = registers(8, 4), registers(12, 4), "r16"
    asm.load(top, "Y", 36)
    asm(f"lsr {top[3]}", *(f"ror {each}" for each in top[2::-1]))
    for i in reversed(range(16)):
        asm(f"ldd r0, Y+{20 + i}", "ror r0", f"std Z+{4 + i}, r0")
    asm(f"clr {low_bit}", f"ror {low_bit}")
    asm.copy(shifted_top, top)
    asm(f"lsr {shifted_top[3]}", *(f"ror {each}" for each in shifted_top[2::-1]))
    asm("clr r17", "ror r17")
    extra: list[list[Word]] = [
        [top, ["r1"] * 3 + [low_bit], ["r1"] * 3 + ["r17"]],
        [("Z", 4), shifted_top],
        [("Z", 8)],
        [("Z", 12)],
        [("Z", 16)],
    ]
    return [[(1, word) for word in [("Y", 4 * i), ("Y", 20 + 4 * i), *extra[i]]] for i in range(5)]


def reduce(asm: Assembly, p: int, size: int) -> None:
    """From the product at Y to a number at Z and CARRY."""
    delta, words = 256**size - p, size // 4
    columns = terms_of_p160(asm) if delta == 2**31 + 1 else terms_by_words(delta, words)
    # A multiple of p, spread so that no column goes negative.
    debts = [sum(-n for n, _ in column if n < 0) << 32 for column in columns]
    rest = -sum(debt << 32 * i for i, debt in enumerate(debts)) % p
    assert sum(abs(n) for n, _ in columns[-1]) + 2 <= CARRY_MAX

    for i, ((_, first), *others) in enumerate(columns):
        assert isinstance(first, tuple)
        asm.load(TOTAL[:4], *first)
        asm(f"clr {TOTAL[4]}")
        if i > 0:
            asm.each("add", TOTAL, [CARRY, *["r1"] * 4])
        if bias := debts[i] + (rest >> 32 * i) % 2**32:
            for j, byte in enumerate((-bias % 2**40).to_bytes(5, "little")):
                asm(f"{'sbci' if j else 'subi'} {TOTAL[j]}, {byte}")
        for n, word in others:
            if isinstance(word, tuple):
                asm.load(TERM, *word)
            term = TERM if isinstance(word, tuple) else word
            for _ in range(abs(n)):
                asm.each("add" if n > 0 else "sub", TOTAL, [*term, "r1"])
        asm.store(TOTAL[:4], "Z", 4 * i)
        asm(f"mov {CARRY}, {TOTAL[4]}")


def products(asm: Assembly, p: int, size: int) -> None:
    """One body for both: the T flag is set for a square."""
    asm.entry("ioe_field_square")
    asm("movw r20, r22", "set", "rjmp 1f")
    asm.entry("ioe_field_mul")
    asm("clt")
    asm.label("1")
    with asm.saving([*SAVED, "r28", "r29"]):
        asm("movw r2, r24", "movw r26, r22", "movw r30, r20")
        asm.move_stack(-2 * size)
        asm("adiw r28, 1", "brtc 1f", "rjmp square")
        asm.label("1")
        product.multiply(asm, size // 4)
        asm("rjmp reduce")
        asm.label("square")
        product.square(asm, size // 4)
        asm.label("reduce")
        asm.advance("Y", -2 * size)
        asm("clr r1", "movw r30, r2")
        reduce(asm, p, size)
        asm.move_stack(2 * size)
    asm("rjmp fold")


def add_or_subtract(asm: Assembly, operation: str, later: str, size: int) -> None:
    """Leaves the carry flag."""
    asm.entry(f"ioe_field_{operation}")
    asm("movw r30, r24", "movw r26, r22", "movw r22, r28", "movw r28, r20")
    for i in range(size):
        asm("ld r0, X+", "ld r18, Y+", f"{later if i else operation} r0, r18", f"std Z+{i}, r0")
    asm("movw r28, r22")


def source(p: int) -> str:
    size = p.bit_length() // 8
    asm = Assembly("ioe_field")
    product.column_routine(asm)
    products(asm, p, size)

    add_or_subtract(asm, "sub", "sbc", size)
    asm(f"sbc {CARRY}, {CARRY}", "rjmp add_p_if")
    add_or_subtract(asm, "add", "adc", size)
    asm(f"clr {CARRY}", f"rol {CARRY}")
    fold_routine(asm, p, size)
    add_p_routine(asm, p, size)

    asm.entry("ioe_field_halve")
    asm("movw r30, r24", "ld r0, Z", "lsr r0", f"sbc {CARRY}, {CARRY}", "rcall add_p_if")
    for i in reversed(range(size)):
        asm(f"ldd r0, Z+{i}", "ror r0", f"std Z+{i}, r0")
    asm("ret")
    return str(asm)
