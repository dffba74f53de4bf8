# SPDX-License-Identifier: Apache-2.0
"""Runs the commands that a page of the manual shows, and holds them to the output that it shows."""

import os
import re
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

# Twister's Python has no `lab`.
ROOT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 600


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert found
    return found


@contextmanager
def _step(command, shown, programs):
    """One that ends in "&" has to show its output, and then runs until the context ends."""
    pattern = re.compile(".*".join(map(re.escape, shown.split("…"))), re.S)
    is_background = command.endswith(" &")
    script = f"exec {command.removesuffix(' &')}" if is_background else command
    with NamedTemporaryFile() as file:
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", script],
            env=os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.STDOUT,
        )
        try:
            output, deadline = Path(file.name).read_text, time.monotonic() + PATIENCE_SECONDS
            while process.poll() is None and not (is_background and pattern.match(output())):
                assert time.monotonic() < deadline, f"{command}\n{output()}"
                time.sleep(0.05)
            if is_background:
                assert process.poll() is None, f"{command}\n{output()}"
            else:
                assert pattern.fullmatch(output()), f"{command}\n{output()}"
                assert (process.returncode != 0) == ("error: " in shown), f"{command}\n{output()}"
            yield
        finally:
            process.terminate()
            process.wait()


def follow(page, programs):
    """In the current folder. "…" in the output stands for any text."""
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M)
    with ExitStack() as running:
        for command, shown in steps:
            running.enter_context(_step(command, shown, programs))
    return len(steps)
