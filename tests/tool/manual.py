# SPDX-License-Identifier: Apache-2.0
"""Runs the commands that a page of the manual shows, and holds them to the output that it shows."""

import os
import re
import subprocess

from lab.checkout import ROOT


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert found
    return found


def follow(page, programs):
    """In the current folder. "…" in the output stands for any text."""
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M)
    for command, shown in steps:
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        pattern = ".*".join(map(re.escape, shown.split("…")))
        assert re.fullmatch(pattern, result.stdout, re.S), f"{command}\n{result.stdout}"
        assert (result.returncode != 0) == ("error: " in shown), command
    return len(steps)
