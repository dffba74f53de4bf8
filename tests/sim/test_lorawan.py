# SPDX-License-Identifier: Apache-2.0
"""LoRaWAN against formulas, published values, and the product's own two ends of such a link."""

import math
import shutil
import struct
import subprocess
from collections import Counter, defaultdict
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import NamedTuple

import pytest
from pytest import approx  # noqa: PT013

from ioe._files.records import Kind
from ioe._sim import plan, simulator
from lab.studies import only_case, simulate
from sim.study import SIM, Study, where
from tool.cli import enrol, failure
from tool.conftest import crew, make_star  # noqa: F401

FACTORS = range(7, 13)
RX2 = 869_525_000
PIECES = (Kind.FRAGMENT, Kind.FRAGMENT_THAT_ASKS)
CALM = "link: {type: lorawan, fading: none}\nseeds: 1\n"
ONE_READING = """
topology: {sensors: 1}
duration: 1 h
seeds: 1
traffic.period: 1 h
traffic.jitter: 0 s
link.type: lorawan
link.fading: none
"""
HANDSHAKES = """
schemes: {mine: {overhead: 10 B, handshake: {first: 100 B, second: 150 B, third: 16 B}}}
scheme: mine
"""


def time_on_air(factor, size, has_crc=True):
    """Semtech's AN1200.13, for `size` bytes in all."""
    bits = 8 * size - 4 * factor + 28 + 16 * has_crc
    symbols = 8 + max(math.ceil(bits / (4 * (factor - 2 * (factor >= 11)))) * 5, 0)
    return (8 + 4.25 + symbols) * 2**factor / 125e3


class Frame(NamedTuple):
    start: float
    hertz: int
    factor: int
    is_up: bool
    node: int
    payload: bytes

    @property
    def seconds(self):
        return time_on_air(self.factor, 13 + len(self.payload), self.is_up)

    @property
    def end(self):
        return self.start + self.seconds


def captured(text):
    """Every frame of a scenario's only run."""
    case = only_case(text)
    command = [simulator.program(), "run.pcap", str(2**30)]
    subprocess.run(
        command,
        input=plan.write(case, case.nodes(1), 1),
        text=True,
        check=True,
        capture_output=True,
    )
    data, at, frames = Path("run.pcap").read_bytes(), 24, []
    while at < len(data):
        seconds, micros, size = struct.unpack_from("=3I", data, at)
        packet, at = data[at + 16 : at + 16 + size], at + 16 + size
        hertz, factor = struct.unpack_from(">IxB", packet, 4)
        kind, node = struct.unpack_from("<BI", packet, 15)
        frames.append(
            Frame(seconds + micros / 1e6, hertz, factor, kind == 0x40, node - 1, packet[24:-4])
        )
    return frames


def simulated(text):
    """With no report, which takes longer than these runs."""
    return simulate(only_case(text), 1)


def place(*rows):
    Path("nodes.csv").write_text("\n".join(["role,x,y", *rows]))
    return f"topology: {{file: {Path('nodes.csv').absolute()}}}\n"


def test_time_on_air_is_semtechs():
    study = Study(f"""{ONE_READING}scheme: none
link.spreading_factor: {list(FACTORS)}
traffic.payload: [1, 2, 16, 50, 51]""")
    found = {}
    for message in study.messages:
        settings = study.cases[message["label"]]["settings"]
        found[int(settings["link.spreading_factor"]), message["bytes"]] = message["latency_s"]
    assert len(found) == 30
    assert found == approx({key: time_on_air(key[0], 13 + key[1]) for key in found}, abs=1e-9)
    # The published table that docs/network-model.md names.
    assert [round(1e3 * time_on_air(each, 10)) for each in FACTORS] == [41, 72, 144, 289, 578, 991]


@pytest.mark.parametrize(
    ("factor", "limit"), [(7, 242), (8, 242), (9, 115), (10, 51), (11, 51), (12, 51)]
)
def test_a_message_goes_whole_up_to_the_regional_limit(factor, limit):
    text = f"{ONE_READING}scheme: none\nlink.spreading_factor: {factor}\ntraffic.payload: "
    assert [len(each.payload) for each in captured(f"{text}{limit}")] == [limit]
    # Each fragment has 8 bytes of header, and the gateway's status is as long.
    assert [len(each.payload) for each in captured(f"{text}{limit + 1}")] == [limit, 8 + 9, 8]


def test_a_reading_that_begins_like_a_fragment_is_a_reading():
    study = Study(f"{CALM}scheme: none\ntopology: {{sensors: 1}}\nduration: 256 min")
    assert (study.mean("readings"), study.mean("delivery")) == (256, 1)


