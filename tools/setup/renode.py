# SPDX-License-Identifier: Apache-2.0
"""Install Renode from conda-forge under a prefix, with a launcher that needs no activation."""

import asyncio
import os
import shlex
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

SPEC = "renode-cli ==1.16.1"
LAUNCHER = """#!/bin/sh
export CONDA_PREFIX={prefix}
export DOTNET_ROOT="$CONDA_PREFIX/lib/dotnet" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_LTTNG=0
export LD_LIBRARY_PATH="$CONDA_PREFIX/lib"
exec "$CONDA_PREFIX/bin/renode" "$@"
"""


async def install_renode(prefix: Path) -> None:
    records = await solve(["conda-forge"], [SPEC], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


def main(prefix: Path, launcher: Path) -> int:
    print(f"==> Installing Renode 1.16.1 (conda-forge, about 310 MB) into {prefix}", flush=True)
    try:
        asyncio.run(install_renode(prefix))
    except Exception as error:  # rattler's exceptions share no narrower base class
        print(
            f"error: could not install Renode: {error}\n"
            "  Run this again, or install Renode 1.16 yourself and put `renode` on PATH.",
            file=sys.stderr,
            flush=True,
        )
        return 1
    launcher.parent.mkdir(parents=True, exist_ok=True)
    launcher.write_text(LAUNCHER.format(prefix=shlex.quote(str(prefix.resolve()))))
    launcher.chmod(0o755)
    return 0


if __name__ == "__main__":
    # rattler's threads outlive its calls, and can crash an interpreter that is shutting down.
    os._exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
