# SPDX-License-Identifier: Apache-2.0
"""The quick proofs of parsers. `make prove` adds those of long_parsers.py."""

import pytest

from proofs.parsers import cbmc, table

QUICK = [each for each in table.PROOFS if each.is_quick]


@pytest.mark.parametrize("proof", QUICK, ids=str)
def test_no_input_causes_a_fault(proof, tmp_path):
    cbmc.prove(proof, tmp_path)


@pytest.mark.parametrize("proof", QUICK, ids=str)
def test_a_planted_fault_is_caught(proof, tmp_path):
    cbmc.catch(proof, tmp_path)


def test_every_planted_fault_still_applies():
    for proof in table.PROOFS:
        assert proof.fault.planted() != (cbmc.MODULE / f"{proof.fault.source}.c").read_text()


def test_every_harness_has_a_row():
    harnesses = {
        (file.stem, line.removeprefix("void prove_").partition("(")[0])
        for file in cbmc.HERE.glob("*.c")
        for line in file.read_text().splitlines()
        if line.startswith("void prove_")
    }
    assert harnesses == {(each.harness, each.name.partition("-")[0]) for each in table.PROOFS}


def test_the_manual_lists_the_proofs_and_their_bounds():
    assert table.PAGE.read_text(encoding="utf-8") == table.page(), (
        "run: PYTHONPATH=tests .deps/venv/bin/python -m proofs.parsers.table"
    )
