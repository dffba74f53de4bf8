# SPDX-License-Identifier: Apache-2.0
"""A device, as an operator asks for it and as the authority records it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from ioe import Identity
from ioe._files.failures import BadInput

MISTAKES_SHOWN = 20
NOT_ENROLLED, NOT_REVOKED = "Nothing was enrolled.", "Nothing was revoked."


class Format(IntEnum):
    """What a device's latest renewal has shown of it."""

    # All that is known of its firmware is that it has format version 1.
    FIRST = 1
    DATED = 2
    # Its parcel has what makes it post-quantum.
    MOVING_OVER = 3
    # It has signed with pqid.
    POST_QUANTUM = 4


@dataclass(frozen=True)
class Order:
    id: str
    rights: int
    expires: int
    schemes: tuple[str, ...]
    # In the fleet file, if it came from one.
    line: int | None = None
    # By scheme. The authority makes the secret of any scheme that has none.
    requests: Mapping[str, bytes] = field(default_factory=dict)
    is_card: bool = False


@dataclass(frozen=True)
class Device:
    """A row of the table `devices`. Times are Unix times."""

    id: str
    generation: int
    rights: int
    expires: int
    # Separated by spaces.
    schemes: str
    enrolled: int
    # False from when its keys are recorded until they have reached it, or its file.
    delivered: bool = False
    revoked: int | None = None
    # As enrolled. A renewal moves `expires`, but a classical device's login credential keeps this.
    first_expires: int = 0
    # The number of the cls authority that issued its latest key.
    authority: int = 1
    format: int = Format.DATED
    # The number of the login authority that issued its credential.
    login: int = 1
    # The digest of its latest cls public key, and that key's rights if they have ever changed.
    key: bytes | None = None
    key_rights: int | None = None
    # It is renewed in a reader, and no gateway ever sees its name.
    is_card: bool = False

    @property
    def identity(self) -> Identity:
        return Identity(self.id.encode(), self.generation, self.rights, self.expires)

    @property
    def login_expires(self) -> int:
        return self.expires if self.format >= Format.MOVING_OVER else self.first_expires

    def status(self, now: int) -> str:
        if self.revoked is not None:
            return "revoked"
        if 0 < self.expires <= now:
            return "expired"
        return "active" if self.delivered else "unfinished"


def refusal_of(mistakes: Sequence[str], outcome: str) -> BadInput:
    more = len(mistakes) - MISTAKES_SHOWN
    lines = [*mistakes[:MISTAKES_SHOWN], *[f"and {more:,} more"] * (more > 0)]
    return BadInput("\n".join(lines), f"{outcome} Correct this and run it again.")
