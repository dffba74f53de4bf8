# SPDX-License-Identifier: Apache-2.0
"""What a scenario may say, and how each mistake is refused before any run."""

import html
from pathlib import Path

import pytest

from ioe._sim import boards
from ioe._sim.scenario import Scenario
from sim.study import SIM, Study
from tool.cli import attempt, failure

HEADER = "name,role,x,y\n"


def load(text, encoding="utf-8"):
    Path("study.yaml").write_bytes(text.encode(encoding))
    return Scenario(Path("study.yaml"), boards.FIGURES)


def refusal(text):
    Path("study.yaml").write_text(text, encoding="utf-8")
    code, about = failure(*SIM)
    assert code == 2
    assert not Path("out").exists()
    return f"{about['cause']} {about['fix']}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("shceme: cls", "Did you mean scheme?"),
        ("scheme: [cls, gcs]", "Did you mean gsc?"),
        ("schemes: [cls]", "write `scheme:`"),
        ("sensors: 5", "Put it under topology"),
        ("duration: 10", "10 needs a unit Write it like 10 s"),
        ("duration: 10 mAh", "is no unit here"),
        ("duration: 3M", "min for minutes, or give months in d"),
        ("duration: 2 weeks", "Use one of s, µs, ms, min, h, d, y"),
        ("traffic.payload: 2 kB", "KiB for 1,024 bytes"),
        ("traffic.payload: 32 b", "B for bytes"),
        ("traffic.paylod: 32 B", "Did you mean traffic.payload?"),
        ("usable_capacity: 0.8", "Write it like 75 %"),
        ("duration: 1,5 h", "is no number"),
        ("duration: -1 s", "from 10 ms to 10 y"),
        ("duration: 1e999 s", "from 10 ms to 10 y"),
        ("duration:", "needs a plain value"),
        ("duration: []", "is empty"),
        ("duration: 10 s", "Make the duration no less"),
        ("name: again", "also on line 1"),
        ("traffic: {payload: 1.5 B}", "whole number"),
        ("traffic: {period: 1 s, jitter: 2 s}", "exceeds the period"),
        ("topology: {sensors: 2.5}", "whole number"),
        ("topology: {spacing: 1 km}", "Add relays"),
        ("topology: csv", "file: nodes.csv"),
        ("topology: {file: missing.csv}", "there is no file"),
        ("topology: {file: " + "x" * 256 + "}", "there is no file"),
        ("link: {ttl: 3}", "only a mesh"),
        ("link: {type: mesh, ttl: 1}", "forbids"),
        ("link: [mesh", "close each bracket"),
        ("\tlink: mesh", "Indent with spaces"),
        ("link: \x07", "control character"),
        ("link: " + "[" * 5000, "nested"),
        ("link: &a [*a]", "settings of its own"),
        ("link: !!python/object:os.system x", "not known"),
        ("misbehaving: {revoked: 1}", "bulletin"),
        ("misbehaving: {forgers: 10}", "leave none"),
        ("bulletin: 1 h", "after the end"),
        ("scheme: gsc\nboard: uno", "no reading.signcrypt, gsc.signcrypt_per_kib for atmega328p"),
        ("link: {type: mesh, friend_queue: 11}", "at least the segments"),
        ("seeds: [1, 1]", "repeats"),
        ("schemes: {cls: {overhead: 1}}", "already"),
        ("schemes: {mine: {check: 1 s}}", "overhead"),
        ("schemes: {mine: {overhead: [1, 2]}}", "cannot be swept"),
        ("schemes: {mine: {overhead: 1, handshake: {first: 1}}}", "first, second, third"),
        ("published: {where: {scheme: gsc}, source: a paper}", "fits no case"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_fix(text, said):
    found = refusal(f"name: first\n\n{text}")
    assert found.startswith("study.yaml, line 3: ")
    assert said in found


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("topology: {{sensors: {}, gateways: 2}}", 19_998),
        ("topology: {{gateways: {}}}", 2000),
        ("traffic: {{payload: {}}}", 4096),
        ("bulletin: {{at: 1 s, also_revoked: {}}}\nmisbehaving: {{revoked: 1}}", 9999),
        ("traffic: 1 s\nduration: {} s", 600_000),
        ("link: mesh\ntopology: {{sensors: 999}}\ntraffic: 1 d\nduration: {} min", 25_000),
        ("seeds: {}", 1000),
        (f"seeds: {{}}\nqueue: {list(range(1, 21))}", 500),
        ("seeds: {}\ntraffic: 1 s\nduration: 100000 s", 60),
        ("seeds: {}\ntopology: {{sensors: 4999}}\nqueue: [1, 2]\nduration: 1 min", 500),
    ],
)
def test_limits(text, most):
    assert load(text.format(most)).cases
    assert "study.yaml, line" in refusal(text.format(most + 1))


