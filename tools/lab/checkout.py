# SPDX-License-Identifier: Apache-2.0
"""Where things are in a checkout, and how the tools report a failure."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
DEPS = ROOT / ".deps"


class ToolError(Exception):
    """A failure whose message is all that the user needs."""


def require_built(file: Path) -> Path:
    if not file.is_file():
        raise ToolError(f"{file} is not built. Use the `make` targets, which build it first.")
    return file


def replace_file(path: Path, text: str) -> None:
    """Leaves the old file whole if the writing fails."""
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def run_program(program: Path, *arguments: str | Path, stdin: str = "") -> str:
    """Runs one of our host programs and returns its output."""
    require_built(program)
    result = subprocess.run(
        [program, *arguments], input=stdin, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise ToolError(f"{program.name} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def run_tool(main: Callable[[], None]) -> None:
    try:
        main()
    except ToolError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
