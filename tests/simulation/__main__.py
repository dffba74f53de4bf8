# SPDX-License-Identifier: Apache-2.0
"""Runs seeds on every core, and prints a line for each. The same seed gives the same line."""

import argparse
import json
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial

import pytest

from ioe._core import lib
from simulation.operator import FLEETS
from simulation.story import Story


def run(fleet, years, seed):
    with tempfile.TemporaryDirectory() as folder, chdir(folder), pytest.MonkeyPatch.context() as p:
        try:
            return {"seed": seed} | Story(p, seed, lib, fleet).run(years)
        except Exception:
            return {"seed": seed, "failure": traceback.format_exc()}


parser = argparse.ArgumentParser("make simulate ARGS=", description=__doc__)
parser.add_argument("seeds", type=int, nargs="*", default=range(1, 41))
parser.add_argument("--years", type=float, default=5)
parser.add_argument("--fleet", choices=FLEETS, default="classical")
options, has_failed = parser.parse_args(), False
with ProcessPoolExecutor() as pool:
    for result in pool.map(partial(run, options.fleet, options.years), options.seeds):
        has_failed |= bool(failure := result.pop("failure", ""))
        print(json.dumps(result), failure, flush=True)
sys.exit(has_failed)
