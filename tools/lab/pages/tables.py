# SPDX-License-Identifier: Apache-2.0
"""The tables of the benchmark's rows."""

import re
from collections.abc import Iterable

from tabulate import tabulate

from lab.bench import cycles, targets
from lab.bench.figures import (
    AVR,
    BOARD,
    CARD,
    CORTEX_M0PLUS,
    CORTEX_M4,
    COUNTS,
    ENGINE,
    FLASH,
    FLEET,
    HOST,
    PER_KIB,
    RV32IMAC,
    Figures,
    Row,
)
from lab.bench.firmware import LOGIN_SUITES
from lab.bench.measurements import PARTS
from lab.pages import papers

MISSING = "not measured"
# Where a backend or peer has no such operation, or a call writes no such record.
NONE = "-"

LOGINS = tuple(f"{suite}." for suite in LOGIN_SUITES)
# What is in none of these groups goes in a last one.
GROUPS = {
    "signatures": ("cls.",),
    "pairings": ("pairing.", "gsc.", "bls.", "idka."),
    "parts for the papers": ("yeh.", "ricci.", "fares."),
}
COST_HEADERS = ["instructions", "cycles*", "on flash*", "ms*", "mJ*", "stack"]
UNITS = {CORTEX_M4: "M cycles*", CORTEX_M0PLUS: "M cycles*", RV32IMAC: "M instr.", AVR: "M cycles"}


def markdown(
    headers: list[str], lines: Iterable[list[str]], left: int = 1, if_empty: str = "Not measured."
) -> str:
    """The first `left` columns are text, and the others numbers."""
    if not (cells := list(lines)):
        return if_empty
    align = ["left"] * left + ["right"] * (len(headers) - left)
    return tabulate(cells, headers, tablefmt="pipe", disable_numparse=True, colalign=align)


def whole(value: int | None) -> str:
    return MISSING if value is None else f"{value:,}"


def rounded(value: float | None, unit: float = 1) -> str:
    """To three digits, or to a whole number, but no finer than thousandths."""
    if value is None:
        return MISSING
    return f"{value / unit:,.{sum(value / unit < limit for limit in (1, 10, 100))}f}"


def ratio(theirs: float | None, ours: float | None) -> str:
    return f"{theirs / ours:.2f}x" if theirs and ours else NONE


def compared(theirs: int | None, ours: int | None) -> str:
    if theirs is None:
        return NONE
    # A ratio to next to nothing says nothing.
    return rounded(theirs, 1e6) + (f" ({ratio(theirs, ours)})" if ours and ours > 1000 else "")


def cost(row: Row) -> list[str]:
    spent = rounded(row.milliseconds), rounded(row.millijoules)
    return [*(whole(getattr(row, name)) for name in COUNTS), *spent, whole(row.stack_bytes)]


def peers_of(figures: Figures, op: str, target: str) -> list[Row]:
    return [row for row in figures.on(target) if row.op == op and not row.impl.startswith("ioe")]


def verdict(target: targets.Target) -> str:
    return "**missed**" if target.verdict == "missed" else target.verdict


def headline(figures: Figures, target: str = CORTEX_M4) -> str:
    is_m4 = target == CORTEX_M4

    def line(goal: targets.Target) -> list[str]:
        row = figures.get(goal.name, target)
        best = min(peers_of(figures, row.op, target), key=lambda it: it.count or 0, default=None)
        return [
            row.op,
            verdict(goal),
            f"{goal.ceiling / 1e6:,g}",
            rounded(goal.reached, 1e6),
            *([rounded(row.cycles_flash, 1e6), *cost(row)[3:]] if is_m4 else []),
            f"{best.impl} {compared(best.count, goal.reached)}" if best else NONE,
        ]

    headers = ["op", "", "target", UNITS[target], *COST_HEADERS[2:] * is_m4, "fastest peer"]
    return markdown(headers, map(line, targets.on(figures, target)), left=2)


def on_another_core(figures: Figures, target: str) -> str:
    rows = figures.on(target)
    others = list(dict.fromkeys(row.impl for row in rows if row.impl != "ioe"))

    def line(row: Row) -> list[str]:
        theirs = (compared(figures.get(row.op, target, impl).count, row.count) for impl in others)
        return [row.op, rounded(row.count, 1e6), whole(row.stack_bytes), *theirs]

    lines = (line(row) for row in rows if row.impl == "ioe")
    return markdown(["op", UNITS[target], "stack", *others], lines)


def against(goals: Iterable[targets.Target], what: str, unit: str) -> str:
    lines = ([each.name, verdict(each), whole(each.ceiling), whole(each.reached)] for each in goals)
    return markdown([what, "", "target", unit], lines, left=2)


def missed(figures: Figures) -> str:
    lines = (
        [goal.name, core, f"{goal.ceiling / 1e6:,g}", f"{rounded(goal.reached, 1e6)} {UNITS[core]}"]
        for core in UNITS
        for goal in targets.on(figures, core)
        if goal.verdict == "missed"
    )
    return markdown(["op", "on", "target", "reached"], lines, left=2, if_empty="None is missed.")


