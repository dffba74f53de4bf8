# SPDX-License-Identifier: Apache-2.0

"""Builds the fuzzer of Zephyr's `ioe` command in the user's west workspace, and seeds it."""

import os
import subprocess
from pathlib import Path

import ioe
from ioe import bulletin, cls
from lab.checkout import BUILD, ROOT, ToolError

FOLDER = BUILD / "fuzz/shell"
NOW = 1_800_000_000


def seeds() -> list[str]:
    master_key, authority = cls.setup()
    pending, request = cls.request(authority, b"pump")
    response = cls.issue(master_key, request, ioe.Identity(b"pump"))
    signer = cls.Signer(key := cls.accept(pending, response))
    bulletin_key, issuer = bulletin.keygen()
    news = bulletin.issue(bulletin_key, ioe.Policy(NOW), 1)
    trust = f"enrol import 1 {authority.hex()}\n"
    return [
        "info\nkeys\nstats\nstatus\nenrol lock\nenrol destroy 1",
        "enrol generate 1 receiver\npublic 1\nenrol generate 2 bls-pop\nsign 2 'a b'",
        f'{trust}enrol begin 2 1 "\\x70ump" 00\nenrol finish 2 {response.hex()}',
        f"{trust}enrol import 2 {key.hex()}\ntime {NOW}\nsign 2 x\npublic 2\nrenew\nrenew 00",
        f"{trust}verify 1 x {signer.sign(b'x').hex()} {signer.public_key.hex()}\nbench 1 1",
        f"enrol import 3 {issuer.hex()}\nbulletin 3 {news.hex()}",
    ]


def prepare(corpus: Path) -> Path:
    """Returns the program."""
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_text(seed)
    source = ROOT / "tests/zephyr/shell_fuzzer"
    command = ["west", "build", "-b", "native_sim/native/64", "-d", str(FOLDER), str(source)]
    clang = {"ZEPHYR_TOOLCHAIN_VARIANT": "llvm", "LLVM_TOOLCHAIN_PATH": "/usr/lib/llvm-16"}
    try:
        subprocess.run(command, env=os.environ | clang, check=True, stdout=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ToolError(f"west could not build the shell's fuzzer: {error}") from None
    return FOLDER / "zephyr/zephyr.exe"
