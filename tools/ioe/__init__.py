# SPDX-License-Identifier: Apache-2.0
"""ioe-crypto's schemes, on the same C core as the firmware.

Keys and messages are `bytes` in the formats that devices use. Modules whose names start with an
underscore are not a stable interface.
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