def beside_the_papers(figures: Figures) -> str:
    def line(title: str, cell: papers.Cell) -> list[str]:
        result = papers.reproduce(cell, figures)
        ours = NONE if result.value is None else rounded(result.value)
        platforms = [cell.platform, f"{result.platform}: {result.status}"]
        return [f"{title}: {cell.item}", *platforms, rounded(cell.published), ours]

    lines = (
        line(table.title, cell)
        for table in papers.TABLES
        for cell in table.cells
        if cell.is_headline
    )
    return markdown(["table", "theirs on", "ours on", "their ms", "our ms"], lines, left=3)


def beside_lpqs(figures: Figures) -> str:
    def line(title: str, cell: papers.Cell) -> list[str]:
        result = papers.reproduce(cell, figures)
        show = "{:,.0f}".format if cell.unit == "bytes" else rounded
        values = [NONE if each is None else show(each) for each in (cell.published, result.value)]
        return [f"{title}: {cell.item}", f"{result.platform}: {result.status}", cell.unit, *values]

    lines = (
        line(table.title, cell)
        for table in papers.lpqs.TABLES
        for cell in table.cells
        if cell.source and cell.published
    )
    return markdown(["table", "ours on", "unit", "paper", "ours"], lines, left=3)


def beside_the_peers(figures: Figures) -> str:
    lines = []
    for ours in figures.on(CORTEX_M4):
        if ours.impl == "ioe" and (peers := peers_of(figures, ours.op, CORTEX_M4)):
            # A ratio to next to nothing says nothing.
            base = ours.cycles if (ours.cycles or 0) > 1000 else None
            lines += [[ours.op, "ioe", *cost(ours), ""]]
            lines += [["", peer.impl, *cost(peer), ratio(peer.cycles, base)] for peer in peers]
    return markdown(["op", "impl", *COST_HEADERS, "cycles to ours"], lines, left=2)


def operations(figures: Figures, group: str | None) -> str:
    def group_of(op: str) -> str | None:
        return next((name for name, starts in GROUPS.items() if op.startswith(starts)), None)

    rows = [
        row
        for row in figures.on(CORTEX_M4)
        if row.impl.startswith("ioe")
        and not row.op.startswith(LOGINS)
        and not row.op.endswith(PER_KIB)
        and group_of(row.op) == group
    ]
    others = list(dict.fromkeys(row.impl for row in rows if row.impl != "ioe"))

    def line(op: str) -> list[str]:
        ours = figures.get(op)
        theirs = (figures.get(op, impl=impl).cycles for impl in others)
        costs = cost(ours) if ours.instructions is not None else [NONE] * len(COST_HEADERS)
        return [op, *costs, *(compared(count, ours.cycles) for count in theirs)]

    return markdown(["op", *COST_HEADERS, *others], map(line, dict.fromkeys(r.op for r in rows)))


def per_kib(figures: Figures) -> str:
    def line(row: Row) -> list[str]:
        uno = figures.get(row.op, AVR).cycles
        return [row.op, *cost(row)[:-1], NONE if uno is None else whole(uno)]

    rows = by_op([row for row in figures.on(CORTEX_M4) if row.op.endswith(PER_KIB)])
    return markdown(["op", *COST_HEADERS[:-1], "ATmega328P cycles"], map(line, rows))


def logins(figures: Figures) -> str:
    on_cortex_m4 = {row.op for row in figures.on(CORTEX_M4)}

    def line(op: str) -> list[str]:
        row, host = figures.get(op), figures.get(op, HOST)
        sized = row if op in on_cortex_m4 else host
        emulated = [rounded(row.cycles, 1e6), rounded(row.cycles_flash, 1e6), *cost(row)[3:]]
        return [
            op,
            *(emulated if op in on_cortex_m4 else [NONE] * len(emulated)),
            rounded(host.milliseconds),
            *(whole(size) if size else NONE for size in (sized.secret_bytes, sized.public_bytes)),
        ]

    ops = dict.fromkeys(row.op for start in LOGINS for row in figures if row.op.startswith(start))
    headers = ["op", "M cycles*", *COST_HEADERS[2:], "host ms", "secret", "public"]
    return markdown(headers, map(line, ops))


def by_op(rows: list[Row]) -> list[Row]:
    """Ours first."""
    return sorted(rows, key=lambda row: (row.op, row.impl != "ioe"))


def avr(figures: Figures) -> str:
    rows = by_op([row for row in figures.on(AVR) if not row.op.endswith(PER_KIB)])
    lines = (
        [row.op, row.impl, whole(row.cycles), *cost(row)[3:], whole(row.flash_bytes)]
        for row in rows
    )
    return markdown(["op", "impl", "cycles", "ms", "mJ*", "stack", "flash"], lines, left=2)


