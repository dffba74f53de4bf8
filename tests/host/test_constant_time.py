# SPDX-License-Identifier: Apache-2.0
import re
import subprocess

import pytest

from lab.checkout import BUILD

REPORTED = 99


def valgrind(*arguments):
    program = BUILD / "valgrind/tests/host/constant_time"
    command = ["valgrind", "--quiet", f"--error-exitcode={REPORTED}", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("arguments", [[], ["--cid"]], ids=["classical", "cid"])
def test_no_branch_or_address_depends_on_a_secret(arguments):
    result = valgrind(*arguments)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    # This build has the research suites.
    assert re.fullmatch(r"WARNING: .* insecure .*\n", result.stderr)


def test_a_planted_leak_is_reported():
    assert valgrind("--leak").returncode == REPORTED
