# SPDX-License-Identifier: Apache-2.0
"""Every setting of a scenario, with its limits, default and meaning.

`make pages` writes docs/generated/scenario.md from these.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from ioe._sim.fields import Field, Section, choice, count, flag, number, quantity, size, text
from ioe._sim.units import (
    CHARGE,
    CURRENT,
    ENERGY,
    FREQUENCY,
    LENGTH,
    SHARE,
    SIZE,
    SPEED,
    TIME,
    VOLTAGE,
    YEARLY_SHARE,
)

# As in netsim/model/streams.h.
NODES_MAX = 20_000
SEEDS_MAX = 1000
REVOKED_MAX = 10_000
ALL = -1
MAINS = NEVER = 0.0
# A board has a current for each.
STATES = {
    "processor": "while computing",
    "transmit": "while sending",
    "receive": "while listening",
    "sleep": "while asleep",
}
CURRENTS = tuple(STATES)
NAME = text(100)
SEED = count(0, 2**32 - 1)
DECIBELS = r"\s*dB$"


def _allowing(mark: str, field: Field) -> Field:
    """For a number that people write with or without a mark, as in `SF9` or `6 dB`."""
    return replace(field, parse=lambda text: field.parse(re.sub(f"(?i){mark}", "", text)))


LOWPAN_ONLY = {
    "security": flag("yes").means("Whether frames have 802.15.4's security header and MIC."),
    "frame_retries": count(0, 15, "3").means(
        "How often a frame with no acknowledgement is repeated."
    ),
    "fast_poll": quantity(TIME, "10 ms", "5 s", "188 ms").means(
        "How often a sleeping sensor polls while it expects a frame. The default is OpenThread's."
    ),
    "relay_sleep": quantity(TIME, "10 ms", "10 s", "no", off=0.0, false=0.0, no=0.0).means(
        "The time between a relay's wake-ups, if relays sleep."
    ),
}
MESH_ONLY = {
    "ttl": count(0, 127, "7").means(
        "How many hops a packet may take. 0 turns relaying off, and Mesh forbids 1."
    ),
    "cache": count(2, 4096, "32").means(
        "How many packets a node remembers, so as not to relay them again."
    ),
    "transmissions": count(1, 8, "3").means("How often a node sends each of its own packets."),
    "relay_transmissions": count(1, 8, "2").means(
        "How often a relay sends each packet of another node."
    ),
    "segments": count(2, 22, "12").means(
        "The most segments of a fragment, which holds 12 bytes for each, less 15."
    ),
    "poll_interval": quantity(TIME, "1 s", "96 h", "30 s").means(
        "How often a sleeping sensor polls its Friend, the node that keeps packets for it."
    ),
    "friend_queue": count(2, 4096, "16").means(
        "How many packets a Friend keeps for each sleeping sensor."
    ),
}
LORAWAN_ONLY = {
    "spreading_factor": _allowing(r"^SF\s*", count(7, 12, "auto", auto=0)).means(
        "With `auto`, each node takes the fastest one that leaves the margin."
    ),
    "margin": _allowing(DECIBELS, number(0, 40, "10")).means("The dB that `auto` leaves to spare."),
    "frame_size": size(SIZE, "20 B", "242 B", "242 B").means(
        "A node's longest payload, if its spreading factor allows it. A fragment holds 8 "
        "bytes less. So the longest message has 10,965 bytes at factors 10 to 12, and "
        "downwards."
    ),
    "channels": count(1, 8, "8").means("How many channels a node uses."),
    "demodulators": count(1, 64, "8").means("How many frames a gateway receives at once."),
    "capture": _allowing(DECIBELS, count(1, 100, "6", off=0, none=0)).means(
        "The dB by which a frame must exceed the others to survive them."
    ),
}
# The links that have each setting, unless all do.
LINKS_WITH = (
    dict.fromkeys(MESH_ONLY, ("mesh",))
    | dict.fromkeys(LORAWAN_ONLY, ("lorawan",))
    | dict.fromkeys(("sleep", "slots"), ("6lowpan", "mesh"))
)
# In place of the defaults below. The link's are Okumura-Hata's for a city, a mast of 30 m, and
# 14 dBm against -137 dBm. The pace is that of the firmware's link for short frames.
LORAWAN_DEFAULTS = {"link.range": 5000.0, "link.loss_exponent": 3.5, "upkeep.announce": 86400.0}


def links_with(setting: str) -> tuple[str, ...]:
    """Empty if all links have it."""
    return ("6lowpan",) if setting in LOWPAN_ONLY else LINKS_WITH.get(setting, ())


BOARD_ALIASES = {"uno": "atmega328p", "cortex-m4": "nrf52840", "cortex-m0plus": "kw41z"}
BOARD_FIGURES = {
    "clock": quantity(FREQUENCY, "1 MHz", "100 GHz").means(
        "The processor's clock, in place of the board's."
    ),
    "voltage": quantity(VOLTAGE, "0.5 V", "50 V").means(
        "The supply's voltage, in place of the board's."
    ),
    **{
        name: quantity(CURRENT, "0 A", "10 A").means(
            f"The current {when}, in place of the board's."
        )
        for name, when in STATES.items()
    },
}

UPKEEP = {
    "announce": quantity(TIME, "1 min", "1 d", "10 min").means(
        "How often a gateway announces the time and the latest bulletin's number, or a "
        "node asks it to. It is the firmware's `pace.announce`."
    ),
    "bulletin_every": quantity(TIME, "1 min", "10 y", "never", never=NEVER).means(
        "How often the authority issues a regular bulletin."
    ),
    "key_life": quantity(TIME, "31 d", "10 y", "forever", forever=NEVER).means(
        "How long keys last. A node renews them 30 days before they expire."
    ),
    "rollover_at": quantity(TIME, "1 s", "10 y", "never", never=NEVER).means(
        "When the authority replaces its master key."
    ),
    "proofs": flag("no").means(
        "Whether nodes fetch a proof that they are not revoked, as those that talk to "
        "peers must. Only a bulletin with more names than fit calls for one."
    ),
}
MISDEEDS = {
    "forgers": "have keys, but alter a bit of each reading",
    "replayers": "repeat whatever their gateway last accepted",
    "revoked": "go on sending after the bulletin revokes them",
}


def _board(boards: Collection[str], whose: str) -> Section:
    name = choice(boards, "nrf52840", **BOARD_ALIASES)
    meaning = f"The board of {whose}, which may also be one that the scenario declares."
    return Section({"name": name.means(meaning), **BOARD_FIGURES}, "name")


def of_declared_board(shipped: Collection[str], targets: Collection[str]) -> Section:
    """It may also have `timings`, whose names are the benchmark's."""
    cpu = choice(sorted(targets), **{"cortex-m0+": "cortex-m0plus", "avr": "atmega328p"})
    like = choice(shipped, **BOARD_ALIASES).means(
        "The shipped board from which it takes what it does not give. "
        "Without one, it needs the clock, the voltage and all four currents."
    )
    return Section({"like": like, "cpu": cpu.means("Whose cycles it has."), **BOARD_FIGURES})