def test_one_readings_energy_by_hand():
    study = Study(f"{ONE_READING}scheme: none\ntraffic.payload: 51")
    gateway, sensor = study.nodes
    assert (sensor["packets"], gateway["packets"]) == (1, 0)
    # Two empty windows: 24 symbols at SF7, and 6 at SF12.
    sending, listening = 0.118016, 24 * 0.001024 + 6 * 0.032768
    assert sensor["transmit_j"] == approx(sending * 45e-3 * 3, rel=1e-9)
    assert sensor["receive_j"] == approx(listening * 4.6e-3 * 3, rel=1e-9)
    assert sensor["sleep_j"] == approx((3600 - sending - listening) * 3.16e-6 * 3, rel=1e-9)


def test_a_node_that_is_answered_in_the_first_window_does_not_open_the_second():
    text = f"{ONE_READING}scheme: none\ntraffic.payload: 52\nlink.frame_size: 51"
    _, last, status = captured(text)
    assert (status.start, status.hertz) == (approx(last.end + 1, abs=2e-6), last.hertz)
    listening = 24 * 0.001024 + 6 * 0.032768 + status.seconds
    assert Study(text).nodes[1]["receive_j"] == approx(listening * 4.6e-3 * 3, rel=1e-9)


@pytest.mark.parametrize("load", [0.1, 0.5, 1])
def test_delivery_with_equal_powers_is_pure_alohas(load):
    period = round(500 * time_on_air(7, 64) / load, 3)
    result = simulated(f"""
        scheme: none
        topology: {{sensors: 500}}
        link: {{type: lorawan, fading: none, channels: 1}}
        traffic: {{period: {period} s, payload: 51}}
        duration: {40 * period} s
        seeds: 1""")
    assert result.metrics()["delivery"] == approx(math.exp(-2 * load), abs=0.015)
    assert {each.outcome for each in result.readings} == {"accepted", "lost"}


@pytest.mark.parametrize(("capture", "harmful"), [("6", 0.25), ("none", 0.5)])
def test_the_much_stronger_frame_survives(capture, harmful):
    period = round(200 * time_on_air(7, 64) / 0.5, 3)
    result = simulated(
        place("gateway,0,0", *["sensor,100,0"] * 100, *["sensor,500,0"] * 100)
        + f"link: {{type: lorawan, fading: none, channels: 1, capture: {capture}}}\n"
        + f"traffic: {{period: {period} s, payload: 51}}\n"
        + f"duration: {50 * period} s\nscheme: none\nseeds: 1"
    )
    near, far = result.readings[:5000], result.readings[5000:]
    shares = [sum(each.outcome == "accepted" for each in half) / 5000 for half in (near, far)]
    assert shares == approx([math.exp(-2 * harmful), math.exp(-1)], abs=0.03)


@pytest.mark.parametrize("demodulators", [2, 8])
def test_the_margin_sets_the_factor_and_each_frame_takes_a_demodulator(demodulators):
    # 1 dB more than each factor needs, and one that no factor can bring in.
    spare = [10 + 2.5 * (12 - factor) + 1 for factor in FACTORS]
    rows = [f"sensor,{5000 / 10 ** (each / 35)},0" for each in (*spare, -7)]
    text = f"""{place("gateway,0,0", *rows)}scheme: none
link: {{type: lorawan, fading: none, channels: 1, demodulators: {demodulators}, capture: 1}}
traffic: {{period: 10 min, jitter: 0 s, payload: 8}}
seeds: 1"""
    assert [each.factor for each in captured(text)] == [*FACTORS, 12]
    outcomes = Counter(each.outcome for each in simulated(text).readings)
    assert outcomes == {"accepted": min(demodulators, 6), "lost": 7 - min(demodulators, 6)}


OVERLOAD = f"""{HANDSHAKES}{CALM}
topology: {{shape: line, sensors: 60, spacing: 40 m}}
traffic: {{period: 1 min, payload: 20, readings_per_session: 2}}
duration: 3 h
"""


def test_no_radio_exceeds_a_sub_bands_duty_cycle_in_any_hour():
    by_radio = defaultdict(list)
    for frame in captured(OVERLOAD):
        band = (frame.hertz > 868e6) + (frame.hertz == RX2)
        by_radio[frame.is_up and frame.node, band].append(frame)
    fullest = defaultdict(float)
    for (node, band), frames in by_radio.items():
        share, first, used = 0.1 if band == 2 else 0.01, 0, 0
        for frame in frames:
            used += frame.seconds
            while frames[first].end <= frame.end - 3600:
                used, first = used - frames[first].seconds, first + 1
            fullest[bool(node), band] = max(fullest[bool(node), band], used / 3600 / share)
        if node:
            assert all(b.start - a.start > 100 * a.seconds - 2e-6 for a, b in pairwise(frames))
    # The gateway's three sub-bands, and the nodes' two, are all used to the full.
    assert len(fullest) == 5
    assert all(0.97 < each <= 1 + 1e-9 for each in fullest.values())


