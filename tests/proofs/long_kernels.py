# SPDX-License-Identifier: Apache-2.0
"""The field kernels' other cases, and more checks of the checker."""

import random
import re
from dataclasses import replace

import pytest

from proofs.kernels.call import paths, prove
from proofs.kernels.contracts import KERNELS, is_quick
from proofs.kernels.forms import NotProvenError
from proofs.kernels.samples import check_model, is_sampled, samples

SAMPLED = [*filter(is_sampled, KERNELS)]
# Each puts for an instruction one that loses its carry.
LOSSES = {
    r"adc(s?)(?:\.w)? (.*)": r"add\1 \2",
    r"sb[bc](s?)(?:\.w)? (.*)": r"sub\1 \2",
    r"ad[co]x (.*)": r"add \1",
    r"sltu (\w+),.*": r"li \1,0",
    r"umaal (.*)": r"umull \1",
}
MUTANTS = 3


@pytest.mark.parametrize(
    "kernel", [each for each in KERNELS if each.cases[is_quick(each) :]], ids=str
)
def test_a_kernel_meets_its_contract_in_the_other_cases(kernel):
    for case in kernel.cases[is_quick(kernel) :]:
        prove(kernel, case)


@pytest.mark.parametrize("kernel", SAMPLED, ids=str)
def test_the_model_agrees_with_an_emulator(kernel):
    for case in {kernel.cases[0], kernel.cases[-1]}:
        check_model(kernel, case, count=20)


def mutants(kernel):
    machine = next(paths(kernel, kernel.cases[0])).machine
    for address in sorted(machine.reached):
        mnemonic, operands, following = machine.program.instructions[address]
        for pattern, replacement in LOSSES.items():
            if match := re.fullmatch(pattern, f"{mnemonic} {operands}"):
                changed = {address: (*match.expand(replacement).split(" ", 1), following)}
                yield replace(machine.program, instructions=machine.program.instructions | changed)


@pytest.mark.parametrize("kernel", [x for x in SAMPLED if "copy" not in x.name], ids=str)
def test_a_kernel_that_loses_a_carry_is_refused_or_right(kernel):
    """Some carries are always zero, so the loss of one need not be a fault."""
    case = kernel.cases[0]
    for program in random.Random(str(kernel)).choices([*mutants(kernel)], k=MUTANTS):
        try:
            prove(kernel, case, program)
        except NotProvenError:
            continue
        assert all(each.meets_claims() for each in samples(kernel, case, 50, program))
