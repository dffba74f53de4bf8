# SPDX-License-Identifier: Apache-2.0
"""samples/microbit in QEMU's micro:bit, with the installed `ioe gateway` at the end of its line."""

import time
from pathlib import Path

from command import AT, PASSPHRASE, ioe
from qemu import boot, ending, least_unused_stack, serve_until_renewed

PARTITION = ("--address", "0x3c000", "--size", "0x4000")


def test_a_full_bulletin_a_renewal_and_a_reading(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    ioe("init", "fleet", "--schemes", "cls")
    stolen, soon = [f"stolen-{number:03}" for number in range(60)], int(time.time()) + 864000
    Path("fleet.csv").write_text(
        "\n".join(["id,expires", f"pump,{soon}", *(f"{each}," for each in stolen)])
    )
    ioe("enrol", *AT, "--csv", "fleet.csv", "--out", "keys")
    ioe(
        "emit",
        "keys/pump.keys",
        *AT,
        "--format",
        "flash",
        *PARTITION,
        "--lock",
        "--out",
        "pump.hex",
    )
    ioe("revoke", *AT, *stolen[:55])
    assert 950 < Path("fleet/public/bulletin.ioe").stat().st_size <= 1024
    ioe("export", *AT, "--out", "bundle")

    with ending(boot("pump.hex")) as device:
        said = serve_until_renewed(device, "reading", soon)
        assert least_unused_stack("z_main_stack") >= 128
    (row,) = ioe("status", *AT, "--state", "state", "pump")["devices"]
    assert (said["text"], row["bulletin"]) == ("21.5 C", 2)
