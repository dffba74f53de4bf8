# SPDX-License-Identifier: Apache-2.0

"""Builds the mutants, runs the host's tests, and then runs again those that each check refused.

An argument is a pattern that chooses checks by their "file:line: text", or else a path that begins
with tests/, to be run in place of the usual tests.
"""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from host.calls import binding
from ioe._fleet import Device
from lab.checkout import BUILD, ROOT
from mutants.redundant import is_redundant
from mutants.rewrite import rewrite
from support import nodes

TREE = BUILD / "mutants"
BUILT = TREE / "build/sanitize"
HERE = Path(__file__).parent
MUTATED = re.compile(
    r"module/(schemes|wire|transport|fleet)/(?!courier|fragment|reassembler|error)"
)
OTHER_PRESETS = ("sanitize-32", "sanitize-mbedtls")
STORIES = (
    "life_cycle",
    "gateways",
    "revocation_at_scale",
    "root",
    "status",
    "small_frames",
    "commands",
    "logins",
    "post_quantum",
    "post_quantum_renewal",
)
COVERAGE_MIN = 95
# Of the processor's time, so that a busy machine gives the same result.
SECONDS_FOR_A_CHECK, SECONDS_IF_REDUNDANT = 20, 2
NO_CHECK = -1


def build():
    checks = []
    TREE.mkdir(parents=True, exist_ok=True)
    for entry in ROOT.iterdir():
        if entry.name not in ("build", "module") and not (TREE / entry.name).exists():
            (TREE / entry.name).symlink_to(entry)
    for path in sorted(each for each in (ROOT / "module").rglob("*") if each.is_file()):
        name, text = str(path.relative_to(ROOT)), path.read_text()
        if MUTATED.match(name) and path.suffix in (".c", ".h"):
            text = rewrite(name.removeprefix("module/"), text, checks)
        copy = TREE / name
        if not copy.exists() or copy.read_text() != text:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text)
    flags = f"-fsanitize=address -fPIC -include {HERE}/switch.h --coverage"
    # Counting in the arithmetic would take most of the time.
    flags += " -fprofile-filter-files=module/[fsw]"
    options = [f"-DCMAKE_C_FLAGS={flags}", "-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"]
    quiet = {"check": True, "stdout": subprocess.DEVNULL, "env": os.environ | {"LD_PRELOAD": ""}}
    subprocess.run(["cmake", "-S", TREE, "--preset=sanitize", "-Wno-dev", *options], **quiet)
    subprocess.run(["ninja", "-C", BUILT, "probe"], **quiet)
    for other in OTHER_PRESETS:
        if not (BUILT.parent / other).exists():
            (BUILT.parent / other).symlink_to(BUILD / other)
    for counts in BUILT.rglob("*.gcda"):
        counts.unlink()
    return checks


def processor_time():
    return time.process_time() + os.times().children_user + os.times().children_system


class Mutants:
    """A plugin for pytest."""

    def __init__(self, checks, chosen):
        self.checks, self.chosen, self.survivors = checks, chosen, []
        library = binding.Library("sanitize").c
        self.removed = ctypes.c_int.in_dll(library, "probe_removed")
        self.fired = (ctypes.c_ubyte * len(checks)).in_dll(library, "probe_fired")
        self.write_counts = library.probe_write_counts
        # A test that fails whenever it is run again would seem to catch every mutant.
        self.is_repeatable = cache(lambda item: not self.fails_without(NO_CHECK, item, 60))

    def fails_without(self, number, item, seconds):
        if (child := os.fork()) == 0:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            signal.alarm(60 + 20 * int(seconds))
            self.removed.value = number
            os._exit(any(report.failed for report in runtestprotocol(item, log=False)))
        return os.waitpid(child, 0)[1] != 0

    def is_caught(self, number, tests):
        is_listed = is_redundant(self.checks[number])
        deadline = processor_time() + (SECONDS_IF_REDUNDANT if is_listed else SECONDS_FOR_A_CHECK)
        return any(
            self.fails_without(number, item, seconds) and self.is_repeatable(item)
            for seconds, item in sorted(tests, key=lambda test: test[0])
            if processor_time() < deadline
        )

    def pytest_runtestloop(self, session):
        refused, items = defaultdict(list), session.items
        for item, following in zip(items, [*items[1:], None], strict=True):
            ctypes.memset(self.fired, 0, len(self.fired))
            start = processor_time()
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            for number in (number for number, fired in enumerate(self.fired) if fired):
                refused[number].append((processor_time() - start, item))
        self.write_counts()
        print(f"\nRemoving each of {len(self.chosen)} checks", flush=True)
        for number, check in enumerate(self.checks):
            if check in self.chosen and not self.is_caught(number, refused[number]):
                self.survivors.append(check)
                if not is_redundant(check):
                    how = "fails without" if refused[number] else "is refused by"
                    print(f"\nNo test {how} {check}", flush=True)
                    for _, item in refused[number][:3]:
                        print(f"  tried: {item.nodeid}", flush=True)
        return True


def coverage(folder):
    """The share of lines that ran. A header's line counts once."""
    command = ["gcov", "--json-format", "--stdout", *BUILT.rglob("*.gcno")]
    reports = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ran = defaultdict(bool)
    for report in map(json.loads, reports.splitlines()):
        for file in (each for each in report["files"] if f"module/{folder}/" in each["file"]):
            for line in file["lines"]:
                ran[file["file"], line["line_number"]] |= line["count"] > 0
    return 100 * sum(ran.values()) / len(ran)


def main():
    checks = build()
    named = [each.removeprefix("tests/") for each in sys.argv[1:] if each.startswith("tests/")]
    pattern = "|".join(each for each in sys.argv[1:] if not each.startswith("tests/"))
    if not (chosen := [each for each in checks if re.search(pattern, str(each))]):
        sys.exit(f"error: no check matches {pattern}")
    binding.BUILD = nodes.BUILD = BUILT.parent
    # So that `ioe gateway` runs the mutants too, where the tests call it in this process.
    Device.__init__.__defaults__ = (nodes.sanitized(),)
    os.environ["IOE_TEST_NODES"] = "40"
    plugin = Mutants(checks, chosen)
    is_fleet_alone = all(each.file.startswith("fleet/") for each in chosen)
    tests = ("host/fleet" if is_fleet_alone else "host", *(f"tool/test_{e}.py" for e in STORIES))
    folders = ("fleet",) if is_fleet_alone else ("schemes", "wire", "fleet")
    if named:
        tests, folders = named, ()
    arguments = [f"--ignore={ROOT}/tests/host/backends"]
    arguments += [
        "-q",
        "-pno:faulthandler",
        "-k",
        " and ".join(f"not {preset}" for preset in (*OTHER_PRESETS, "manuals")),
    ]
    code = pytest.main([*(str(ROOT / "tests" / each) for each in tests), *arguments], [plugin])
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        sys.exit("error: the tests did not run")
    shares = {folder: coverage(folder) for folder in folders}
    for folder, share in shares.items():
        print(f"{share:.1f} % of the lines of {folder}/ ran")
    missed = [check for check in plugin.survivors if not is_redundant(check)]
    caught = len(chosen) - len(plugin.survivors)
    print(
        f"A test fails without each of {caught} of {len(chosen)} checks;"
        f" {len(plugin.survivors) - len(missed)} of the rest are listed in redundant.py"
    )
    if code != pytest.ExitCode.OK:
        sys.exit("error: tests fail with every check in place")
    sys.exit(bool(missed) or any(share < COVERAGE_MIN for share in shares.values()))


main()
