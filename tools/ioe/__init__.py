# SPDX-License-Identifier: Apache-2.0
"""ioe-crypto's schemes, on the same C core as the firmware.

Keys and messages are `bytes` in the formats that devices use. Every suite is built in, but the weak
ones are refused until a program calls `allow_insecure_research()`.

Calls release the interpreter's lock, so threads can use every core. Loaded keys are wiped when they
are dropped, but Python's `bytes` cannot be. Modules whose names start with an underscore are not a
stable interface.
"""

from ioe import bls, bulletin, cls, gsc, idka, login, pqid, reading, renewal
from ioe._errors import Error, MalformedError, RefusedError
from ioe._identity import Identity
from ioe._policy import KeyRole, Policy
from ioe._research import allow_insecure_research
from ioe._session import Handshake, Session

__all__ = [
    "Error",
    "Handshake",
    "Identity",
    "KeyRole",
    "MalformedError",
    "Policy",
    "RefusedError",
    "Session",
    "allow_insecure_research",
    "bls",
    "bulletin",
    "cls",
    "gsc",
    "idka",
    "login",
    "pqid",
    "reading",
    "renewal",
]
