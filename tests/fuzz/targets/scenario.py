# SPDX-License-Identifier: Apache-2.0
"""Fuzzes the package's own parsers with Atheris. Usage: tool.py TARGET [OPTION...] CORPUS"""

import os
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ioe", "yaml"]):
    from ioe._authority.authority import Authority
    from ioe._authority.spellings import Spellings
    from ioe._cli import run
    from ioe._files import records
    from ioe._files.device_entry import Order
    from ioe._files.failures import BadInput
    from ioe._sheets import fleet_file
    from ioe._sheets.sheet import Source
    from ioe._sim import boards, plan, positions, schema, simulator
    from ioe._sim.document import walk
    from ioe._sim.scenario import Scenario

FILE = Path("input")


def fleet():
    os.environ["IOE_PASSPHRASE"] = "a passphrase for the fuzzer"
    assert run(["init", "fleet", "--schemes", "cls"]) == 0
    known = Spellings(Authority(Path("fleet")))

    def read(data):
        FILE.write_bytes(data)
        with suppress(BadInput):
            orders, _ = fleet_file.to_enrol(Source(FILE), known, Order("", 0, 0, ("cls",)))
            assert len({order.id for order in orders}) == len(orders)
            assert all(
                0 <= each < 2**32 for order in orders for each in (order.rights, order.expires)
            )

    text = "Site\n\nID;Rights;Expires\n007;0x1f;2031-12-31\n"
    text += '="Café";5;31 Dec 2031 10:00 +01:00\nx;;never'
    return read, [text.encode(), text.replace(";", ",").encode("utf-16")]


def scenario():
    Path("nodes.csv").write_text(places := "name,role,x,y\na,gateway,0,0\nb,sensor,1.5,2 m\n")
    # The benchmark's rows would otherwise be read for each input.
    cycles = boards.read_cycles(boards.FIGURES)
    boards.read_cycles = lambda path: cycles

    settings = dict(walk(schema.of_cases(["cls"], boards.profiles())))

    def read(data):
        FILE.write_bytes(data)
        with suppress(BadInput):
            positions.read(FILE, settings)
        with suppress(BadInput):
            loaded = Scenario(FILE, boards.FIGURES)
            case = loaded.cases[-1]
            assert loaded.label(case)
            if case.node_count < 100:
                assert plan.write(case, case.nodes(1), 1)

    shipped = [path.read_bytes() for path in (simulator.NETSIM / "scenarios").glob("*.yaml")]
    own = (
        places,
        "Role;Lat;Lng;Speed (km/h);Pause\ngateway;16°48'S;179,99;;\nsensor;-16,8;179,98° W;1,5;2 s",
        "role,x_m,y_m,period (s),payload,battery,board,sleep\ngateway,0,0\n,1,1,30,8,1 Ah,uno,no",
        "topology: {file: nodes.csv, relays: all}\nmobility: {speed: 1 m/s, moving: 1}",
        "boards: {b: {like: uno, cpu: rv32imac, timings: {cls.p256.sign: 9 cycles}}}\nboard: b",
    )
    return read, [*shipped, *(each.encode() for each in own)]


def files():
    """Whatever a file holds, a command ends with an exit code and no exception."""
    os.environ["IOE_PASSPHRASE"] = "a passphrase for the fuzzer"
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    Path("ids.csv").write_text("id\npump")
    for command in (
        "init fleet",
        "enrol --authority fleet --csv ids.csv --out keys",
        "export --authority fleet --out bundle",
        "sign ids.csv --key keys/pump.keys --out signature",
        "sign ids.csv --key keys/pump.keys --scheme gsc --out report",
        "revoke pump --authority fleet",
    ):
        assert run(command.split()) == 0
    # The lists are read from beside the bulletin.
    Path("published").mkdir()
    Path("published/bulletin.ioe").write_bytes(Path("fleet/public/bulletin.ioe").read_bytes())
    Path("published/lists.ioe").symlink_to(FILE.resolve())
    commands = (
        "inspect input",
        "emit input --format shell",
        "emit input --format c",
        "verify ids.csv input --bundle bundle",
        "verify ids.csv signature --bundle input",
        "open input --bundle bundle",
        "open report --bundle bundle --bulletin published/bulletin.ioe",
    )

    def read(data):
        if len(data) > 8:
            body = data[1:-4] if data[0] & 0x80 else data[1:]
            FILE.write_bytes(body + zlib.crc32(body).to_bytes(4) * (data[0] >> 7))
            assert run(commands[(data[0] & 0x7F) % len(commands)].split()) in (0, 1, 2, 3)

    names = ("keys/pump.keys", "bundle", "signature", "report", "fleet/public/trust.ioe")
    names += ("fleet/public/lists.ioe",)
    whole = [Path(name).read_bytes() for name in names]
    held = [*whole, *(record for each in whole for record in records.unpack(each))]
    return read, [
        bytes([command | 0x80 * (zlib.crc32(each[:-4]).to_bytes(4) == each[-4:])]) + each
        for each in held
        for command in range(len(commands) if each in whole else 1)
    ]


if __name__ == "__main__":
    target = {"fleet": fleet, "scenario": scenario, "files": files}[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        test_one_input, seeds = target()
        for number, seed in enumerate(seeds):
            Path(sys.argv[-1], f"seed-{number}").write_bytes(seed)
        atheris.Setup(sys.argv, test_one_input)
        atheris.Fuzz()
