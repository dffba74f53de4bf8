# SPDX-License-Identifier: Apache-2.0
"""The installed `ioe` command."""

import json
import subprocess
import sys

AT = ("--authority", "fleet")
PASSPHRASE = "a passphrase for the tests"


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "ioe", *map(str, arguments), "--json"]
    return subprocess.Popen(command, text=True, **pipes)


def ioe(*arguments, code=0, lines=""):
    process = start(*arguments)
    output, errors = process.communicate(lines)
    print(f"ioe {arguments[0]}: {output[:300]} {errors}", flush=True)
    assert process.returncode == code
    results = list(map(json.loads, output.splitlines()))
    return results if arguments[0] == "gateway" else results[0]
