# SPDX-License-Identifier: Apache-2.0
"""Calls into the C library. cffi releases the interpreter's lock during each."""

from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ioe._errors import Error, MalformedError, RefusedError

try:
    ffi: Any = import_module("ioe._native.declarations").ffi
except ModuleNotFoundError as error:
    raise ImportError(
        "ioe's C core is not built. Run `pip install .`, or `make build-python` in a checkout."
    ) from error
lib: Any = ffi.dlopen(str(Path(__file__).with_name("_native") / "libioe.so"))
RNG = lib.ioe_host_rng()
NULL = ffi.NULL

Bytes = bytes | bytearray | memoryview

_REASONS = {
    getattr(lib, name): name.removeprefix("value_IOE_ERR_").lower()
    for name in dir(lib)
    if name.startswith("value_IOE_ERR_")
}
_MALFORMED = ("argument", "length", "type", "unsupported", "corrupt", "encoding")
_MALFORMED_POINT = ("off_curve", "subgroup", "infinity", "ordinary")
_NOT_AUTHENTIC = ("forged", "credential", "impostor", "receiver", "mismatch", "not_found")
_NOT_WELCOME = ("revoked", "expired", "no_time", "repeated", "stale", "no_proof")
_CLASSES: dict[str, type[Error]] = {
    **dict.fromkeys(_MALFORMED + _MALFORMED_POINT, MalformedError),
    **dict.fromkeys(_NOT_AUTHENTIC + _NOT_WELCOME, RefusedError),
}


@cache
def constant(name: str) -> int:
    """The value of the macro IOE_<name>."""
    return int(getattr(lib, f"value_IOE_{name}"))


def error_of(result: int) -> Error:
    reason = _REASONS[result]
    return _CLASSES.get(reason, Error)(reason, ffi.string(lib.ioe_strerror(result)).decode())


class Output:
    """A buffer for a call to fill: to its size, or with a length of its own unless `exact`."""

    def __init__(self, size: int | str, exact: bool = False) -> None:
        size = constant(size) if isinstance(size, str) else size
        self.data = ffi.new("uint8_t[]", size)
        self.length = ffi.new("size_t *", size)
        self.arguments = [self.data] if exact else [self.data, self.length]

    def take(self, length: int | None = None) -> bytes:
        taken = bytes(ffi.buffer(self.data, self.length[0] if length is None else length))
        lib.ioe_wipe(self.data, len(self.data))
        return taken


def call(name: str, *arguments: Any) -> None:
    """Calls ioe_<name>. Bytes and Outputs each stand for a pointer and a length."""
    flat: list[Any] = []
    # Python crashes if it collects a traceback in which a memoryview is still lent.
    with ExitStack() as lent:
        for argument in arguments:
            if isinstance(argument, Output):
                flat += argument.arguments
            elif isinstance(argument, int | ffi.CData):
                flat.append(argument)
            else:
                pointer = lent.enter_context(ffi.from_buffer("uint8_t[]", argument))
                flat += [pointer, len(pointer)]
        result = getattr(lib, f"ioe_{name}")(*flat)
    if result:
        raise error_of(result)


def new(struct: str) -> Any:
    """A zeroed struct ioe_<struct>, which is wiped when it is dropped."""
    size = ffi.sizeof(f"struct ioe_{struct}")
    # The closure keeps the library loaded, even while the interpreter shuts down.
    loaded = lib
    return ffi.gc(ffi.new(f"struct ioe_{struct} *"), lambda memory: loaded.ioe_wipe(memory, size))


def unsigned(value: int, what: str, bits: int = 32) -> int:
    if not 0 <= value < 1 << bits:
        raise MalformedError("argument", f"{what} must be from 0 to {(1 << bits) - 1}")
    return value


def batch_of(struct: str, count: int) -> Any:
    if count > constant("BATCH_MAX"):
        raise MalformedError("length", f"a batch has at most {constant('BATCH_MAX')} items")
    return ffi.new(f"struct ioe_{struct}[]", count)


def pointer_to(data: Bytes) -> Any:
    """It keeps the bytes alive. Any that could change are copied."""
    return ffi.from_buffer(
        "uint8_t[]", data if isinstance(data, bytes) else bytes(memoryview(data))
    )


def lend(item: Any, **fields: Bytes) -> list[Any]:
    """Points an item's members at the bytes. Keep the result for as long as the item."""
    pointers = {name: pointer_to(data) for name, data in fields.items()}
    for name, pointer in pointers.items():
        setattr(item, name, pointer)
        setattr(item, f"{name}_len", len(pointer))
    return list(pointers.values())
