# SPDX-License-Identifier: Apache-2.0
"""Keeps the broken and the weak suites out of any program that has not asked for them."""

import warnings

from ioe._core import Bytes, lib
from ioe._errors import MalformedError

INSECURE_SUITES = frozenset(
    (lib.IOE_CLS_P160, lib.IOE_CLS_P192, *range(lib.IOE_LPQS_P503, lib.IOE_LPQS_P1533 + 1))
)
WARNING = "insecure schemes are on, for research only: they protect nothing"

_is_allowed = False


def allow_insecure_research() -> None:
    """From now on, accepts lpqs, and cls on P-192 and secp160r1. It warns."""
    global _is_allowed
    _is_allowed = True
    warnings.warn(WARNING, stacklevel=2)


def allowed_suite(suite: int) -> int:
    if suite in INSECURE_SUITES and not _is_allowed:
        raise MalformedError(
            "insecure", "this suite is insecure; to study it, call ioe.allow_insecure_research()"
        )
    return suite


def allowed(key: Bytes) -> Bytes:
    """For a record of cls, a login scheme or a bulletin key, whose third byte is its suite."""
    if len(key) > 2:
        allowed_suite(key[2])
    return key
