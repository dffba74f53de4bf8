# SPDX-License-Identifier: Apache-2.0
"""The proofs of parsers that `make test` leaves out."""

import pytest

from proofs.parsers import cbmc, table

LONG = [each for each in table.PROOFS if not each.is_quick]


@pytest.mark.parametrize("proof", LONG, ids=str)
def test_no_input_causes_a_fault(proof, tmp_path):
    cbmc.prove(proof, tmp_path)


@pytest.mark.parametrize("proof", LONG, ids=str)
def test_a_planted_fault_is_caught(proof, tmp_path):
    cbmc.catch(proof, tmp_path)
