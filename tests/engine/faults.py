# SPDX-License-Identifier: Apache-2.0
"""Public calls on an engine that fails at a chosen transfer."""

import ctypes
from dataclasses import replace

from host.calls.api import Bls, Cls, Gsc
from host.calls.binding import LibraryError
from host.calls.channel_api import Idka
from host.calls.scenarios import AD, GATEWAY, RANDOM, READING, SENSOR, run_cls, run_gsc
from model import bls, cls, gsc, idka

# As in port.c.
NONE, RESET, LOW, HIGH, STUCK, ONE_TURN = range(6)

C, G = run_cls(cls), run_gsc(gsc)
BLS_KEY, IDKA_KEY = bls.keygen(RANDOM), idka.setup(RANDOM)
IDKA_KEYS = idka.extract(IDKA_KEY, idka.NODE, SENSOR), idka.extract(IDKA_KEY, idka.SERVER, GATEWAY)


def exchange(library):
    """The three messages, and then the first that is sealed."""
    api, messages = Idka(library), []
    node = api.connect(RANDOM, IDKA_KEYS[0], GATEWAY.name, AD)
    server = api.listen(RANDOM[::-1], IDKA_KEYS[1], AD)
    for sender, receiver in ((node, server), (server, node), (node, server)):
        messages.append(sender.output)
        if (result := receiver.receive(messages[-1])) != "OK":
            return result
    return *messages, node.finish().seal(READING)


CALLS = {
    "cls.sign": lambda library: Cls(library).sign(RANDOM, C.key, AD, READING),
    "cls.verify": lambda library: Cls(library).verify(
        C.authority, C.public_key, C.signature, AD, READING
    ),
    "bls.sign": lambda library: Bls(library).sign(1, BLS_KEY, READING),
    "bls.aggregate": lambda library: Bls(library).aggregate([bls.sign(1, BLS_KEY, READING)] * 2),
    "gsc.join": lambda library: Gsc(library).join(
        RANDOM, G.manager_key, replace(SENSOR, generation=2)
    ),
    "gsc.setup": lambda library: Gsc(library).setup(RANDOM),
    "gsc.signcrypt": lambda library: Gsc(library).signcrypt(
        RANDOM, G.member_key, G.destination_key, AD, READING
    ),
    "gsc.unsigncrypt": lambda library: Gsc(library).unsigncrypt(
        G.group_key, [], G.receiver_key, AD, G.message
    ),
    "gsc.revoked": lambda library: Gsc(library).unsigncrypt(
        G.group_key, [G.revocation], G.receiver_key, AD, G.message
    ),
    "idka.exchange": exchange,
}


def fail(library, fault, at=0):
    return library.c.probe_engine_fail(fault, ctypes.c_long(at))


def result_of(library, call):
    try:
        return CALLS[call](library)
    except LibraryError as error:
        return str(error)


def check_faults(library, call, places):
    """At so many places, spread over the call. A hash survives one, and so does an idle engine."""
    fail(library, NONE)
    right = result_of(library, call)
    transfers, found = fail(library, NONE), []
    assert right != "BACKEND"
    for place in range(places):
        fault = (RESET, LOW, RESET, HIGH, RESET, STUCK)[place % 6]
        fail(library, fault, at := (2 * place + 1) * transfers // (2 * places))
        found.append(result_of(library, call))
        assert found[-1] in ("BACKEND", right), (fault, at)
    fail(library, NONE)
    assert ("BACKEND" in found, result_of(library, call)) == (True, right)


def check_each_turn(library, call):
    """No later turn fails, whose error could hide one that was dropped."""
    fail(library, ONE_TURN, -1)
    result_of(library, call)
    turns = fail(library, NONE)
    for turn in range(turns):
        fail(library, ONE_TURN, turn)
        assert result_of(library, call) == "BACKEND", turn
    fail(library, NONE)
    assert turns > 1
