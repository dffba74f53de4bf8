# SPDX-License-Identifier: Apache-2.0
import pytest

from host.calls.binding import Library


@pytest.fixture(scope="session")
def library():
    return Library("sanitize-engine")
