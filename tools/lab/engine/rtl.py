# SPDX-License-Identifier: Apache-2.0
"""Usage: python -m lab.engine.rtl [FOLDER]. Generates the engine's tables, and builds its model."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from generate.engine import outputs
from lab.checkout import BUILD, ROOT, ToolError, run_tool

RTL = ROOT / "rtl"
FOLDER = BUILD / "engine"
LIBRARY = FOLDER / "libengine.so"


def sources(folder: Path = FOLDER) -> list[Path]:
    """The folder gets the generated ones, and the headers that all include."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, generate in outputs.VERILOG.items():
        path, text = folder / name, generate() + "\n"
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
    return [*sorted(RTL.glob("*.v")), *folder.glob("*.v")]


def build(verilog: list[Path], library: Path, headers: Path = FOLDER) -> None:
    """Every warning of Verilator's lint is an error."""
    options = ["--cc", "--exe", "--build", "-j", "2", "-O3", "--savable"]
    options += ["-Wall", "--top-module", "ioe_engine"]
    options += ["--Mdir", str(library.parent / "objects"), f"-I{headers}", "-o", str(library)]
    options += ["-CFLAGS", "-fPIC", "-LDFLAGS", "-shared", "-MAKEFLAGS", "-s OPT_FAST=-O2"]
    subprocess.run(
        ["verilator", *options, *verilog, *sorted(RTL.glob("model/*.cc"))],
        check=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"OBJCACHE": shutil.which("ccache") or ""},
    )


def main() -> None:
    folder = Path(sys.argv[1]).resolve() if sys.argv[1:] else FOLDER
    if shutil.which("verilator") is None:
        raise ToolError("The engine's model needs Verilator 5, and `verilator` is not on PATH.")
    build(sources(folder), folder / LIBRARY.name, folder)


if __name__ == "__main__":
    run_tool(main)
