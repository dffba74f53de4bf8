# SPDX-License-Identifier: Apache-2.0
"""A scenario file: its cases, its seeds, and what tells the cases apart."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ioe._files.values import quoted
from ioe._sim import boards, declared_boards, fields, positions, schema, schemes
from ioe._sim.case import Case
from ioe._sim.document import Document, Settings, walk, with_defaults
from ioe._sim.units import LENGTH

RUNS_MAX = 10_000
READINGS_MAX = 60_000_000
NODE_ROWS_MAX = 5_000_000
# The settings that are not swept.
OTHERS = {
    "name": "The report's heading",
    "question": "The question that stands under it",
    "seeds": "How many runs each case gets, which is 3 by default, or a list of the seeds",
    "schemes": "Declared schemes, by name",
    "boards": "Declared boards, by name. Each may also have `timings`, by the benchmark's rows, as "
    "times or in `cycles`. A row that ends in `@peer` is the ECDSA library's.",
    "published": "Others' figures to show beside ours: a list of `where` (settings that a case "
    "has), `time`, `energy` and `source`",
}
# What a case must have for some settings to have any effect.
NEEDS: tuple[tuple[str, Callable[[Case], object], tuple[str, ...]], ...] = (
    ("a node that only relays", lambda case: case.has_relays, ("relay_battery",)),
    (
        "a battery",
        lambda case: case.has_batteries,
        ("usable_capacity", "self_discharge"),
    ),
    ("sessions", lambda case: case.scheme.handshake, ("traffic.readings_per_session",)),
    (
        "sensors that sleep",
        lambda case: case.has_sleepers,
        ("link.poll_interval", "link.friend_queue"),
    ),
    (
        "a spreading factor of auto",
        lambda case: case["link.spreading_factor"] == 0,
        ("link.margin",),
    ),
    (
        "the 6lowpan link",
        lambda case: case["link.type"] == "6lowpan",
        ("link.security", "link.frame_retries"),
    ),
    (
        "sensors that sleep on 6lowpan",
        lambda case: case["link.type"] == "6lowpan" and case.has_sleepers,
        ("link.fast_poll",),
    ),
    (
        "relays on 6lowpan",
        lambda case: (
            case["link.type"] == "6lowpan" and (case.has_relays or case["topology.relays"])
        ),
        ("link.relay_sleep",),
    ),
    ("a node that moves", lambda case: case.moves, ("mobility.pause", "mobility.moving")),
    (
        "any security",
        lambda case: case.scheme.authenticates,
        ("enrolment", "bulletin.at", *(f"upkeep.{name}" for name in schema.UPKEEP)),
    ),
    (
        "a duration that is longer",
        lambda case: case["upkeep.bulletin_every"] < case["duration"],
        ("upkeep.bulletin_every",),
    ),
    ("a bulletin that revokes", lambda case: case["bulletin.at"] is not None, ("upkeep.proofs",)),
    (
        "cryptography that can be skipped",
        lambda case: case["compute"] == "real" or case.scheme.can_be_skipped,
        ("compute",),
    ),
)


def _values(settings: Settings) -> dict[str, Any]:
    return {name: value for name, (value, _) in settings.items()}


class Scenario:
    def __init__(self, path: Path, figures: Path) -> None:
        self._document = document = Document(path)
        self.path, self.text = path, document.text
        members = document.members(document.root, "a scenario")
        self._others = {name: members.pop(name)[1] for name in OTHERS if name in members}
        self.name: str = self._text("name", 200) or path.stem
        self.question: str = self._text("question", 2000)
        self.seeds = self._seeds()

        known, cycles = self._schemes(), boards.read_cycles(figures)
        profiles = declared_boards.read(document, self._others.get("boards"), cycles)
        self._section = section = schema.of_cases(known, profiles)
        self._fields = dict(walk(section))
        read = cache(lambda file: positions.read(file, self._fields))
        combinations = document.combine(members, section, also=tuple(OTHERS))
        cases = [
            Case(path, with_defaults(each, section), known, profiles, cycles, read)
            for each in combinations
        ]
        # A setting that only a mesh has makes no second case of another link.
        self.cases = list({tuple(case.values.values()): case for case in cases}.values())
        given = {name for each in combinations for name in each}
        self.swept = [
            name
            for name in self._fields
            if len(
                {case[name] for case in self.cases}
                - ({None} if name.startswith(("link", "topology")) else set())
            )
            > 1
            and (name in given or name not in schema.LORAWAN_DEFAULTS)
        ]
        self._check(cases, combinations)
        self.published = self._published()
        self.unused = [
            *self._unused(known, given),
            *declared_boards.unused(
                profiles, [board for case in self.cases for board in case.boards]
            ),
        ]

    def _text(self, name: str, longest: int) -> str:
        node = self._others.get(name)
        return "" if node is None else str(self._document.scalar(node, fields.text(longest), name))

    def _seeds(self) -> list[int]:
        document, node = self._document, self._others.get("seeds")
        if node is None:
            return [1, 2, 3]
        if not isinstance(node, yaml.SequenceNode):
            return list(
                range(1, document.scalar(node, fields.count(1, schema.SEEDS_MAX), "seeds") + 1)
            )
        seeds = [
            document.scalar(each, schema.SEED, "seeds") for each in document.items(node, "seeds")
        ]
        if len(set(seeds)) < len(seeds) or len(seeds) > schema.SEEDS_MAX:
            raise document.refuse(
                node,
                f"a seed repeats, or there are too many; list up to {schema.SEEDS_MAX:,}",
            )
        return seeds

    def _schemes(self) -> dict[str, schemes.Scheme]:
        document, known = self._document, schemes.built_in()
        if (entries := self._others.get("schemes")) is None:
            return known
        if not isinstance(entries, yaml.MappingNode):
            raise document.refuse(
                entries, "schemes declares new ones; to choose some, write `scheme:`"
            )
        for key, node in document.members(entries, "schemes").values():
            name = document.scalar(key, schema.NAME, "a scheme's name")
            if name in known:
                raise document.refuse(
                    key, f"there is a scheme {quoted(name)} already; rename yours"
                )
            given = with_defaults(document.single(node, schema.DECLARED, name), schema.DECLARED)
            try:
                known[name] = schemes.declared(_values(given))
            except ValueError as error:
                raise document.refuse(key, f"{name}: {error}") from None
        return known

    def _check(self, cases: list[Case], combinations: list[Settings]) -> None:
        seeds = len(self.seeds)
        for total, most, what in (
            (len(self.cases), RUNS_MAX, "runs"),
            (sum(case.readings for case in self.cases), READINGS_MAX, "readings"),
            (sum(case.node_count for case in self.cases), NODE_ROWS_MAX, "nodes"),
        ):
            if total * seeds > most:
                text = (
                    f"a study has at most {most:,} {what}, and this has {total * seeds:,}; split it"
                )
                raise self._document.refuse(self._others.get("seeds", self._document.root), text)
        types = {case["link.type"] for case in cases}
        for each, links in schema.LINKS_WITH.items():
            for case, given in zip(cases, combinations, strict=True):
                if (name := f"link.{each}") in given and types.isdisjoint(links):
                    text = f"only a {' or '.join(links)} link has {name}"
                    raise case.refuse(f"{text}; remove it, or set `type: {links[0]}`", name)
        layouts = {(*case.section("topology").values(), case["link.range"]) for case in self.cases}
        # In a sweep of layouts, some may be out of reach on purpose.
        widest = max(
            self.cases, key=lambda case: 999 if case["link.ttl"] is None else case["link.ttl"]
        )
        is_fixed = len(layouts) == 1 and not any(case.moves for case in self.cases)
        if is_fixed and not any(n.hops and n.sends for n in widest.nodes(self.seeds[0])):
            reach = LENGTH.show(self.cases[0]["link.range"])
            text = f"no sensor reaches a gateway in hops of {reach}; add relays, range or TTL"
            raise self.cases[0].refuse(text, "link.range", "topology.spacing", "topology")

    def _unused(self, known: Mapping[str, schemes.Scheme], given: set[str]) -> list[str]:
        """A sentence for each thing in the files that has no effect on any case."""
        files = {case["topology.file"]: case.file_notes for case in self.cases}
        declared = known.keys() - schemes.built_in().keys()
        chosen = {case["scheme"] for case in self.cases}
        return [
            *(f"Of {file}, {note}" for file, notes in files.items() for note in notes),
            *(
                f"{name} is not used, since no case has {what}."
                for what, has, names in NEEDS
                for name in names
                if name in given and not any(map(has, self.cases))
            ),
            *(
                f"The scenario's {name} is not used for sensors, since each has its own."
                for name in positions.SETTINGS.values()
                if name in given and all(all(c.is_own(name) or [False]) for c in self.cases)
            ),
            *["The column sleep is not used on lorawan, where every sensor sleeps."]
            * any(c["link.sleep"] is None and any(c.is_own("link.sleep")) for c in self.cases),
            *(
                f"The scheme {quoted(name)} is not used, since `scheme:` does not name it."
                for name in sorted(declared - chosen)
            ),
            *["The relays are not used on lorawan, which has none."]
            * any(case.leaves_out_relays for case in self.cases),
        ]

    def _published(self) -> dict[int, dict[str, Any]]:
        """Others' figures, by the index of each case that they are to stand beside."""
        document, found = self._document, dict[int, dict[str, Any]]()
        section = schema.of_published(self._section)
        for node in (
            document.items(self._others["published"], "published")
            if "published" in self._others
            else ()
        ):
            given = _values(document.single(node, section, "published"))
            where = {name[6:]: value for name, value in given.items() if name.startswith("where.")}
            matches = [
                i for i, case in enumerate(self.cases) if where.items() <= case.values.items()
            ]
            if not matches or "source" not in given:
                raise document.refuse(
                    node, "it has no source, or its `where` fits no case; give both"
                )
            found |= {
                i: {name: given.get(name) for name in ("source", "time", "energy")} for i in matches
            }
        return found

    def shown(self, case: Case) -> Mapping[str, str]:
        """Every setting that applies, as it could be written."""
        return {
            name: self._fields[name].show(value)
            for name, value in case.values.items()
            if value is not None
        }

    def label(self, case: Case) -> str:
        return self.describe(case, self.swept) or self.shown(case)["scheme"]

    def describe(self, case: Case, names: Iterable[str], equals: str = " ") -> str:
        shown = self.shown(case)

        def part(name: str) -> str:
            is_plain = name in (
                "scheme",
                "link.type",
                "topology.shape",
                "topology.file",
                "board.name",
            )
            short = re.sub(r"^(topology|mobility|traffic|link|misbehaving)\.", "", name)
            short = re.sub(r"[._]", " ", short.replace("bulletin.also", "also"))
            return shown[name] if is_plain else f"{short}{equals}{shown[name]}"

        return ", ".join(part(name) for name in names if name in shown)
