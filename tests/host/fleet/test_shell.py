# SPDX-License-Identifier: Apache-2.0
"""The `ioe` commands of a device's shell."""

from itertools import count

import pytest

from host.fleet.site import NOW
from ioe import Identity, cls
from ioe._core import ffi, lib
from support.nodes import AUTHORITY, ISSUER, KEY, MEMBER, MESSAGE_MAX, Chip, outcome

HANDLES, SPARE = 20, 14


class Shell:
    def __init__(self, records=(), size=MESSAGE_MAX):
        self.chip = Chip(records, data_size=size, record_max=size * (size > MESSAGE_MAX))
        self.printed, ticks = [], count(0, 1230)
        self.kept = [
            ffi.new("uint8_t[]", size),
            self.chip.callback("ioe_shell", "print", self._keep),
            self.chip.callback("ioe_shell", "microseconds", lambda _: next(ticks)),
        ]
        members = dict(zip(("buffer", "print", "microseconds"), self.kept, strict=True))
        members |= {"buffer_size": size, "handles": HANDLES, "line_max": 999}
        self.state = ffi.new("struct ioe_shell *", members | {"service": self.chip.service})

    def _keep(self, _, text):
        self.printed.append(ffi.string(text).decode())

    def __call__(self, *words, call="shell_run"):
        """Its lines. Bytes are typed in hex."""
        texts = (each.hex() if isinstance(each, bytes) else str(each) for each in words)
        self.typed, self.printed = [ffi.new("char[]", each.encode()) for each in texts], []
        self.chip.run(call, self.state, len(words), ffi.new("char *[]", self.typed))
        return "".join(self.printed).splitlines()


@pytest.fixture
def shell(authority):
    return Shell(authority.keys_of(b"pump"))


def test_a_device_is_enrolled_signs_and_is_locked(authority):
    shell, name = Shell(), "a\\ \x1b~"
    shell("import", AUTHORITY, authority.authority.hex().upper())
    assert not any(ffi.buffer(shell.typed[2])[:])
    (request,) = shell("begin", KEY, AUTHORITY, name)
    assert shell("keys") == ["1 cls-pending", "2 cls-authority"]
    identity = Identity(name.encode(), 7, 4294967295)
    shell("finish", KEY, cls.issue(authority.master_key, bytes.fromhex(request), identity))

    signed = *shell("sign", KEY, "hello"), *shell("public", KEY)
    assert shell("verify", AUTHORITY, "hello", *signed) == [
        r"a\x5c\x20\x1b~ generation 7 rights 4294967295 expires 0"
    ]
    assert outcome(shell, "verify", AUTHORITY, "hallo", *signed) == "forged"
    assert shell("bench", KEY, AUTHORITY) == ["sign 123 us", "public_key 123 us", "verify 123 us"]
    shell("destroy", AUTHORITY)
    shell("lock")
    assert outcome(shell, "destroy", KEY) == "locked"


def test_the_time_the_bulletin_and_the_firmware_are_told(shell, authority):
    shell("bulletin", ISSUER, authority.bulletin(3))
    shell("time", NOW + 5)
    assert shell("status") == [f"time {NOW + 5} bulletin 3 epoch 0.0 gateway 0"]
    schemes, *limits = shell("info")
    assert schemes.startswith("schemes cls gsc idka bls ")
    assert limits == ["handles 20", "line 999"]
    assert bytes.fromhex(*shell("renew"))[0] == lib.IOE_TYPE_DATED_RENEWAL_REQUEST


@pytest.mark.parametrize(
    ("kind", "listed"), [("receiver", "gsc-receiver"), ("bls", "bls-key"), ("bls-pop", "bls-key")]
)
def test_a_key_is_made_on_the_device(shell, kind, listed):
    shell("generate", SPARE, kind)
    assert shell("keys")[-1] == f"{SPARE} {listed}"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (("sign", HANDLES, "x"), "not_found"),
        *((("sign", each, "x"), "argument") for each in (HANDLES + 1, 257, "two", "", "1 ", "-1")),
        (("sign", MEMBER, "x"), "type"),
        (("import", SPARE, "123"), "encoding"),
        *((("import", SPARE, f"0{each}"), "encoding") for each in "/:@G`g\x10"),
        (("generate", SPARE, "rsa"), "argument"),
        (("begin", SPARE, AUTHORITY, "n" * 65), "argument"),
        (("begin", SPARE, AUTHORITY, "n", "z0"), "encoding"),
        (("renew", "00"), "not_found"),
        *((("time", each), "argument") for each in (2**32, 2**64 + 1, "1:", "1/")),
        *((each, "argument") for each in ((), ("sing", 1, "x"), ("sign", 1), ("keys", 1))),
    ],
)
def test_bad_commands_are_refused(shell, words, verdict):
    assert outcome(shell, *words) == verdict
    assert not shell.printed


def test_a_factory_gets_only_enrolments_commands_and_none_after_the_lock(shell):
    def verdict(*words):
        return outcome(lambda: shell(*words, call="shell_run_at_factory"))

    assert {
        verdict(*each) for each in (["info"], ["keys"], ["public", KEY], ["destroy", MEMBER])
    } == {"ok"}
    others = (["sign", KEY, "x"], ["time", NOW], ["renew"], ["status"], ["bench", KEY])
    assert {verdict(*each) for each in others} == {"argument"}
    assert [verdict(each) for each in ("lock", "info", "keys")] == ["ok", "locked", "locked"]
