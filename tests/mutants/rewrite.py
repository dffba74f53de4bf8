# SPDX-License-Identifier: Apache-2.0

"""Finds the checks in a C file, and puts a switch on each. Every line keeps its number."""

import re
from dataclasses import dataclass

ERROR = r"IOE_ERR_(?!BACKEND|CANCELLED)\w+"
# A condition's clauses are checks of their own. Each pattern gives the word that joins them.
CONDITIONS = {
    rf"\bif \(([^{{;]*)\) \{{\s+(?:return |err = |ioe_read_fail\(&?reader, ){ERROR}": "||",
    rf"\breturn ([^;?]*?)\s+\? 0\s+: {ERROR};": "&&",
    rf"\breturn ([^;?]*?)\s+\? {ERROR}\s+: 0;": "||",
}
OTHER_ERROR = rf"(?:[?:] |^\treturn )({ERROR})"
# The other calls fail only if a backend does, or pass on an error of one of these.
CHECKING_CALL = (
    r"IOE_TRY\(((?:[\w>.-]*(?:check|verify|admit|decode|validate|read_end|_open|_take_|look_up"
    r"|exact|read_other|read_padded|name_peer|ioe_random|agree)\w*\([^;]*|\w+(?:\.|->)error))\);"
)


@dataclass(frozen=True)
class Check:
    file: str
    line: int
    text: str

    def __str__(self):
        return f"{self.file}:{self.line}: {self.text}"


def clauses(text, start, end, joint):
    depth = 0
    for at in range(start, end):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth == 0 and text.startswith(joint, at):
            yield start, at
            start = at + len(joint)
    yield start, end


def rewrite(file, text, checks):
    """Adds to `checks`, whose positions are the numbers of the switches."""
    insertions, covered = [], set()

    def switch(start, end, before, after):
        number, shown = len(checks), text[start:end]
        line = text.count("\n", 0, end) + 1
        # An error's name alone would not tell one check from the next.
        shown = text.splitlines()[line - 1] if re.fullmatch(ERROR, shown) else shown
        checks.append(Check(file, line, " ".join(shown.split())))
        insertions.extend([(start, before.format(number)), (end, after.format(number))])

    for pattern, joint in CONDITIONS.items():
        for found in re.finditer(pattern, text):
            covered.update(range(*found.span()))
            after = ") && !is_removed({}))" if joint == "||" else ") || is_removed({}))"
            for span in clauses(text, *found.span(1), joint):
                switch(*span, "((", after)
    for pattern in (OTHER_ERROR, CHECKING_CALL):
        for found in re.finditer(pattern, text, re.M):
            if found.start(1) not in covered:
                switch(*found.span(1), "unless_removed({}, ", ")")
    for at, addition in sorted(insertions, reverse=True):
        text = text[:at] + addition + text[at:]
    return text
