# SPDX-License-Identifier: Apache-2.0
"""backends/symmetric/keccak_rounds.c for a Cortex-M with Thumb-2.

The loop is one round, from one buffer to another, since two would not fit a 2 KB cache. Hardly a
word is ever rotated: it keeps the turn that it owes, which the next instruction's shifter pays.
"""

from itertools import product
from typing import NamedTuple

from generate.dataflow import Block
from generate.thumb import Array, Assembly, listed

SOURCE, TARGET = Array("r0"), Array("r1")
POOL = [*(f"r{number}" for number in range(2, 13)), "lr"]
# The frame: the other buffer, theta's effect on each column, and the next round's constant.
WORDS = 50
EFFECT, CONSTANT = Array("sp", WORDS), Array("sp", WORDS + 10)


class Word(NamedTuple):
    """A lane's even bits (half 0) or odd ones (half 1), once it is rotated left by `turn`."""

    value: str
    turn: int


def index(x: int, y: int, half: int) -> int:
    return 2 * (5 * y + x) + half


def rho() -> dict[tuple[int, int], int]:
    """FIPS 202, algorithm 2."""
    bits, x, y = {(0, 0): 0}, 1, 0
    for t in range(24):
        bits[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return bits


def constants() -> list[int]:
    """FIPS 202, algorithms 5 and 6, as two halves for each round."""
    halves, register = [0] * 48, 1
    for number, j in product(range(24), range(7)):
        position = 2**j - 1
        halves[2 * number + position % 2] |= (register & 1) << position // 2
        register = register << 1 ^ 0x171 * (register >> 7)
    return halves


def combine(do: Block, operation: str, a: Word, b: Word) -> Word:
    shift = (a.turn - b.turn) % 32
    return Word(do(operation, a.value, b.value, *[f"ror #{shift}"] * (shift != 0)), a.turn)


def load(do: Block, turns: list[int], at: int) -> Word:
    return Word(do("ldr", str(SOURCE.at(at))), turns[at])


def find_effect(do: Block, turns: list[int]) -> dict[tuple[int, int], Word]:
    """By column and half. Each needs two parities, and in this order neighbours share one."""

    def parity(x: int, half: int) -> Word:
        # It takes the turn of the lane that came from column 0, whose effect is made to owe none.
        # So the turns settle, and every round is the same code.
        total, *others = (load(do, turns, index(x, (3 * x + y) % 5, half)) for y in range(5))
        for word in others:
            total = combine(do, "eor", total, word)
        return total

    effect = {}
    first = left = parity(4, 0)
    for step in range(10):
        x, half = 2 * step % 5, step % 2
        right = first if step == 9 else parity((x + 1) % 5, 1 - half)
        word = combine(do, "eor", left, Word(right.value, right.turn + 1 - half))
        if x == 0 and word.turn % 32:
            word = Word(do("ror", word.value, f"#{-word.turn % 32}"), 0)
        do("str", word.value, str(EFFECT.at(2 * x + half)))
        effect[x, half], left = word, right
    return effect


def sources(y: int, half: int) -> list[tuple[int, int, int]]:
    """For each word of half a row: the column and half that pi and rho take, and their turn."""
    lanes = [((x + 3 * y) % 5, x) for x in range(5)]
    return [(x, (half + rho()[x, y]) % 2, (rho()[x, y] + 1 - half) // 2) for x, y in lanes]


def one_round(do: Block, turns: list[int]) -> list[int]:
    """All but iota. Takes the turns that the source owes, and gives those of the target."""
    effect, after = find_effect(do, turns), [0] * WORDS
    rows = {row: {each[:2] for each in sources(*row)} for row in product(range(5), range(2))}
    held = {key: effect[key] for key in rows[0, 0]}
    while rows:
        # Five of the effect's ten words stay in registers, so the next row is the most alike.
        y, half = max(rows, key=lambda row: len(rows[row] & held.keys()))
        held = {
            (x, of): held.get((x, of))
            or Word(do("ldr", str(EFFECT.at(2 * x + of))), effect[x, of].turn)
            for x, of in sorted(rows.pop((y, half)))
        }
        taken = sources(y, half)
        words = [load(do, turns, index(x, i, of)) for i, (x, of, _) in enumerate(taken)]
        for i, (x, of, turn) in enumerate(taken):
            word = combine(do, "eor", held[x, of], words[i])
            words[i] = Word(word.value, word.turn + turn)
        for x, word in enumerate(words):
            mixed = combine(do, "bic", words[(x + 2) % 5], words[(x + 1) % 5])
            do("str", combine(do, "eor", word, mixed).value, str(TARGET.at(index(x, y, half))))
            after[index(x, y, half)] = word.turn % 32
    return after


def rotate_state(asm: Assembly, right: list[int]) -> None:
    words = POOL[:10]
    asm("mov r12, r0")
    for start in range(0, WORDS, len(words)):
        asm(f"ldm r12, {listed(words)}")
        pairs = zip(words, right[start:], strict=False)
        asm(*(f"ror {word}, {word}, #{bits}" for word, bits in pairs if bits))
        asm(f"stm r12!, {listed(words)}")


def keccak() -> str:
    turns = [0] * WORDS
    while turns != (turns := one_round(do := Block([]), turns)):
        pass
    asm = Assembly()
    with asm.function("ioe_keccak_rounds", frame_words=CONSTANT.offset + 1):
        rotate_state(asm, turns)
        asm("mov r1, sp", "adr r2, 2f", ".p2align 2", "1:", f"str r2, {CONSTANT}")
        do.emit(asm, POOL, [], [])
        asm(f"ldr r2, {CONSTANT}", f"ldr r3, {TARGET}", f"ldr r4, {TARGET.at(1)}")
        asm("ldm r2!, {r5, r6}", "eors r3, r5", "eors r4, r6")
        asm(f"str r3, {TARGET}", f"str r4, {TARGET.at(1)}")
        asm("mov r3, r0", "mov r0, r1", "mov r1, r3", "adr r3, 3f", "cmp r2, r3", "bne 1b")
        rotate_state(asm, [-turn % 32 for turn in turns])
        asm(*(f"movs {word}, #0" for word in POOL[:10]))
        asm(*[f"stm r1!, {listed(POOL[:10])}"] * (CONSTANT.offset // 10))
    asm(".p2align 2", "2:", *(f".word {word:#x}" for word in constants()), "3:")
    return str(asm)
