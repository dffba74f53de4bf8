# SPDX-License-Identifier: Apache-2.0
"""A new gateway can tell a reading in flight from a replay only by what the old one delivered."""

import json
import re
import time
from pathlib import Path

from ioe._core import constant
from ioe._files import files, json_forms, output
from ioe._files.failures import BadInput
from ioe._gateway.gateway import Gateway
from ioe._gateway.line_stream import LINE_MAX

RECEIPT = re.compile(r"[0-7][0-9a-f]{15}-[0-9a-f]{32}-[0-9a-f]{8}")
# A payload is in hex, as text and perhaps as evidence.
OUTPUT_LINE_MAX = 4 * LINE_MAX

# From the start of an epoch until it is closed.
LIFE_SECONDS = constant("LEDGER_EPOCH_SECONDS") + constant("LEDGER_OPEN_SECONDS")
Mark = tuple[int, bytes, int]


def _mark_in(line: bytes, name: str) -> Mark | None:
    # A torn line was never handed on. A whole one may follow it with no break between.
    line = line[max(0, line.rfind(output.LINE_START)) :]
    if output.is_torn(line):
        return None
    match json.loads(line):
        # The receipt of one that was resent is another gateway's.
        case {"type": "private" | "downlink"} | {"resent": True}:
            return None
        case {"gateway": other} if other != name:
            return None
        case {"receipt": str(receipt)} if RECEIPT.fullmatch(receipt):
            return json_forms.mark_in(receipt)
    raise ValueError("it has no receipt")


def _last_epoch_in(path: Path, name: str, generation: int) -> list[Mark]:
    """Before that generation. An unreadable line stops it: that reading could be replayed."""
    marks: list[Mark] = []
    number = 0
    try:
        with path.open("rb") as file:
            while line := file.readline(OUTPUT_LINE_MAX + 1):
                number += 1
                if len(line.removesuffix(b"\n")) > OUTPUT_LINE_MAX:
                    raise ValueError("it is too long")
                if line.strip() and (mark := _mark_in(line, name)) and mark[0] >> 32 < generation:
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
        raise BadInput(
            f"{path} has no reading of an earlier gateway",
            "Check --after, and use the bundle from after `ioe rollover gateway`.",
        )
    return marks


def inherit(gateway: Gateway, path: Path) -> None:
    """It takes effect once, so --after may stay on the command line."""
    generation = gateway.identity.generation
    if gateway.ledger.get("heir") == generation:
        return
    marks = _last_epoch_in(path, gateway.name, generation)
    epoch, note = marks[0][0], path.with_name(f"{path.name}.taken")
    if time.time() - epoch % 2**32 > LIFE_SECONDS:
        gateway.tell({"event": "ignored", "cause": "the lines of --after are over a week old"})
    elif note.is_file() and files.read(note) == b"%d\n" % epoch:
        # That state may have accepted readings which these lines do not show.
        gateway.tell({"event": "ignored", "cause": "another state has taken the lines of --after"})
    else:
        files.write(note, b"%d\n" % epoch)
        with gateway.ledger.db:
            gateway.ledger.inherit(marks)
            gateway.ledger.set("heir", generation)
