# SPDX-License-Identifier: Apache-2.0
"""Hedged random bytes, from a source that gives the same ones at every call."""

import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from host.calls.binding import Input, Memory, Rng, outcome
from host.calls.channel_api import shake_hands
from host.calls.parties import Parties
from host.calls.scenarios import RANDOM
from lab.checkout import BUILD, run_program


class Hedge:
    def __init__(self, library, boots=1, secrets=(b"key",), random=RANDOM):
        self.call, self.source, self.state = library.call, Rng(random), library.new("ioe_hedge")
        self.call("ioe_hedge_init", self.state, self.source, boots)
        for secret in secrets:
            self.call("ioe_hedge_add_secret", self.state, secret)

    def fill(self, length=32):
        out = Input(length)
        self.call("ioe_hedge_fill", self.state, out)
        return out.read()


def test_the_bytes_are_hkdf_of_the_secrets_the_counts_and_the_source(library):
    key = bytes(32)
    for secret in (b"first", b"second"):
        key = HKDF(SHA256(), 32, key, b"ioe/1/hedge/mix").derive(secret)
    blocks = [
        HKDF(SHA256(), 32, key, b"ioe/1/hedge/draw" + (7).to_bytes(4) + call.to_bytes(8)).derive(
            RANDOM
        )
        for call in range(3)
    ]
    hedge = Hedge(library, 7, (b"first", b"second"))
    assert [hedge.fill(40), hedge.fill(5)] == [blocks[0] + blocks[1][:8], blocks[2][:5]]


@pytest.mark.parametrize("scheme", ["sigma1", "idka"])
def test_a_handshake_is_not_replayed_to_a_listener_that_restarted(default_library, scheme):
    parties = Parties(default_library, scheme)

    def listener(boots):
        return parties.listen(random=Hedge(default_library, boots).fill())

    first, _, last = shake_hands(parties.connect(), listener(1))
    for boots, verdict in ((1, "OK"), (2, "FORGED")):
        again = listener(boots)
        assert (again.receive(first), again.receive(last)) == ("OK", verdict)


@pytest.mark.parametrize("random", [None, b"", b"\xff" * 32], ids=["fails", "silent", "stuck"])
def test_a_dead_source_is_not_hidden(library, random):
    assert outcome(Hedge(library, random=random).fill) == "RANDOM"


def test_missing_arguments_are_refused(default_library):
    hedge, empty = Hedge(default_library), Memory(bytes(64))
    for name, *arguments in (
        ("init", None, hedge.source, 1),
        ("init", hedge.state, None, 1),
        ("init", hedge.state, empty, 1),
        ("add_secret", None, b"key"),
        ("add_secret", hedge.state, None, 1),
        ("fill", None, Input(1)),
        ("fill", hedge.state, None, 1),
    ):
        assert default_library.result(f"ioe_hedge_{name}", *arguments) == "ARGUMENT"


def test_the_manuals_example_gives_new_bytes_at_each_start():
    assert run_program(BUILD / "host/tests/host/api_example") == ""