def test_a_gateway_answers_only_in_a_window_and_is_deaf_meanwhile():
    frames, last_up, downlinks = captured(OVERLOAD), {}, []
    for frame in frames:
        if frame.is_up:
            last_up[frame.node] = frame
            continue
        up = last_up.pop(frame.node)
        delay, *channel = (2, RX2, 12) if frame.hertz == RX2 else (1, up.hertz, up.factor)
        assert (frame.start, frame.hertz, frame.factor) == approx(
            (up.end + delay, *channel), abs=2e-6, rel=0
        )
        assert len(frame.payload) <= 51
        downlinks.append(frame)
    assert all(a.end <= b.start + 2e-6 for a, b in pairwise(downlinks))

    accepted = [each for each in simulated(OVERLOAD).readings if each.outcome == "accepted"]
    arrivals = {(each.node, round(each.began + each.latency, 1)) for each in accepted}
    readings = [each for each in frames if each.is_up and len(each.payload) == 30][:400]
    fates = {
        (
            any(min(d.end, r.end) - max(d.start, r.start) > 2e-6 for d in downlinks),
            (r.node, round(r.end, 1)) in arrivals,
        )
        for r in readings
    }
    assert fates == {(False, True), (False, False), (True, False)}


def test_a_node_that_moves_is_served_by_whichever_gateway_hears_it():
    text = f"""{place("gateway,0,0", "gateway,8000,0", "sensor,10,0")}{CALM}{HANDSHAKES}
mobility: 5 km/h
traffic: {{period: 1 h, payload: 20, readings_per_session: 1}}
duration: 2 d""".replace("fading: none", "fading: none, frame_size: 51")
    study = Study(text)
    assert study.mean("delivery") == 1
    assert all(each["packets"] > 20 for each in study.nodes)
    assert {each.factor for each in captured(text) if each.is_up} == set(FACTORS)


def test_the_life_cycle_runs_where_a_handshake_takes_minutes():
    study = Study("""
        scheme: cls-session
        topology: {sensors: 4, spacing: 4 km}
        link: {type: lorawan, fading: none}
        traffic: {period: 2 h, payload: 16}
        enrolment: over-the-air
        upkeep: 6 h
        bulletin: {at: 5 h, also_revoked: 399}
        misbehaving: {revoked: 1}
        battery: 2400 mAh
        duration: 16 h
        seeds: 1""")
    assert study.mean("handshake_median_s") > 600
    assert study.mean("delivery") > 0.8
    assert (study.mean("bulletin_reach"), study.mean("hostile_accepted")) == (1, 0)


def test_an_empty_battery_ends_a_node_even_within_a_frame():
    study = Study(f"{ONE_READING}scheme: none\nlink.spreading_factor: 12\nbattery: 0.01 mAh")
    assert study.nodes[1]["died_s"] == approx(0.75 * 0.01 * 3600 / 45, rel=1e-6)
    assert [each["outcome"] for each in study.messages] == ["unfinished"]


def outline(is_up, frame):
    """Its way, its length, and all of a fragment's or a status's header but the message's id."""
    is_headed = frame[0] in (*PIECES, Kind.FRAGMENT_STATUS)
    return is_up, len(frame), frame[:2] + frame[4:8] if is_headed else None


class Product:
    """The real frames.c and the real gateway, on a link that loses nothing."""

    def __init__(self, star):
        # As long as a name in a study.
        enrol("pump-00001")
        self.star, self.pump, self.frames = star, star.remote("pump-00001"), []
        self.exchange_seconds = iter(())
        self._send, self._receive = star.send, star.receive
        star.send, star.receive = self._up, self._down

    def _up(self, address, frame):
        self.frames.append((True, frame))
        self._send(address, frame)
        self.star.clock.pass_time(next(self.exchange_seconds, 0))
        self.pump._tick()

    def _down(self, address):
        if frame := self._receive(address):
            self.frames.append((False, frame))
        return frame


@pytest.fixture
def product(monkeypatch, request):
    monkeypatch.setenv("IOE_PASSPHRASE", "a passphrase for a test")
    monkeypatch.setattr("ioe._authority.vault.MEMORY", 64)
    return Product(request.getfixturevalue("make_star")(frame_size=51))


