# SPDX-License-Identifier: Apache-2.0
"""Whole nodes, classical and post-quantum: what they hear, their frames, and their stores."""

from contextlib import suppress
from functools import partial
from itertools import product
from types import SimpleNamespace

from fuzz import core, life
from fuzz.reader import BOTH, GAP, LENIENT, Reader
from host.fleet.site import GATEWAY, Authority, PostQuantumAuthority, Site
from ioe import Error
from ioe._core import ffi
from ioe._files import records
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY, bytes_in
from support.nodes import GATEWAY_NAME, Sensor, outcome
from tool.star import Remote, Star

FRAME_SIZE, POLLS_MAX = 51, 32
AUTHENTICATED = (
    *records.ANNOUNCEMENTS,
    *(Kind.BULLETIN, Kind.COMMAND, Kind.PARCEL, Kind.SEALED_MESSAGE, Kind.SESSION_MESSAGE),
)
CALLS = (
    ("send_reading", TO_GATEWAY, b"21.5"),
    ("send_sealed", b"21.5"),
    ("send_report_directly", b"door"),
    ("connect", TO_GATEWAY, GATEWAY_NAME),
    ("catch_up",),
)


def receive(sensor, origin, message):
    # Of its exact size, for ASan.
    ffi.memmove(exact := ffi.new("uint8_t[]", len(message)), message, len(message))
    return outcome(sensor.node.call, "receive", origin, (exact, len(message)))


def poll(sensor):
    assert any(sensor.node.call("poll") for _ in range(POLLS_MAX)), "it would never sleep"


class Listener:
    """Makes a reader of the last arrival of each sort, with the node as it then was."""

    def __init__(self, patch):
        self.readers, self.heard, self.genuine = {}, {}, set()

        def hear(sensor, source, message, is_to_all=False, real=Sensor.hear):
            sensor._tick()
            before, origin = core.Snapshot(sensor), (source, is_to_all)
            result = real(sensor, source, message, is_to_all)
            self.genuine.add(message)
            self.heard.setdefault(sensor, {})[message[:3]] = origin, message
            role = sensor.sizes["message_max"], sensor.node.config.is_gateway
            read = partial(self._read, sensor, before, origin)
            self.readers[role, message[:3], len(message) // 64, result] = Reader(
                read, message, BOTH
            )
            return result

        patch.setattr(Sensor, "hear", hear)

    def _read(self, sensor, before, origin, data, choice):
        before.restore()
        core.is_lenient.value = choice >= LENIENT
        if receive(sensor, origin, data) == "ok" and data[0] in AUTHENTICATED:
            assert core.is_lenient.value or data in self.genuine, "a forgery"
        poll(sensor)
        if choice % LENIENT:
            outcome(sensor.node.call, *CALLS[choice % len(CALLS)])


def store_readers(sensor, arrivals):
    """One record is changed. The node then restarts, and makes one call or hears one message."""
    chip, before = sensor.chip, core.Snapshot(sensor)
    deeds = [partial(outcome, sensor.call, *each) for each in CALLS]
    deeds += [partial(outcome, sensor.request, True)]
    deeds += [partial(receive, sensor, *each) for each in arrivals]

    def read(shelf, index, data, choice):
        before.restore()
        core.is_lenient.value = choice >= LENIENT
        chip.put(shelf, index, data)
        chip.restart()
        with suppress(Error):
            sensor.start(b"" if sensor.config.get("is_gateway") else GATEWAY_NAME)
            deeds[choice % len(deeds)]()
            poll(sensor)

    for shelf, index in product("ksra", range(1024)):
        if held := bytes_in(chip.lib.ioe_host_get(chip.host, ord(shelf), index)):
            yield Reader(partial(read, shelf, index), held, (index % len(deeds),))


def frame_reader(story):
    """The input is the frames that come down, one for each that the node sends."""
    star, frames = Star(story.machine, FRAME_SIZE), []

    def record(address):
        frames.append(star.receive(address) or b"")
        return frames[-1]

    network = SimpleNamespace(send=star.send, receive=record)
    remote = Remote("valve", network, FRAME_SIZE)
    before = core.Snapshot(remote, remote.frames, remote.kept[0][3])

    def talk():
        remote.settle()
        remote.seals()
        remote.sent.clear()

    def read(data, choice):
        before.restore()
        core.is_lenient.value, given = choice >= LENIENT, iter(data.split(GAP))
        network.send, network.receive = lambda *_: None, lambda _: next(given, b"")[:FRAME_SIZE]
        talk()

    talk()
    assert remote.results("epoch")
    return Reader(read, GAP.join(frames), BOTH)


def run_a_site(authority):
    """Its gateway is firmware too, and a forwarder stands before it."""
    site = Site(authority)
    pump = site.add(2, b"pump")
    site.add(3, b"relay", forward_to=GATEWAY)
    site.gateway.chip.call("set_time", 1_800_000_000)
    site.gateway.hear(9, authority.bulletin(1, b"thief"))
    for call in (("catch_up",), *CALLS, ("send_private", GATEWAY, b"x")):
        outcome(pump.call, *call)
        site.settle(1)
    outcome(pump.call, "send_report", 3, b"relay", b"door")
    for _ in range(2):
        site.settle(60)
    assert site.gateway.payloads("reading")
    return site.gateway


def move_over():
    """One device gets the parcel that makes it post-quantum. Another has little room."""
    # They make their keys as they are imported, which must follow the seeding.
    from host.fleet import test_post_quantum_renewal as renewing
    from host.fleet import test_post_quantum_store as storing

    for chip, make in (
        (renewing.invited(), lambda chip: renewing.moving_parcel(renewing.ask(chip))),
        (storing.device("mixed"), lambda _: storing.issued("mixed", 1, 1)),
    ):
        (sensor := Sensor([], message_max=renewing.SIZE)).chip = chip
        assert sensor.start().hear(GATEWAY, make(chip)) == "ok"
    return sensor


def readers(patch):
    listener = Listener(patch)
    life.live(story := life.found(patch, core.LIBRARY))
    gateways = [run_a_site(each) for each in (Authority(), PostQuantumAuthority())]
    cramped = move_over()
    yield from listener.readers.values()
    for sensor in (*story.network.boards.values(), gateways[0], cramped):
        yield from store_readers(sensor, listener.heard[sensor].values())
    yield frame_reader(story)
    core.forget_coverage()
