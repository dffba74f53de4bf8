# SPDX-License-Identifier: Apache-2.0
import pytest

from lab.avr import SUITES


@pytest.fixture(params=SUITES)
def suite(request):
    return request.param
