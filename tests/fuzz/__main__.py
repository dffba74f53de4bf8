# SPDX-License-Identifier: Apache-2.0
"""Runs one of `targets` with Atheris. Usage: python -m fuzz NAME [OPTION...] CORPUS|FINDING"""

import os
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path

import atheris
import pytest

from fuzz.reader import dispatch, seeds_of

name = sys.argv.pop(1)
sys.argv[-1] = str(corpus := Path(sys.argv[-1]).resolve())
# Atheris cannot instrument what the editable install's own loader imports, and would run blind.
sys.meta_path[:] = [each for each in sys.meta_path if "ScikitBuild" not in type(each).__name__]
# A sensor is all in C.
with nullcontext() if name == "sensors" else atheris.instrument_imports(include=["ioe", "yaml"]):
    target = import_module(f"fuzz.targets.{name}")
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    readers = list(target.readers(pytest.MonkeyPatch()))
    for number, seed in enumerate(seeds_of(readers) if corpus.is_dir() else ()):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, partial(dispatch, readers))
    atheris.Fuzz()
