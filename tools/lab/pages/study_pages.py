# SPDX-License-Identifier: Apache-2.0
"""The files of docs/generated that describe a study's scenario and results, from ioe._sim."""

from collections.abc import Iterator, Mapping

import yaml

from ioe._sim import (
    boards,
    case,
    columns,
    coordinates,
    document,
    mobility,
    positions,
    report,
    runner,
    scenario,
    schema,
    schemes,
    units,
)
from ioe._sim.fields import Field, Section
from lab.pages.layout import definitions, page, text_table
from lab.studies import SCENARIOS

UNITS = {
    "Time": units.TIME,
    "Length": units.LENGTH,
    "Speed": units.SPEED,
    "Size": units.SIZE,
    "Charge": units.CHARGE,
    "Current": units.CURRENT,
    "Voltage": units.VOLTAGE,
    "Frequency": units.FREQUENCY,
    "Energy": units.ENERGY,
}
LIMITS = {
    "Nodes in a run": schema.NODES_MAX,
    "Readings in a run": case.READINGS_MAX,
    "Polls of sleeping mesh nodes in a run": case.POLLS_MAX,
    "Waypoints in a run": mobility.WAYPOINTS_MAX,
    "Announcements, or bulletins, over all nodes of a run": case.NEWS_MAX,
    "Revoked devices in a run": schema.REVOKED_MAX,
    "Cases in a study": document.CASES_MAX,
    "Seeds in a study": schema.SEEDS_MAX,
    "Runs in a study": scenario.RUNS_MAX,
    "Readings in a study": scenario.READINGS_MAX,
    "Nodes over all runs of a study": scenario.NODE_ROWS_MAX,
    "Bytes of a scenario": document.SIZE_MAX,
    "Bytes of a file of positions": positions.SIZE_MAX,
    "Metres from the first gateway, for a place in degrees": coordinates.METRES_MAX,
    "Bytes of a run's pcap file": runner.PCAP_BYTES_MAX,
    "Maps in a report": report.MAPS_MAX,
}


def _default(name: str, field: Field) -> str:
    generated = {f"topology.{each}": value for each, value in case.GENERATED.items()}
    if name in generated:
        return field.show(generated[name])
    if name in schema.LORAWAN_DEFAULTS:
        return f"{field.default}; {field.show(schema.LORAWAN_DEFAULTS[name])} on `lorawan`"
    return field.default or ""


def _lines(section: Section, prefix: str = "") -> Iterator[list[str]]:
    for key, field in section.fields.items():
        name = prefix + key
        if isinstance(field, Section):
            yield from _lines(field, f"{name}.")
            continue
        links = schema.links_with(key) if prefix == "link." else ()
        notes = [f"Only on {' and '.join(f'`{each}`' for each in links)}."] * bool(links)
        notes += [f"`{prefix[:-1]}` is short for it."] * (key == section.shorthand)
        yield [f"`{name}`", _default(name, field), field.takes, " ".join([field.meaning, *notes])]


def _settings(section: Section) -> str:
    return text_table(["Setting", "Default", "Takes", "Meaning"], _lines(section))


def _boards(profiles: Mapping[str, boards.Profile]) -> str:
    def values(board: boards.Board) -> Iterator[str]:
        return (each.show(board.values[name]) for name, each in boards.DIMENSIONS.items())

    lines = (
        [
            f"`{name}`",
            profile["about"],
            f"`{profile['target']}`",
            *values(boards.Board.of({"name": name}, "6lowpan", profiles)),
        ]
        for name, profile in profiles.items()
    )
    headers = ["Name", "Is", *(f"`{name}`" for name in ("cpu", *boards.DIMENSIONS))]
    sources = "These are for `6lowpan`. [`boards/power`](../../boards/power) has their sources."
    return f"{sources}\n\n{text_table(headers, lines)}"


def _scenario() -> str:
    known, profiles = schemes.built_in(), boards.profiles()
    section = schema.of_cases(known, profiles)
    declared = schema.of_declared_board(profiles, {each["target"] for each in profiles.values()})
    questions = {
        path.stem: yaml.safe_load(path.read_text(encoding="utf-8"))["question"].strip()
        for path in sorted(SCENARIOS.glob("*.yaml"))
    }
    spellings = (
        [name, *(" ".join(f"`{unit}`" for unit in group) for group in (it.units, it.ambiguous))]
        for name, it in UNITS.items()
    )
    sections = {
        "Settings": _settings(section),
        "Settings that are not swept": definitions("Setting", scenario.OTHERS),
        "Units": text_table(["Of", "In any letter case", "Refused as ambiguous"], spellings),
        "Schemes": definitions("Name", {name: each.about for name, each in known.items()}),
        "Boards": _boards(profiles),
        "A declared scheme": _settings(schema.DECLARED),
        "A declared board": _settings(declared),
        "Columns of a file of positions": definitions("Column", positions.COLUMNS, as_code=False),
        "Limits": text_table(["Of", "At most"], ([of, f"{n:,}"] for of, n in LIMITS.items())),
        "Shipped scenarios": text_table(
            ["Name", "Asks"], ([f"`{name}`", text] for name, text in questions.items())
        ),
    }
    return page("A study's scenario", "[Network studies](../network.md) has examples.", sections)


def _results() -> str:
    sections = {
        "Files": definitions("File", columns.FILES),
        "Metrics": definitions("Metric", columns.METRICS),
        "cases.csv": definitions("Column", columns.CASES),
        "nodes.csv": definitions("Column", columns.NODES),
        "messages.csv": definitions("Column", columns.MESSAGES),
        "Outcomes": definitions("Outcome", columns.OUTCOMES),
        "summary.json": definitions("Key", columns.SUMMARY),
        "A case in summary.json": definitions("Key", columns.CASE),
        "An estimate in summary.json": definitions("Key", columns.ESTIMATE),
    }
    introduction = (
        "A metric is of the honest sensors, unless its row says otherwise. "
        "[Network studies](../network.md#read-the-report) explains the report."
    )
    return page("A study's results", introduction, sections)


def pages() -> dict[str, str]:
    return {"scenario.md": _scenario(), "results.md": _results()}
