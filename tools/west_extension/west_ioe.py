# SPDX-License-Identifier: Apache-2.0
"""`west ioe` is the `ioe` command, from west's own Python or else from PATH."""

import argparse
import os
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from west.commands import WestCommand


class Ioe(WestCommand):
    def __init__(self) -> None:
        summary = "enrol and revoke ioe-crypto devices, and run their gateway"
        super().__init__("ioe", summary, summary, accepts_unknown_args=True)

    def do_add_parser(self, parser_adder: Any) -> Any:
        # With no option of its own, it hands on every argument in order, --help included.
        return parser_adder.add_parser(self.name, add_help=False, description=self.description)

    def do_run(self, _: argparse.Namespace, arguments: list[str]) -> None:
        # A folder called ioe would pass for a package, but has no origin.
        if (package := find_spec("ioe")) is not None and package.origin is not None:
            os.execv(sys.executable, [sys.executable, "-P", "-m", "ioe", *arguments])
        if (program := shutil.which("ioe")) is not None:
            os.execv(program, [program, *arguments])
        checkout = shlex.quote(str(Path(__file__).resolve().parents[2]))
        self.die(f"the ioe package is not installed. Run: pip install {checkout}", exit_code=2)
