# SPDX-License-Identifier: Apache-2.0
import pytest

from card.issuer import Issuer


@pytest.fixture(scope="session")
def issuer():
    return Issuer()
