# SPDX-License-Identifier: Apache-2.0
"""Who a device is, as its authority states it."""

from dataclasses import dataclass
from typing import Any

from ioe._core import constant, ffi, unsigned
from ioe._errors import MalformedError


@dataclass(frozen=True)
class Identity:
    """Who a device is, as its authority states it. A key is bound to every field.

    Args:
        name: From 1 to 64 bytes, which are compared exactly.
        generation: Tells a device from its replacement of the same name, which has a higher one.
        rights: 32 bits whose meaning the application defines.
        expires: The Unix time at which the identity lapses, or 0 for never.
    """

    name: bytes
    generation: int = 0
    rights: int = 0
    expires: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.name, bytes):
            raise TypeError("a name is bytes: encode the text")
        if not 1 <= len(self.name) <= constant("NAME_MAX"):
            raise MalformedError("argument", f"a name has 1 to {constant('NAME_MAX')} bytes")
        for field in ("generation", "rights", "expires"):
            unsigned(getattr(self, field), field)


def new_identity(identity: Identity | None = None) -> Any:
    """A struct ioe_identity, to pass or to be filled."""
    fields = {} if identity is None else vars(identity) | {"name_len": len(identity.name)}
    return ffi.new("struct ioe_identity *", fields)


def identity_of(struct: Any) -> Identity:
    name = bytes(ffi.buffer(struct.name, struct.name_len))
    return Identity(name, struct.generation, struct.rights, struct.expires)