def test_a_handshake_takes_the_frames_that_the_product_sends(product):
    assert (product.pump.seals(), product.pump.results("connected")) == ("not_found", ["ok"])
    frames = captured(
        f"{ONE_READING}scheme: cls-session\ntraffic.payload: 1\nlink.frame_size: 51\nupkeep: 1 d"
    )
    modelled = [outline(each.is_up, each.payload) for each in frames if len(each.payload) != 28]
    assert modelled == [outline(*each) for each in product.frames]


def test_news_is_asked_for_as_often_as_the_product_does(product):
    pace = only_case("link: lorawan")["upkeep.announce"]
    assert 1000 * pace == product.pump.frames.link.announce


@pytest.mark.parametrize("factor", [7, 12])
def test_news_takes_the_frames_that_the_product_sends(product, factor):
    """Even at the slowest rate, a node does not ask again before the answer is whole."""
    frames = captured(f"""
        topology: {{sensors: 1}}
        link: {{type: lorawan, fading: none, spreading_factor: {factor}}}
        traffic: {{period: 1 d, jitter: 0 s}}
        upkeep: 1 d
        duration: 1 d""")
    frames = list(dropwhile(lambda each: each.payload[0] != Kind.QUERY, frames))
    ends = [a.end for a, b in pairwise([*frames, frames[0]]) if b.is_up]
    product.exchange_seconds = (b - a for a, b in pairwise([frames[0].start, *ends]))
    product.star.settle(product.pump.frames.link.announce // 1000 + 1)
    product.pump.settle()
    modelled = [outline(each.is_up, each.payload) for each in frames]
    assert modelled == [outline(*each) for each in product.frames]
    assert sum(each.payload[0] in PIECES and each.payload[7] == 0 for each in frames) == 1


@pytest.mark.skipif(not shutil.which("tshark"), reason="it needs tshark")
def test_wireshark_reads_the_frames():
    frames = captured(text := f"{ONE_READING}scheme: cls-session")
    Study(text, "--pcap")
    (path,) = Path("out/pcap").iterdir()
    fields = ("frame.protocols", "loratap.channel.sf", "lorawan.fhdr.devaddr", "lorawan.fport")

    def tshark(*options):
        command = ["tshark", "-n", "-r", path, *options]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    rows = tshark("-Tfields", *(f"-e{each}" for each in fields)).splitlines()
    assert rows == [f"loratap:lorawan\t{each.factor}\t0x00000002\t0x01" for each in frames]
    assert {each.is_up for each in frames} == {True, False}
    assert tshark("-Y", "_ws.malformed || _ws.expert.severity >= warning") == ""


def test_a_message_that_can_never_fit_stops_the_study():
    text = f"{ONE_READING}link.spreading_factor: 12\ntraffic.payload: 1\nscheme: mine\nschemes:\n"
    assert Study(text + "  mine: {overhead: 10964 B}").mean("delivery") == 1
    Path("study.yaml").write_text(text + "  mine: {overhead: 10965 B}")
    said = str(failure(*SIM))
    assert "10966 bytes needs over 255" in said
    assert "segments" not in said


def test_a_sweep_of_links_gives_each_its_own_defaults_and_leaves_relays_out():
    study = Study("{link: [6lowpan, lorawan], topology: {sensors: 2, relays: 1}, seeds: 1}")
    ranges = {label: case["settings"]["link.range"] for label, case in study.cases.items()}
    assert ranges == {"6lowpan": "50 m", "lorawan": "5 km"}
    paces = {label: case["settings"]["upkeep.announce"] for label, case in study.cases.items()}
    assert paces == {"6lowpan": "10 min", "lorawan": "1 d"}
    assert [each["label"] for each in where(study.nodes, role="relay")] == ["6lowpan"]
    assert study.summary["unused"] == ["The relays are not used on lorawan, which has none."]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("link: {type: lorawan, sleep: no}", "only a 6lowpan or mesh link has link.sleep"),
        ("link: {spreading_factor: 9}", "only a lorawan link"),
        ("link: {type: lorawan, spreading_factor: 6}", "from 7 to 12, or auto"),
        ("{link: lorawan, topology: {spacing: 6 km, relays: all}}", "no sensor reaches"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(text, words):
    Path("study.yaml").write_text(text)
    assert words in str(failure(*SIM))


def test_factors_and_decibels_may_be_written_as_people_do():
    case = only_case("link: {type: LoRaWAN, spreading_factor: SF9, margin: 7.5 dB, capture: off}")
    assert [case[f"link.{each}"] for each in ("spreading_factor", "margin", "capture")] == [
        9,
        7.5,
        0,
    ]
