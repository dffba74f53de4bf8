# SPDX-License-Identifier: Apache-2.0
"""What can be checked of the protocols' models without Verifpal."""

import pytest

from proofs.protocols.cases import LIMITS, REAL, WEAKENED
from proofs.protocols.verifpal import MODELS, queries_of, text_of


@pytest.mark.parametrize("model", sorted(path.stem for path in MODELS.glob("*.vp")))
def test_each_query_is_asked_and_has_a_case_that_fails_it(model):
    assert any(case.model == model and not case.queries for case in REAL)
    failing = [case for case in LIMITS + WEAKENED if case.model == model]
    assert set() < set(queries_of(model)) <= {query for e in failing for query in e.attacked}
    assert any(case.last_phase > 0 for case in WEAKENED if case.model == model)


def test_each_edit_applies_and_no_two_cases_are_the_same():
    cases = REAL + LIMITS + WEAKENED
    assert len({(text_of(case), case.sessions) for case in cases}) == len(cases)