def of_cases(schemes: Collection[str], boards: Collection[str]) -> Section:
    topology = {
        "shape": choice(("star", "line", "grid", "random", "csv")).means(
            "How the nodes are placed. It is `star`, or `csv` if there is a file."
        ),
        "sensors": count(1, NODES_MAX - 1).means("How many nodes take readings."),
        "gateways": count(1, NODES_MAX // 10).means(
            "How many nodes check readings. They are spread evenly, and are on the mains."
        ),
        "relays": count(0, NODES_MAX - 2, all=ALL).means(
            "How many nodes only pass packets on, spread evenly. With `all`, every sensor does."
        ),
        "spacing": quantity(LENGTH, "1 cm", "100 km").means(
            "The mean distance between neighbours, or a star's radius."
        ),
        "file": text(1000).means(
            "A CSV file of your own positions, by its path from the scenario's folder."
        ),
    }
    link = {
        "type": choice(
            ("6lowpan", "mesh", "lorawan"), "6lowpan", **{"802.15.4": "6lowpan", "ble-mesh": "mesh"}
        ).means("The radio network. `6lowpan` is on 802.15.4, and `mesh` is Bluetooth's."),
        "range": quantity(LENGTH, "1 m", "100 km", "50 m").means(
            "The distance at which the mean signal falls to the receiver's sensitivity. "
            "On `lorawan` that is at spreading factor 12, and each lower one needs 2.5 dB more."
        ),
        "loss_exponent": number(1.5, 8, "3").means(
            "The power of the distance by which the signal falls."
        ),
        "fading": count(1, 100, "rayleigh", none=0, rayleigh=1).means(
            "How each packet's strength varies about the mean. A number is Nakagami's *m*: "
            "the higher, the steadier."
        ),
        "shadowing": _allowing(DECIBELS, number(0, 12, "0")).means(
            "The standard deviation, in dB, of a lasting loss or gain for each pair of nodes."
        ),
        "sleep": flag("yes").means(
            "Whether sensors that do not relay turn their radio off. On `lorawan` they always do."
        ),
        "slots": count(1, 64, "4").means("How many messages can be arriving at one node at once."),
        **LOWPAN_ONLY,
        **MESH_ONLY,
        **LORAWAN_ONLY,
    }
    traffic = {
        "period": quantity(TIME, "10 ms", "1 y", "1 min").means(
            "Each sensor takes one reading in each period."
        ),
        "jitter": quantity(TIME, "0 s", "1 y").means(
            "How far into the period that may be, at random. It is the whole period unless given."
        ),
        "payload": size(SIZE, "1 B", "4 KiB", "64 B").means(
            "The size of a reading before it is protected."
        ),
        "readings_per_session": count(1, 1_000_000, "all", all=ALL).means(
            "After so many readings, a scheme with sessions makes a new handshake."
        ),
    }
    mobility = {
        "speed": quantity(SPEED, "0 km/h", "1000 km/h", "0 km/h").means(
            "How fast sensors move between random waypoints, which lie in the smallest rectangle "
            "around all nodes. A seed gives a node the same path under every scheme and link."
        ),
        "pause": quantity(TIME, "0 s", "1 y", "0 s").means("How long they rest at each waypoint."),
        "moving": count(0, NODES_MAX, "all", all=ALL).means("How many of the sensors move."),
    }
    return Section(
        {
            "scheme": replace(choice(schemes, "cls"), takes="A scheme's name").means(
                "How readings are protected: a built-in scheme, or a declared one."
            ),
            "topology": Section(topology, "shape"),
            "mobility": Section(mobility, "speed"),
            "link": Section(link, "type"),
            "board": _board(boards, "sensors and relays"),
            "gateway_board": _board(boards, "gateways"),
            "queue": count(1, 1000, "8").means(
                "How many jobs a processor holds, and how many unsent readings a sensor does."
            ),
            "traffic": Section(traffic, "period"),
            "enrolment": choice(("before", "over-the-air"), "before").means(
                "Whether sensors have their keys before the run, or each asks for them when it "
                "has its first reading."
            ),
            "bulletin": Section(
                {
                    "at": quantity(TIME, "0 s", "10 y").means(
                        "When the authority issues the bulletin that revokes. It is optional."
                    ),
                    "also_revoked": count(0, REVOKED_MAX, "0").means(
                        "How many devices outside the study that bulletin names."
                    ),
                },
                "at",
            ),
            "upkeep": Section(UPKEEP, "announce"),
            "misbehaving": Section(
                {
                    name: count(0, NODES_MAX, "0").means(f"So many of the sensors {deed}.")
                    for name, deed in MISDEEDS.items()
                }
            ),
            "battery": quantity(CHARGE, "0.001 µAh", "1000 Ah", "220 mAh", mains=MAINS).means(
                "The rated capacity of each sensor's battery."
            ),
            "relay_battery": quantity(CHARGE, "0.001 µAh", "1000 Ah", "mains", mains=MAINS).means(
                "The same for nodes that only relay."
            ),
            # docs/network-model.md gives the sources of these two.
            "usable_capacity": quantity(SHARE, "1 %", "100 %", "75 %").means(
                "How much of the rated capacity a node can draw."
            ),
            "self_discharge": quantity(YEARLY_SHARE, "0 %/y", "1000 %/y", "1.5 %/y").means(
                "How much of the rated capacity is lost each year."
            ),
            "duration": quantity(TIME, "10 ms", "10 y", "10 min").means(
                "Readings are taken for this long. Exchanges that have begun then get at least ten "
                "minutes to end, or 20 hours on `lorawan`, and count towards the energy."
            ),
            "compute": choice(("real", "cost"), "real").means(
                "`cost` skips the slow cryptography of `gsc`, `bls`, `cid` and `lpqs`. The "
                "results are the same, except that a real `lpqs` hello varies in length."
            ),
        }
    )


def _cost() -> Field:
    return quantity(TIME, "0 s", "1 h", "0 s")


def _exchange(*messages: str) -> Section:
    message = size(SIZE, "1 B", "31 KiB")
    sizes = {name: message.means(f"The size of its {name} message.") for name in messages}
    times = {side: _cost().means(f"The {side}'s whole time.") for side in ("sensor", "gateway")}
    return Section(sizes | times)


DECLARED = Section(
    {
        "overhead": size(SIZE, "0 B", "24 KiB").means(
            "The bytes that it adds to a reading. Only this is required."
        ),
        "protect": _cost().means("A sensor's time to protect a reading."),
        "check": _cost().means("A gateway's time to check one."),
        "first_check": quantity(TIME, "0 s", "1 h").means(
            "The same for a sender's first reading, if that differs."
        ),
        "per_kib": _cost().means("What each KiB of payload adds to protecting, and to each check."),
        "enrolment": _exchange("request", "response"),
        "handshake": _exchange("first", "second", "third"),
    }
)


def of_published(cases: Section) -> Section:
    figures = {"time": quantity(TIME, "0 s", "1 y"), "energy": quantity(ENERGY, "0 J", "1e9 J")}
    return Section({"source": text(300), "where": cases, **figures})
