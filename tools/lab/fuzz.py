# SPDX-License-Identifier: Apache-2.0
"""`make fuzz`: runs each fuzzer for a time. Corpora, logs and findings stay in build/fuzz/runs."""

import argparse
import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab.checkout import BUILD, ROOT, ToolError, run_tool

RUNS, PROGRAMS = BUILD / "fuzz/runs", BUILD / "fuzz/tests/fuzz"
CORE = PROGRAMS / "libfuzz_core.so"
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
# The rest are in tests/fuzz/targets. These two also drive the C library, under the sanitizers.
WITH_CORE = ("sensors", "gateways")
IN_PYTHON = (*WITH_CORE, "files", "images", "vaults", "ports", "sheets", "scenario")


def _log_of(name: str) -> Path:
    return RUNS / f"{name}.log"


def _fail(name: str, how: str) -> bool:
    print(f"{name}: {how}; see {_log_of(name).relative_to(ROOT)}", flush=True)
    return False


def build(name: str) -> bool:
    if name not in (*IN_C, *WITH_CORE):
        return True
    command = ["make", "build-fuzz", f"TARGETS=fuzz_{name if name in IN_C else 'core'}"]
    with _log_of(name).open("w") as output:
        code = subprocess.call(command, stdout=output, stderr=output, cwd=ROOT)
    return code == 0 or _fail(name, "DOES NOT BUILD")


def _environment(name: str) -> dict[str, str]:
    own = {"LLVM_PROFILE_FILE": f"{RUNS}/{name}.profraw", "PYTHONPATH": str(ROOT / "tests")}
    if name in WITH_CORE:
        # Atheris brings that library.
        own["LD_PRELOAD"] = f"{sysconfig.get_path('platlib')}/asan_with_fuzzer.so"
        # Python never frees all it has, and a record of its every stack would fill the memory.
        own["ASAN_OPTIONS"] = "detect_leaks=0:detect_odr_violation=0:malloc_context_size=0"
    return os.environ | own


def fuzz(name: str, seconds: int) -> bool:
    """False if it found something."""
    (corpus := RUNS / name).mkdir(exist_ok=True)
    program = [f"{PROGRAMS}/fuzz_{name}"] if name in IN_C else [sys.executable, "-m", "fuzz", name]
    options = [f"-max_total_time={seconds}", "-timeout=120", f"-artifact_prefix={RUNS}/{name}-"]
    # Or a seed that runs the same lines as another, but for another reader, would be dropped.
    options.append("-keep_seed=1")
    with _log_of(name).open("w") as output:
        command = [*program, *options, str(corpus)]
        code = subprocess.call(
            command, stdout=output, stderr=output, cwd=RUNS, env=_environment(name)
        )
    log = _log_of(name).read_text(errors="replace")
    if code or not (done := re.search(r"^Done (\d+) runs in (\d+)", log, re.M)):
        return _fail(name, "FAILED")
    if not re.search(r"DONE +cov:", log):
        return _fail(name, "RAN BLIND, with no coverage to guide it")
    print(f"{name}: {int(done[1]):,} inputs in {done[2]} s, and no finding", flush=True)
    return True


def report_coverage() -> None:
    """Of the last run of each, in the folders that tests/fuzz/counted.txt names."""
    merged, table = RUNS / "all.profdata", RUNS / "coverage.txt"
    subprocess.run(["llvm-profdata-14", "merge", "-o", merged, *RUNS.glob("*.profraw")], check=True)
    folders = re.findall(r"module/\w+", (ROOT / "tests/fuzz/counted.txt").read_text())
    command = ["llvm-cov-14", "report", str(CORE), f"-instr-profile={merged}", *folders]
    table.write_bytes(subprocess.run(command, capture_output=True, check=True, cwd=ROOT).stdout)
    share = re.findall(r"\S+%", table.read_text().splitlines()[-1])[2]
    print(f"The inputs ran {share} of the counted lines of C; see {table.relative_to(ROOT)}")


def main() -> None:
    every = (*IN_C, *IN_PYTHON)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(every)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each (default: 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(every) or min(arguments.seconds, arguments.jobs) < 1:
        parser.error(f"name some of {', '.join(every)}, and give positive numbers")
    names = list(dict.fromkeys(arguments.names or every))
    RUNS.mkdir(parents=True, exist_ok=True)
    print("==> Building the fuzzers", flush=True)
    built = list(filter(build, names))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda name: fuzz(name, arguments.seconds), built)
        passed = [name for name, has_passed in zip(built, results, strict=True) if has_passed]
    if failed := [name for name in names if name not in passed]:
        raise ToolError(f"these failed: {', '.join(failed)}")
    if not arguments.names:
        report_coverage()


if __name__ == "__main__":
    run_tool(main)
