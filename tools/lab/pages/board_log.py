# SPDX-License-Identifier: Apache-2.0
"""`make import`: adds the times that `ioe bench` printed on a board to docs/benchmarks.md.

The log may have prompts, colours, time stamps, log messages and other commands. A run that failed
or is cut short is refused. `make figures` keeps the rows that were imported.
"""

import argparse
import os
import re
import statistics
from collections import defaultdict
from pathlib import Path

from lab.bench.figures import BOARD, COMMITTED, Figures, Row
from lab.checkout import ToolError, run_tool
from lab.pages import marked_tables

MAX_LOG_BYTES = 16 << 20
MAX_NAME_LENGTH = 80
USAGE = "make import LOG=capture.log BOARD='nRF52840 DK, 64 MHz' SCHEME=cls.p256"

# Colours, cursor movements and window titles; then the other controls, less tab and backspace.
CONTROLS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*|\x1b[78\\]|[\0-\x07\x0b-\x1f]")
# A prompt or a terminal's time stamp may come before any of these.
COMMAND = re.compile(r"\bioe\s+bench\s+(\d+)(?:\s+\d+)?$")
TIME = re.compile(r"(?:^|[\s\]])(sign|verify)\s+(\S+)\s+us$")
VERDICT = re.compile(r"(?:^|[\s\]])(ok|error: .*)$")
LOG_MESSAGE = re.compile(r"<(?:dbg|inf|wrn|err)> |^[DIWE]: ")


def as_shown(line: str) -> str:
    shown: list[str] = []
    for character in CONTROLS.sub("", line):
        if character in "\b\x7f":
            del shown[-1:]
        else:
            shown.append(character)
    return "".join(shown).strip()


def read_times(log: str) -> dict[str, float]:
    """Seconds by operation: the median of the log's runs, which must all have ended well."""
    times, handles, open_run = defaultdict[str, list[int]](list), set[str](), 0
    handle = ""
    for number, line in enumerate(map(as_shown, re.split(r"\r*\n|\r", log)), 1):
        if LOG_MESSAGE.search(line):
            continue
        if command := COMMAND.search(line):
            handle = command[1]
        elif time := TIME.search(line):
            if not re.fullmatch(r"[1-9][0-9]{0,9}", time[2]):
                raise ToolError(f"line {number}: {time[2][:20]!r} is not a time in microseconds")
            if time[1] == "sign" and open_run:
                break
            if time[1] == "verify" and not open_run:
                raise ToolError(f"line {number}: this time comes without a line `sign ... us`")
            times[time[1]].append(int(time[2]))
            open_run = open_run or number
        elif open_run and (verdict := VERDICT.search(line)):
            if verdict[1] != "ok":
                raise ToolError(f"line {number}: a run failed. Take it out of the log.")
            open_run = 0
        if open_run == number and handle:
            handles.add(handle)
    if open_run:
        raise ToolError(f"line {open_run}: this run does not end with `ok`. Is the log cut short?")
    if not times:
        raise ToolError("the log has no output of `ioe bench`, such as `sign 7600 us`")
    if len(handles) > 1:
        raise ToolError("the log times more than one key. Give each a log of its own.")
    return {name: statistics.median(each) / 1e6 for name, each in times.items()}


def read_log(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_LOG_BYTES + 1)
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from error
    if len(data) > MAX_LOG_BYTES:
        raise ToolError(f"{path} is over {MAX_LOG_BYTES >> 20} MiB. Cut it down to the runs.")
    # All that matters is ASCII, and a serial line adds noise.
    return data.decode("ascii", errors="ignore")


def with_board(figures: Figures, board: str, scheme: str, times: dict[str, float]) -> Figures:
    """The times replace any that this board had for the same operations."""
    schemes = sorted({row.op.removesuffix(".sign") for row in figures if row.op.endswith(".sign")})
    schemes = [each for each in schemes if each.startswith(("cls.", "bls", "pqid."))]
    if scheme not in schemes:
        raise ToolError(f"SCHEME is the signing key's, and one of: {' '.join(schemes)}")
    if not (board.strip() and board.isprintable() and len(board) <= MAX_NAME_LENGTH):
        raise ToolError(f"BOARD is one line of 1 to {MAX_NAME_LENGTH} characters")
    target = BOARD + board.strip()
    new = [Row(f"{scheme}.{name}", target, seconds=time) for name, time in times.items()]
    return Figures([*new, *figures])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, usage=USAGE)
    for name in ("log", "board", "scheme"):
        parser.add_argument(f"--{name}", default=os.environ.get(name.upper()))
    arguments = parser.parse_args()
    if not all(vars(arguments).values()):
        raise ToolError(f"LOG, BOARD and SCHEME are all needed, as in:\n{USAGE}")
    times = read_times(read_log(Path(arguments.log).expanduser()))
    marked_tables.publish_boards(
        with_board(Figures.read(COMMITTED), arguments.board, arguments.scheme, times)
    )
    for name, seconds in times.items():
        print(f"{arguments.scheme}.{name}: {seconds * 1e3:.3f} ms")
    print(f"Written to {COMMITTED} and {marked_tables.BENCHMARKS}")


if __name__ == "__main__":
    run_tool(main)
