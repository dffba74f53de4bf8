# SPDX-License-Identifier: Apache-2.0
import pytest

from host.calls.api import Cls, Gsc
from host.calls.binding import Library
from host.calls.transport_api import Transport
from ioe._core import lib
from support import nodes


@pytest.fixture(scope="session", params=["sanitize", "sanitize-32", "sanitize-mbedtls"])
def library(request):
    """Each build: 64-bit limbs, 32-bit limbs, and the Mbed TLS and PSA backends.

    ASan cannot see into assembly, so only the first may use the ADX kernels.
    """
    loaded = Library(request.param)
    if request.param != "sanitize" and hasattr(loaded.c, "ioe_has_adx"):
        loaded.symbol("ioe_has_adx").value = 0
    return loaded


@pytest.fixture(scope="session")
def default_library():
    """For long sweeps over code that every build shares."""
    return Library("sanitize")


@pytest.fixture
def cls(library):
    return Cls(library)


@pytest.fixture
def gsc(library):
    return Gsc(library)


@pytest.fixture
def transport(library):
    return Transport(library)


@pytest.fixture
def sanitized_calls(monkeypatch):
    """The package's calls go to the build that has ASan, and that `make mutants` changes."""

    class Either:
        def __getattr__(self, name):
            return getattr(nodes.sanitized() if name.startswith("ioe_") else lib, name)

    monkeypatch.setattr("ioe._core.lib", Either())
