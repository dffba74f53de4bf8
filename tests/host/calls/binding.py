# SPDX-License-Identifier: Apache-2.0
"""Calls the C library with exactly sized heap buffers, so that ASan sees any stray access.

Errors, structs and prototypes are generated from the headers.
"""

import ctypes
from functools import cache

from cffi import FFI

from binding import declare
from ioe._core import NULL, constant, ffi, lib
from ioe._sim.simulator import INCLUDES
from lab.checkout import BUILD, ROOT
from model.wire import Identity

libc = ctypes.CDLL(None)
libc.malloc.restype, libc.malloc.argtypes = ctypes.c_void_p, [ctypes.c_size_t]
libc.free.argtypes = [ctypes.c_void_p]

ERRORS = {
    -getattr(lib, name): name.removeprefix("value_IOE_ERR_")
    for name in dir(lib)
    if name.startswith("value_IOE_ERR_")
}
IDENTITY_SIZE = ffi.sizeof("struct ioe_identity")
UNWRITTEN = b"\xa5"


def name_of(result):
    return ERRORS[-result] if result else "OK"


class LibraryError(Exception):
    pass


class Memory:
    """Passed as one pointer."""

    def __init__(self, contents):
        contents = UNWRITTEN * contents if isinstance(contents, int) else contents
        self.size, self.address = len(contents), libc.malloc(len(contents))
        ctypes.memmove(self.address, contents, self.size)

    def __del__(self, free=libc.free):
        free(self.address)

    def read(self):
        return ctypes.string_at(self.address, self.size)

    @property
    def pointer(self):
        return ffi.cast("void *", self.address)

    def view(self, name):
        """As an array of struct ioe_<name>."""
        return ffi.cast(f"struct ioe_{name} *", self.address)

    def arguments(self):
        return [ctypes.c_void_p(self.address)]


class Input(Memory):
    """Passed as a pointer and a length, as plain bytes are."""

    def arguments(self):
        return [*super().arguments(), ctypes.c_size_t(self.size)]


class Output(Memory):
    """Passed as a pointer and a pointer to the length."""

    def __init__(self, size):
        super().__init__(size)
        self.length = ctypes.c_size_t(size)

    def arguments(self):
        return [*super().arguments(), ctypes.byref(self.length)]

    def written(self):
        assert self.length.value <= self.size
        return self.read()[: self.length.value]


def structs(name, *items):
    """An array of struct ioe_<name>. Each item has its members, in order or by name."""
    return Memory(bytes(ffi.buffer(ffi.new(f"struct ioe_{name}[]", items))))


def spans(*memories):
    return [value for memory in memories for value in (memory.pointer, memory.size)]


class Callback:
    """A struct ioe_<name> of a function and its context."""

    def __init__(self, name, function):
        (_, member), _ = ffi.typeof(f"struct ioe_{name}").fields
        self.function = ffi.callback(member.type, function, error=-1) if function else NULL
        self.pointer = ffi.new(f"struct ioe_{name} *", [self.function, NULL])

    def arguments(self):
        return [ctypes.c_void_p(int(ffi.cast("uintptr_t", self.pointer)))]


class Rng(Callback):
    """Gives the same bytes every time, as a stuck generator would; fails if they are None."""

    def __init__(self, random):
        def fill(_, out, length):
            if random is None:
                return -1
            ffi.memmove(out, random, min(length, len(random)))
            return 0

        super().__init__("rng", fill)


class Progress(Callback):
    """Counts its steps, and cancels from step `last` on."""

    def __init__(self, last=float("inf")):
        def step(_):
            self.steps += 1
            return self.steps >= last

        self.steps = 0
        super().__init__("progress", step)


def identity_memory(identity):
    """A name that is too long keeps only its length."""
    name = {"name": identity.name[: constant("NAME_MAX")], "name_len": len(identity.name)}
    return structs("identity", vars(identity) | name)


def identity_in(struct):
    name = bytes(struct.name)[: struct.name_len]
    return Identity(name, struct.generation, struct.rights, struct.expires)


def read_identity(memory):
    return identity_in(memory.view("identity"))


@cache
def backends():
    """Their structs have the same sizes in every build that the tests load."""
    lines = declare.our_lines(
        ["cc", *INCLUDES, "-DIOE_LIMB_BITS=64"], ROOT / "tests/host/backends.h"
    )
    declared = FFI()
    # cffi loads a struct only if it is a variable.
    declared.cdef(declare.declarations_in(lines).replace("extern const", "extern"))
    return declared


def size_of(struct):
    return backends().sizeof(f"struct ioe_{struct}")


def invoke(function, *values):
    """Calls a member of a backend's table. A Memory, a Callback or None stands for a pointer."""
    flat = []
    for value in values:
        is_number = isinstance(value, int)
        flat.append(value if is_number else ffi.cast("void *", value.pointer if value else 0))
        if isinstance(value, Input):
            flat.append(value.size)
    return function(*flat)


@cache
def argument_count(name):
    """None for a function that no public header declares."""
    return len(ffi.typeof(getattr(lib, name)).args) if hasattr(lib, name) else None


class Library:
    def __init__(self, preset):
        self.preset, self.path = preset, str(BUILD / preset / "tests/host/libprobe.so")
        self.c = ctypes.CDLL(self.path)

    @property
    def cipher(self):
        return ctypes.c_int.in_dll(self.c, "probe_session_cipher").value

    def symbol(self, name):
        return ctypes.c_char.in_dll(self.c, name)

    def table(self, name):
        """A backend's struct of sizes and functions."""
        return getattr(backends().dlopen(self.path), f"ioe_{name}")

    def new(self, name, count=1):
        return Memory(ffi.sizeof(f"struct {name}") * count)

    def raw(self, name, *values):
        """Bytes become a pointer and a length, None a null pointer, and an int a size_t."""
        values = [Input(value) if isinstance(value, bytes) else value for value in values]
        arguments = []
        for value in values:
            if isinstance(value, int):
                arguments.append(ctypes.c_size_t(value))
            elif isinstance(value, ctypes.c_char):
                arguments.append(ctypes.byref(value))
            else:
                arguments += value.arguments() if value is not None else [None]
        assert argument_count(name) in (None, len(arguments)), name
        return getattr(self.c, name)(*arguments)

    def result(self, name, *values):
        """For a call that may change its arguments and still fail."""
        return name_of(self.raw(name, *values))

    def call(self, name, *values):
        """Raises on an error, after checking that the call left every object as it was."""
        memories = [value for value in values if isinstance(value, Memory)]
        before = [memory.read() for memory in memories]
        result = self.raw(name, *values)
        if result == 0:
            return
        for memory, old in zip(memories, before, strict=True):
            new = memory.read()
            wiped = isinstance(memory, Output) and set(new) <= {0, *UNWRITTEN}
            assert new == old or wiped, f"{name} failed but changed its arguments"
        raise LibraryError(ERRORS[-result])


def outcome(function, *arguments, **options):
    """The name of the error that a call raises, or "OK"."""
    try:
        function(*arguments, **options)
    except LibraryError as error:
        return str(error)
    return "OK"
