# SPDX-License-Identifier: Apache-2.0
"""Formatters, linters and the type checker, on every file that git knows or would add."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ioe._sim import simulator
from lab.checkout import BUILD, ROOT
from proofs.parsers import cbmc

# The first of these builds that compiles a file gives clang-tidy its flags.
PRESETS = [
    "sanitize",
    "sanitize-mbedtls",
    "sanitize-engine",
    "valgrind",
    "host",
    "python",
    "cortex-m4",
    "cortex-m4-engine",
    "cortex-m4-card",
    "cortex-m4-peers",
    "cortex-m4-logins",
    "cortex-m4-suites",
    "cortex-m0plus",
    "uno-host",
    "uno-cortex-m4",
    "uno-p192",
    "gateway-bench",
]
NEEDS_ZEPHYR = (
    "module/port/zephyr/",
    "module/links/mesh/",
    "samples/quickstart/",
    "module/links/coap/",
    "samples/coap/",
    "samples/factory/",
    "samples/microbit/",
    "samples/post_quantum/",
    "samples/mesh_sensor/",
    "samples/device/",
    "samples/mesh/",
    "tests/zephyr/",
)


def run(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def complaints(*command):
    result = run(*command)
    return "" if result.returncode == 0 else result.stdout + result.stderr or "failed"


def files(*patterns):
    found = run("git", "ls-files", "-co", "--exclude-standard", *patterns).stdout.split()
    assert found
    return [name for name in found if (ROOT / name).exists()]


def test_clang_format():
    sources = files("*.c", "*.cc", "*.h", "*.inc")
    assert not complaints("clang-format", "--dry-run", "--Werror", *sources)


@pytest.mark.parametrize("tool", ["ruff check", "ruff format --check", "mypy --strict"])
def test_python(tool):
    assert not complaints(sys.executable, "-m", *tool.split())


def c_library_of(compiler):
    search_path = run(compiler, "-xc", "-E", "-v", "/dev/null").stderr
    return re.search(r"(\S+)\nEnd of search list", search_path)[1]


def test_clang_tidy():
    preset_of, command_of = {}, {}
    for preset in reversed(PRESETS):
        commands = json.loads((BUILD / preset / "compile_commands.json").read_text())
        preset_of |= {Path(command["file"]).resolve(): preset for command in commands}
        command_of |= {Path(command["file"]).resolve(): command["command"] for command in commands}
    newlib, avr_libc = c_library_of("arm-none-eabi-gcc"), c_library_of("avr-gcc")

    def tidy(name):
        preset = preset_of.get(ROOT / name)
        if name.startswith(("netsim/", "tests/sim/")):
            standard = [] if name.endswith(".cc") else ["-std=c11"]
            flags = [name, "--", "-Wall", "-Wextra", *simulator.compiler_flags(), *standard]
        elif name.startswith("rtl/"):
            verilator = run("verilator", "--getenv", "VERILATOR_ROOT").stdout.strip()
            headers = (
                f"{verilator}/include",
                f"{verilator}/include/vltstd",
                BUILD / "engine/objects",
            )
            flags = [name, "--", "-std=c++17", *(f"-isystem{each}" for each in headers)]
        elif name.startswith("tests/proofs/parsers/"):
            # The analyzer knows nothing of CBMC's assumptions, and CBMC checks the same.
            # The C library's models cannot take that library's reserved names for parameters.
            checks = "-clang-analyzer-*,-readability-inconsistent-declaration-parameter-name"
            flags = [f"--checks={checks}", name, "--", *cbmc.compiler_flags()]
        elif name.startswith("tests/fuzz/"):
            # Its own build would take minutes, and has the options of this one.
            like = command_of[ROOT / "tests/host/probe.c"]
            shared = re.findall(r" (-[DI]\S+)", like)
            flags = [name, "--", *shared, "-Itests/support", "-DSUITES=IOE_CID_CSIDH512"]
            flags += ["-Itests/fuzz/uart", "-Isamples/uno", "-Isamples/vehicle/src"]
            flags += ["-Wall", "-Wextra", "-Werror"]
        elif preset is None:
            # Zephyr samples and the host's benchmark use nothing but the C library and our headers.
            flags = [name, "--", "-Imodule/include", "-Itests/support"]
        elif preset == "uno-p192":
            # Clang refuses GCC's other AVR flags.
            shared = re.findall(r" (-[DI]\S+|-mmcu=\S+|-isystem \S+)", command_of[ROOT / name])
            flags = [name, "--", "--target=avr", "-Os", f"-isystem{avr_libc}"]
            flags += [each.replace("-isystem ", "-isystem") for each in shared]
        elif "cortex" in preset:
            target = ["--extra-arg=--target=arm-none-eabi", f"--extra-arg=-isystem{newlib}"]
            flags = ["-p", BUILD / preset, *target, "--extra-arg=-Wno-unknown-attributes", name]
        else:
            flags = ["-p", BUILD / preset, name]
        return complaints("clang-tidy", "--quiet", *flags)

    sources = [name for name in files("*.c", "*.cc") if not name.startswith(NEEDS_ZEPHYR)]
    with ThreadPoolExecutor(2) as pool:
        found = "".join(pool.map(tidy, sources))
    assert not found, found


def test_clang_tidy_on_files_that_include_zephyr(tmp_path):
    build = os.environ.get("IOE_ZEPHYR_BUILD")
    if not build:
        pytest.skip("needs Zephyr: run Twister, and set IOE_ZEPHYR_BUILD to its output")
    commands = {}
    for database in sorted(Path(build).rglob("compile_commands.json")):
        commands |= {
            Path(each["file"]).resolve(): each for each in json.loads(database.read_text())
        }
    sources = [ROOT / name for name in files("*.c") if name.startswith(NEEDS_ZEPHYR)]
    gcc_only = r"-fno-(reorder-functions|defer-pop|printf-return-value|freestanding)"
    gcc_only += r"|--param=\S+|-mfp16-format=\w+|-mtp=\w+|--config=\S+"
    chosen = [commands[source] for source in sources]
    (tmp_path / "compile_commands.json").write_text(re.sub(gcc_only, "", json.dumps(chosen)))
    # Clang cannot read GCC's intrinsics, and none of our files uses them.
    options = ["--quiet", "--header-filter=/module/", "--extra-arg=-D_GCC_ARM_ACLE_H"]
    # What Zephyr's macros, callbacks and generated system calls set off.
    options.append(
        "--checks=-bugprone-branch-clone,-bugprone-suspicious-include,"
        "-misc-misplaced-const,-misc-unused-parameters"
    )
    names = [each["file"] for each in chosen]
    found = complaints("clang-tidy", *options, "-p", tmp_path, *names)
    assert not found, found
