# SPDX-License-Identifier: Apache-2.0
"""A whole study: its runs, and the folder of its results."""

import fcntl
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import metadata
from pathlib import Path

from ioe._files import files
from ioe._files.failures import BadInput, SystemFailure
from ioe._sim import answer, captures, columns, exports, paired, report, runner, simulator, tables
from ioe._sim.results import Result
from ioe._sim.runner import Run
from ioe._sim.scenario import Scenario
from ioe._sim.summary import FORMAT, CaseSummary, Json, Point
from ioe._sim.sweeps import Sweeps, spread

SUMMARY, NODES, MESSAGES, REPORT = "summary.json", "nodes.csv", "messages.csv", "report.html"
OUTPUTS = (SUMMARY, NODES, MESSAGES, REPORT)
# Its presence also shows that the folder's other files are ours.
LOCK = Path("runs/lock")
EXPORTED = LOCK.with_name("exported")

Progress = Callable[[int, int], AbstractContextManager[runner.Watcher]]


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    if not (folder / LOCK).is_file():
        for name in OUTPUTS:
            if (folder / name).exists():
                raise BadInput(
                    f"{folder / name} is there, and no study's runs beside it",
                    "Choose another --out.",
                )
    files.make_output_folder(folder)
    files.make_folder(folder / LOCK.parent)
    with (folder / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(
                f"another study is writing to {folder}", "Choose another --out."
            ) from None
        yield


def _gather(
    scenario: Scenario, runs: Sequence[Sequence[Run]], folder: Path
) -> tuple[list[Point], list[report.Map]]:
    points, maps = list[Point](), list[report.Map]()
    mapped = spread(range(len(runs)), report.MAPS_MAX)
    with (
        tables.opened(folder / NODES, columns.NODES) as nodes,
        tables.opened(folder / MESSAGES, columns.MESSAGES) as messages,
    ):
        for index, of_case in enumerate(runs):
            summary = CaseSummary(scenario, index)
            for run in of_case:
                if (output := run.output()) is None:
                    raise SystemFailure(f"{run.path} has gone", "Run this again.")
                summary.add(result := Result(run.case, run.seed, output))
                nodes.writerows(tables.node_rows(index + 1, summary.label, result))
                messages.writerows(tables.message_rows(index + 1, summary.label, result))
            points.append(summary.as_point())
            if index in mapped:
                maps.append((summary.label, summary.nodes))
    return points, maps


def _publish(
    scenario: Scenario, points: Sequence[Point], maps: Sequence[report.Map], folder: Path
) -> tuple[Json, list[str]]:
    sweeps = Sweeps(scenario, points)
    pairs = paired.break_evens(sweeps)
    summary: Json = FORMAT | {
        "name": scenario.name,
        "question": scenario.question,
        "answer": answer.sentences(sweeps, pairs),
        "modelled": True,
        "ioe": metadata.version("ioe"),
        "seeds": scenario.seeds,
        "swept": scenario.swept,
        "unused": scenario.unused,
        "cases": [each.entry | {"over_none": paired.over_none(sweeps, each)} for each in points],
        "break_even": [each.as_json() for each in pairs],
        "scenario": scenario.text,
    }
    files.write(folder / SUMMARY, (json.dumps(summary, indent=1) + "\n").encode())
    drawings = report.drawings(sweeps, pairs, maps)
    files.write(folder / REPORT, report.html(summary, drawings).encode())
    contents = {
        "cases.csv": tables.cases_csv(sweeps).encode(),
        "cases.tex": tables.cases_latex(summary["cases"]).encode(),
        **{f"{exports.FIGURES}/{each.name}.svg": each.svg for each in drawings},
        **{f"{exports.FIGURES}/{each.name}.pdf": each.pdf for each in drawings},
    }
    notes = exports.replace(folder, contents, folder / EXPORTED)
    return summary, notes + [report.NO_MATPLOTLIB] * (not report.can_draw())


def conduct(
    scenario: Scenario,
    folder: Path,
    progress: Progress,
    on_build: Callable[[], None],
    jobs: int | None = None,
    scheduler: str | None = None,
    pcap: bool = False,
) -> tuple[Json, list[str]]:
    """The summary, and a note for each file that could not be written.

    `progress` is given the number of runs, and how many were kept from before.
    """
    places = {case["topology.file"] for case in scenario.cases} - {None}
    inputs = {
        each.resolve() for each in (scenario.path, *map(scenario.path.parent.joinpath, places))
    }
    for name in OUTPUTS:
        if (folder / name).resolve() in inputs:
            raise BadInput(f"the results would replace {folder / name}", "Choose another --out.")
    with _claimed(folder):
        runs = [
            [Run.of(case, seed, folder / LOCK.parent) for seed in scenario.seeds]
            for case in scenario.cases
        ]
        distinct = {run.path: run for of_case in runs for run in of_case}
        due = [
            run
            for run in distinct.values()
            if run.output() is None or (pcap and not run.pcap.exists())
        ]
        if due and scheduler is None:
            simulator.program(on_build)
        with progress(len(distinct), len(distinct) - len(due)) as advance:
            if due and scheduler is not None:
                runner.run_on_cluster(due, scheduler, advance)
            else:
                runner.run_here(due, jobs or runner.cores(), advance, pcap)
        captures.name(scenario, runs, folder)

        return _publish(scenario, *_gather(scenario, runs, folder), folder)