def test_limits_of_the_file_and_its_cases():
    lists = "queue: {}\nlink: {{slots: {}}}"
    assert len(load(lists.format(list(range(1, 101)), list(range(1, 11)))).cases) == 1000
    assert "over 1,000 cases" in refusal(lists.format(list(range(1, 144)), list(range(1, 8))))
    assert load("seeds: 1\n#".ljust(256 << 10)).seeds == [1]
    assert "larger than" in refusal("seeds: 1\n#".ljust((256 << 10) + 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_units_and_files_as_people_write_them(encoding):
    text = (
        "duration: [90 min, 1.5h, 5400 seconds]\r\nbattery: 220000 µAh\r\nscheme: CLS\r\nlink: Mesh"
    )
    (case,) = load(text, encoding).cases
    assert [case[name] for name in ("duration", "battery", "scheme", "link.type")] == [
        5400,
        220,
        "cls",
        "mesh",
    ]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("duration", "10m", 600),
        ("duration", "10 Mins", 600),
        ("duration", "2hrs", 7200),
        ("duration", "1 Day", 86400),
        ("traffic.period", "500ms", 0.5),
        ("traffic.period", "20000 μs", 0.02),
        ("traffic.payload", "32 B", 32),
        ("traffic.payload", "2kib", 2048),
        ("battery", "2500mah", 2500),
        ("battery", "2.4AH", 2400),
        ("board.sleep", "5ua", 5e-6),
        ("board.clock", "16 mhz", 16e6),
        ("board.voltage", "3.3v", 3.3),
        ("link.range", "1KM", 1000),
        ("self_discharge", "2%", 0.02),
    ],
)
def test_names_as_the_manual_spells_them_and_units_as_people_type_them(name, text, value):
    (case,) = load(f"{name}: {text}").cases
    assert case[name] == pytest.approx(value)


def test_a_dotted_name_joins_its_section_and_is_not_given_twice():
    cases = load("traffic: 5 min\ntraffic.payload: [8, 16]").cases
    assert [(c["traffic.period"], c["traffic.payload"]) for c in cases] == [(300, 8), (300, 16)]
    said = refusal("traffic: 5 min\ntraffic.period: 1 min")
    assert "line 2: traffic.period is also on line 1" in said


def test_columns_that_are_not_used_are_named():
    rows = "1,a,gateway,0,0,3,,,,\n2,b,sensor,1,1,,9 Ah,1 s,,?"
    Path("nodes.csv").write_text(f"id,name,role,x,y,Z,colour,floor,notes,\n{rows}")
    study = Study("{topology: {file: nodes.csv}, seeds: 1}")
    said = 'Of nodes.csv, these columns are not used: "id", "z", "colour", "floor", number 10.'
    assert study.summary["unused"] == [said]
    assert said in html.unescape(study.page)
    assert f"note: {said}" in attempt(*SIM).errors


@pytest.mark.parametrize(
    ("unused", "needed", "said"),
    [
        ("relay_battery: 1 Ah", "topology.relays: 1", "relay_battery"),
        ("traffic.readings_per_session: 5", "scheme: [cls, idka]", "traffic.readings_per_session"),
        ("compute: cost", "scheme: [cls, gsc]", "compute"),
        ("upkeep.proofs: yes", "bulletin: 1 min", "upkeep.proofs"),
        ("schemes: {mine: {overhead: 1}}", "scheme: mine", 'The scheme "mine"'),
    ],
)
def test_a_setting_that_has_no_effect_is_named(unused, needed, said):
    (note,) = load(unused).unused
    assert note.startswith(f"{said} is not used, since")
    assert load(f"{unused}\n{needed}").unused == []


def test_a_batterys_properties_are_named_if_all_are_on_the_mains():
    mains = "battery: mains\nself_discharge: 3 %"
    assert load(mains).unused == ["self_discharge is not used, since no case has a battery."]
    assert load(f"{mains}\ntopology.relays: 1\nrelay_battery: 1 Ah").unused == []


def test_sections_and_values_sweep_together():
    scenario = load("""
        topology: [line, {shape: grid, sensors: [4, 9]}]
        link: {type: [6lowpan, mesh], ttl: [3, 5]}
        seeds: [7, 0]""")
    labels = [scenario.label(case) for case in scenario.cases]
    assert (len(set(labels)), scenario.seeds) == (9, [7, 0])
    assert labels[:2] == ["line, sensors 10, 6lowpan", "line, sensors 10, mesh, ttl 3"]


def test_a_random_topology_follows_its_seed():
    (case,) = load("topology: {shape: random, sensors: 50, relays: 4, gateways: 2}").cases
    assert case.nodes(1) == case.nodes(1) != case.nodes(2)
    assert all(0 <= node.x <= 10 * 50**0.5 >= node.y >= 0 for node in case.nodes(1))


def test_positions_as_a_spreadsheet_saves_them():
    text = "Site plan\r\n\r\nName;Role;X;Y\r\n007;Gateway;0;0\r\n;;;\r\nCafé;;-1,5;2 m\r\n"
    Path("nodes.csv").write_bytes(text.encode("utf-16"))
    nodes = load("topology: {file: nodes.csv}").cases[0].nodes(1)
    assert [(n.name, n.role, n.x, n.y) for n in nodes] == [
        ("007", "gateway", 0, 0),
        ("Café", "sensor", -1.5, 2),
    ]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("a,gateway,0,0\na,sensor,1,1", "line 3: two nodes"),
        ("a,gatway,0,0", 'line 2: "gatway" is not known Did you mean gateway?'),
        ("a,gateway,nan,0", "line 2"),
        ("a,gateway,0", "line 2"),
        ("a,gateway,1,5,2,5", "more cells"),
        ('a,gateway,"1,500",0', "thousands"),
        ('a,gateway,"0,5",1.500', "y: 1.500 could be thousands"),
        ('a,gateway,"1,250.5",0', 'x: "1,250.5" is no plain number'),
        ("a,sensor,0,0", "no gateway"),
        ("Total,,9,9", "looks like a sum"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_positions(rows, said):
    Path("nodes.csv").write_text(HEADER + rows)
    found = refusal("topology: {file: nodes.csv}")
    assert found.startswith("nodes.csv")
    assert said in found
