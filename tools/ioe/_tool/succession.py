# SPDX-License-Identifier: Apache-2.0
"""A new gateway can tell a reading in flight from a replay only by what the old one delivered."""

import json
import re
import time
from pathlib import Path

from ioe._tool import shapes
from ioe._tool.failures import BadInput
from ioe._tool.gateway import Gateway
from ioe._tool.ledger import EPOCH_SECONDS, NUMBER_MASK, OPEN_SECONDS
from ioe._tool.line_stream import LINE_MAX

RECEIPT = re.compile(r"[0-7][0-9a-f]{15}-[0-9a-f]{32}-[0-9a-f]{8}")
# A payload is in hex, as text and perhaps as evidence.
OUTPUT_LINE_MAX = 4 * LINE_MAX

Mark = tuple[int, bytes, int]


def _mark_in(line: bytes) -> Mark | None:
    match json.loads(line):
        case {"type": "private"}:
            return None
        case {"receipt": str(receipt)} if RECEIPT.fullmatch(receipt):
            return shapes.mark_in(receipt)
    raise ValueError("it has no receipt")


def last_epoch_in(path: Path) -> list[Mark]:
    """A line that cannot be read stops it: that reading could be replayed."""
    marks: list[Mark] = []
    number = 0
    try:
        with path.open("rb") as file:
            while line := file.readline(OUTPUT_LINE_MAX):
                number += 1
                if line.strip() and (mark := _mark_in(line)):
                    if marks and mark[0] > marks[0][0]:
                        marks.clear()
                    if not marks or mark[0] == marks[0][0]:
                        marks.append(mark)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}", "Check --after.") from None
    except (ValueError, RecursionError) as error:
        cause = f"{path}, line {number}, is not a gateway's: {error}"
        raise BadInput(cause, "Give the lines as `ioe gateway` printed them.") from None
    if not marks:
        raise BadInput(f"{path} has no reading", "Check --after, or leave it out.")
    return marks


def inherit(gateway: Gateway, marks: list[Mark]) -> None:
    """Once that epoch is too old to be open, --after may stay on the command line to no effect."""
    epoch = marks[0][0]
    if epoch >> 32 >= gateway.identity.generation:
        raise BadInput(
            "the lines of --after are not those of an earlier gateway",
            "Use the bundle from after `ioe rollover gateway`, and only the old gateway's lines.",
        )
    if time.time() - (epoch & NUMBER_MASK) > EPOCH_SECONDS + OPEN_SECONDS:
        gateway.tell({"event": "ignored", "cause": "the lines of --after are over a week old"})
        return
    with gateway.ledger.db:
        gateway.ledger.inherit(marks)
