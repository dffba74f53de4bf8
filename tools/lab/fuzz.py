# SPDX-License-Identifier: Apache-2.0
"""`make fuzz`: runs each fuzzer for a time. Corpora, logs and findings stay in build/fuzz/runs."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from lab.checkout import BUILD, ROOT, ToolError, require_built, run_tool

RUNS = BUILD / "fuzz/runs"
IN_C = (
    "keys",
    "messages",
    "bulletins",
    "handshakes",
    "node",
    "shell",
    "card",
    "links",
    "console",
    "pqid",
    "isogenies",
)
IN_PYTHON = ("fleet", "scenario", "files")


def fuzz(name: str, seconds: int) -> bool:
    """False if it found something."""
    corpus, log = RUNS / name, RUNS / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    if name in IN_C:
        program = [str(require_built(BUILD / f"fuzz/tests/fuzz/fuzz_{name}"))]
    else:
        program = [sys.executable, str(ROOT / "tests/fuzz/tool.py"), name]
    options = [f"-max_total_time={seconds}", "-timeout=120", f"-artifact_prefix={RUNS}/{name}-"]
    with log.open("w") as output:
        code = subprocess.call([*program, *options, corpus], stdout=output, stderr=output, cwd=RUNS)
    done = re.search(r"^Done (\d+) runs in (\d+)", log.read_text(errors="replace"), re.M)
    if code or done is None:
        print(f"{name}: FAILED; see {log.relative_to(ROOT)}", flush=True)
        return False
    print(f"{name}: {int(done[1]):,} inputs in {done[2]} s, and no finding", flush=True)
    return True


def main() -> None:
    every = (*IN_C, *IN_PYTHON)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(every)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each (default: 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(every) or min(arguments.seconds, arguments.jobs) < 1:
        parser.error(f"name some of {', '.join(every)}, and give positive numbers")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(
            pool.map(lambda name: fuzz(name, arguments.seconds), arguments.names or every)
        )
    if not all(results):
        raise ToolError("a fuzzer has found something")


if __name__ == "__main__":
    run_tool(main)
