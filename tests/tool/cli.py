# SPDX-License-Identifier: Apache-2.0
"""Runs the command in this process, or in one of its own."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from ioe._cli import run
from ioe._files import handles, records

PASSPHRASE = "a passphrase for the tests"
COMMAND = [sys.executable, "-m", "ioe"]


@dataclass
class Result:
    code: int
    output: bytes
    errors: str

    @property
    def json(self):
        return json.loads(self.output)


def attempt(*arguments):
    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
    with redirect_stdout(output), redirect_stderr(errors):
        code = run([str(each) for each in arguments])
    return Result(code, output.buffer.getvalue(), errors.buffer.getvalue().decode())


def ioe(*arguments):
    """The JSON of a command that must succeed."""
    result = attempt(*arguments, "--json")
    assert result.code == 0, result.errors
    return result.json


def failure(*arguments):
    """The exit code and the JSON of a command that must fail."""
    result = attempt(*arguments, "--json")
    assert result.code != 0
    assert result.json["cause"].splitlines()[0] in result.errors
    assert result.json["fix"]
    return result.code, result.json


def reason(*arguments):
    code, about = failure(*arguments)
    return code, about["reason"]


def spawn(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell's background job, as these tests may be, passes on that it ignores Ctrl-C.
    command = ["env", "--default-signal=INT", *COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, text=True, **pipes | options)


def enrol(*names, authority="fleet", out="keys", options=()):
    Path("some.csv").write_text("\n".join(["id", *names]), encoding="utf-8")
    return ioe("enrol", "--authority", authority, "--csv", "some.csv", "--out", out, *options)


def statuses(authority="fleet"):
    return {each["id"]: each["status"] for each in ioe("list", "--authority", authority)}


def classical_keys(path):
    """What firmware without pqid holds of them, though the tests' build has every scheme."""
    held = records.unpack(Path(path).read_bytes())
    return [each for each in held if each not in handles.second_issuers(held)]


def record_in(path, kind):
    return records.first(records.unpack(Path(path).read_bytes()), kind)
