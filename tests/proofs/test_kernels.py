# SPDX-License-Identifier: Apache-2.0
"""The first case of most field kernels' proofs, and that the checker can be trusted."""

import random
import re

import pytest

from generate.__main__ import GENERATORS
from lab.emulators.avr import SUITES
from proofs.kernels import table
from proofs.kernels.call import prove
from proofs.kernels.contracts import KERNELS, NOT_PROVEN, is_quick, kernel_named
from proofs.kernels.forms import NotProvenError
from proofs.kernels.machine import assembled, generated, generated_for_avr
from proofs.kernels.samples import check_model, is_sampled, samples


@pytest.mark.parametrize("kernel", [each for each in KERNELS if is_quick(each)], ids=str)
def test_a_kernel_meets_its_contract(kernel):
    prove(kernel, kernel.cases[0])


@pytest.mark.parametrize(
    "kernel", [x for x in KERNELS if re.match("p256_|p160", x.file) and is_sampled(x)], ids=str
)
def test_the_model_agrees_with_an_emulator(kernel):
    check_model(kernel, kernel.cases[0], count=2)


def test_each_generated_function_is_proven_or_listed():
    files = [name for name in GENERATORS if name.endswith(".S")]
    files += [name for curve in SUITES for name in generated_for_avr(curve)]
    functions = {(x, name) for x in files for name in re.findall(r"\.globa?l (\w+)", generated(x))}
    others = {name for _, name in functions - {(each.file, each.name) for each in KERNELS}}
    patterns = [pattern for pattern, _ in NOT_PROVEN.values()]
    assert not [name for name in others if not re.fullmatch("|".join(patterns), name)]
    assert all(any(re.fullmatch(pattern, name) for name in others) for pattern in patterns)


def test_the_manual_lists_what_is_proven():
    assert table.MARKED.findall(table.PAGE.read_text()) == [table.tables()], "make kernel-table"


def planted(name, pattern, replacement, label=None):
    """The kernel, and its program with the first match after its label replaced."""
    kernel = kernel_named(name)
    head, label, rest = generated(kernel.file).partition(f"{label or kernel.name}:")
    rest, count = re.subn(pattern, replacement, rest, count=1)
    assert count == 1
    return kernel, assembled(kernel.core, head + label + rest)


def fails_on_a_sample(kernel, program, count, **how):
    return not all(
        x.meets_claims() for x in samples(kernel, kernel.cases[0], count, program, **how)
    )


def assert_refused(kernel, program, reason="the result may be"):
    with pytest.raises(NotProvenError, match=reason):
        prove(kernel, kernel.cases[0], program)


@pytest.mark.parametrize(
    "fault",
    [
        ("p256_cortex_m-ioe_p256_mul", "adcs r7, r7, lr", "adds r7, r7, lr", "p256_reduce"),
        ("p256_armv6m-ioe_p256_add", "adcs r6, r2", "adds r6, r2"),
        ("p256_rv32-ioe_p256_sub", r"add a1, (\w+), (\w+)", r"mv a1, \2"),
        ("p256_x86_64-ioe_adx_p256_mul", r"sbb (.*\.Lp \+ 16)", r"sub \1"),
        ("p192_avr-ioe_field_add", r"(Z\+7\s+)adc", r"\1add", "fold"),
    ],
    ids=lambda fault: fault[0],
)
def test_a_lost_carry_that_random_inputs_miss_is_refused(fault):
    kernel, program = planted(*fault)
    assert not fails_on_a_sample(kernel, program, 100, draw=random.Random.randrange)
    assert fails_on_a_sample(kernel, program, 5000)
    assert_refused(kernel, program)


WRONG_CONSTANTS = [
    ("fp381_loose_cortex_m-ioe_fp381_trim", "movw r12, #403", "movw r12, #393"),
    ("p384_cortex_m-ioe_p384_add", "#-2", "#-1"),
    ("fp381_armv6m-ioe_fp381_sub", "0xffffaaab", "0xffffaaad"),
    ("fp381_rv32-ioe_fp381_add", "0x00005555", "0x00005554"),
    ("p256_x86_64-ioe_adx_p256_sqr", "shl rax, 32", "shl rax, 31"),
    ("p160_avr-ioe_field_sub", r"ldi r18, 127", "ldi r18, 126", "add_p_if"),
]
MISSING_SUBTRACTIONS = [
    ("fp381_cortex_m-ioe_fp381_add", "lsr lr, r7, #31", "mov lr, #1"),
    ("fp381_armv6m-ioe_fp381_add", "sbcs r3, r3", "movs r3, #0\nsubs r3, #1"),
    ("fp381_rv32-ioe_fp381_add", r"srai (\w+), .*", r"li \1, -1"),
    ("p256_x86_64-ioe_adx_p256_mul", "sbb rax, 0", "mov rax, 0\nsub rax, 1"),
    ("p192_avr-ioe_field_add", "com r24", "ldi r24, 255"),
]


@pytest.mark.parametrize("fault", WRONG_CONSTANTS + MISSING_SUBTRACTIONS, ids=lambda x: x[0])
def test_a_wrong_constant_or_a_missing_subtraction_is_refused(fault):
    kernel, program = planted(*fault)
    assert fails_on_a_sample(kernel, program, 1000)
    assert_refused(kernel, program)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "reason"),
    [
        ("fp381_cortex_m-ioe_add384", "adds", "qadd", "unknown instruction"),
        ("fp381_rv32-ioe_add384", "sltu", "slt", "unknown instruction"),
        ("fp381_x86_64-ioe_adx_mul384", "mov rdx, q", "mov edx, d", "unknown instruction"),
        ("p160_avr-ioe_field_halve", "lsr", "asr", "unknown instruction"),
        ("fp381_cortex_m-ioe_add384", "adcs", "bcs 9f\n9: adcs", "depends on a value"),
        ("fp381_cortex_m-ioe_add384", r"\[r2, #8", "[r3, #8", "depends on a value"),
        ("fp381_cortex_m-ioe_add384", "pop", "str r3, [r0, #48]\npop", "it writes"),
        ("fp381_cortex_m-ioe_add384", "pop", "ldr r3, [r1, #48]\npop", "it reads"),
        ("fp381_cortex_m-ioe_add384", "pop", "mov r8, r3\npop", "a register of its caller"),
        ("fp381_cortex_m-ioe_add384", "ldr", "str r3, [r0, #8]\nldr", "may not be an input"),
        ("fp381_cortex_m-ioe_add384", r"str r4, \[r0, #44\]", "", "unwritten"),
        ("p256_cortex_m-ioe_p256_double", "bl p256_take_from", "bl p256_sub", "may be wrong"),
        ("p256_cortex_m-ioe_p256_double", "bl p256_sqr", "adds r0, #1\nbl p256_sqr", "are none"),
        ("p256_cortex_m-ioe_p256_square_repeatedly", "subs r8, #1", "subs r8, #2", "may be wrong"),
    ],
)
def test_what_else_is_refused(name, pattern, replacement, reason):
    assert_refused(*planted(name, pattern, replacement), reason)