def engine(figures: Figures, of_targets: bool) -> str:
    goals = {each.name: each for each in targets.on(figures, ENGINE)}
    published = papers.fares.cycles_by_row()

    def line(op: str) -> list[str]:
        ours, software = figures.get(op, ENGINE).cycles, figures.get(op).cycles
        goal = [verdict(goals[op]), whole(goals[op].ceiling)] if of_targets else []
        others = (
            f"{whole(each)} ({ratio(each, ours)})" if each else NONE
            for each in (software, published.get(op))
        )
        return [op, *goal, whole(ours), *others]

    ops = goals if of_targets else [row.op for row in figures.on(ENGINE) if row.op not in goals]
    headers = ["op", *["", "target"] * of_targets, "cycles*", "in software*", "Fares et al."]
    return markdown(headers, map(line, ops), left=1 + of_targets)


def card(figures: Figures) -> str:
    def line(row: Row) -> list[str]:
        times = rounded(row.wait_seconds, 1e-3), rounded(row.milliseconds)
        return [row.op, rounded(row.cycles, 1e6), whole(row.line_bytes), *times]

    headers = ["op", "M cycles*", "characters", "ms of waiting*", "ms in all*"]
    return markdown(headers, map(line, figures.on(CARD)))


def gateway(figures: Figures) -> str:
    def line(row: Row) -> list[str]:
        rate = rounded(1 / row.seconds if row.seconds else None)
        ours = figures.get(row.op, HOST).seconds
        return [row.op, row.impl, rate, "" if row.impl == "ioe" else ratio(row.seconds, ours)]

    rows = by_op([row for row in figures.on(HOST) if not row.op.startswith((*LOGINS, FLEET))])
    return markdown(["op", "impl", "per second", "time to ours"], map(line, rows), left=2)


def fleet(figures: Figures) -> str:
    def line(row: Row) -> list[str]:
        target = targets.FLEET_SECONDS.get(row.op)
        megabytes = rounded(row.peak_bytes and row.peak_bytes / 1e6)
        return [row.op, rounded(row.seconds), "" if target is None else str(target), megabytes]

    rows = [row for row in figures.on(HOST) if row.op.startswith(FLEET)]
    rows.sort(key=lambda row: (row.op.split(".")[2], len(row.op)))
    return markdown(["op", "seconds", "target", "peak MB"], map(line, rows))


def flash(figures: Figures) -> str:
    rows = {title: figures.get(FLASH + part.lower()) for part, title in PARTS.items()}
    lines = ([t, whole(row.flash_bytes), whole(row.static_ram_bytes)] for t, row in rows.items())
    return markdown(["part", "flash", "static RAM"], lines)


def boards(figures: Figures) -> str:
    def line(row: Row) -> list[str]:
        name = re.sub(r"([!-+/:-@\[-`{-~])", r"\\\1", row.target.removeprefix(BOARD))
        return [name, row.op, rounded(row.milliseconds), rounded(figures.get(row.op).milliseconds)]

    if not figures.of_boards():
        return "None is imported: nothing here has run on a physical board."
    headers = ["board", "op", "measured ms", "nRF52840 ms*"]
    return markdown(headers, map(line, figures.of_boards()), left=2)


def model_check(figures: Figures) -> str:
    def line(op: str, published: int) -> list[str]:
        row = figures.get(op, impl="p256-cortex-m4")
        modelled = (
            f"{count:,} ({100 * (count / published - 1):+.1f} %)" if count else MISSING
            for count in (row.cycles, row.cycles_flash)
        )
        return [op, whole(published), *modelled]

    headers = ["P256-Cortex-M4", "published cycles", "cycles*", "on flash*"]
    return markdown(headers, (line(*each) for each in cycles.PUBLISHED.items()))


def of_benchmarks(figures: Figures) -> dict[str, str]:
    return {
        "targets": headline(figures),
        "memory targets": against(targets.of_memory(figures), "memory", "bytes"),
        "targets on the card": against(targets.on_card(figures), "card.signcrypt", "reached"),
        "card": card(figures),
        "targets on the Uno": headline(figures, AVR),
        **{f"targets on {core}": headline(figures, core) for core in (CORTEX_M0PLUS, RV32IMAC)},
        **{core: on_another_core(figures, core) for core in (CORTEX_M0PLUS, RV32IMAC)},
        "targets with the engine": engine(figures, of_targets=True),
        "engine": engine(figures, of_targets=False),
        "peers": beside_the_peers(figures),
        "papers": beside_the_papers(figures),
        **{group: operations(figures, group) for group in GROUPS},
        "other operations": operations(figures, None),
        "per KiB": per_kib(figures),
        "logins": logins(figures),
        "beside lpqs": beside_lpqs(figures),
        "flash": flash(figures),
        "atmega328p": avr(figures),
        "gateway": gateway(figures),
        "fleet": fleet(figures),
        "boards": boards(figures),
        "cycle model": model_check(figures),
    }
