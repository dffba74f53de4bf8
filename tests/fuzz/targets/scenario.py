# SPDX-License-Identifier: Apache-2.0
"""A simulation's scenario, with its boards; a file of positions; and one of figures."""

import json
from contextlib import suppress
from pathlib import Path

from fuzz.reader import Reader
from ioe._files.failures import BadInput
from ioe._sim import boards, plan, positions, schema, simulator
from ioe._sim.document import walk
from ioe._sim.scenario import Scenario

FILE = Path("input")


def readers(patch):
    Path("nodes.csv").write_text(places := "name,role,x,y\na,gateway,0,0\nb,sensor,1.5,2 m\n")
    # The benchmark's rows would otherwise be read for each input.
    cycles = (read_cycles := boards.read_cycles)(boards.FIGURES)
    patch.setattr(boards, "read_cycles", lambda path: cycles)

    settings = dict(walk(schema.of_cases(["cls"], boards.profiles())))

    def read(data, _):
        FILE.write_bytes(data)
        with suppress(BadInput):
            positions.read(FILE, settings)
        with suppress(BadInput):
            loaded = Scenario(FILE, boards.FIGURES)
            case = loaded.cases[-1]
            assert loaded.label(case)
            if case.node_count < 100:
                assert plan.write(case, case.nodes(1), 1)

    def read_figures(data, _):
        FILE.write_bytes(data)
        with suppress(BadInput):
            read_cycles(FILE)

    rows = json.loads(boards.FIGURES.read_text())["results"]
    yield Reader(read_figures, json.dumps({"results": rows[:2]}).encode())
    shipped = [path.read_bytes() for path in (simulator.NETSIM / "scenarios").glob("*.yaml")]
    own = (
        places,
        "Role;Lat;Lng;Speed (km/h);Pause\ngateway;16°48'S;179,99;;\nsensor;-16,8;179,98° W;1,5;2 s",
        "role,x_m,y_m,period (s),payload,battery,board,sleep\ngateway,0,0\n,1,1,30,8,1 Ah,uno,no",
        "topology: {file: nodes.csv, relays: all}\nmobility: {speed: 1 m/s, moving: 1}",
        "boards: {b: {like: uno, cpu: rv32imac, timings: {cls.p256.sign: 9 cycles}}}\nboard: b",
    )
    yield from (Reader(read, each) for each in (*sorted(shipped), *map(str.encode, own)))
