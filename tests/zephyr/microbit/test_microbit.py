# SPDX-License-Identifier: Apache-2.0
"""samples/microbit in QEMU's micro:bit, with the installed `ioe gateway` at the end of its line."""

import json
import os
import re
import select
import time
from pathlib import Path

from command import AT, PASSPHRASE, ioe, start
from qemu import boot, least_unused_stack

PARTITION = ("--address", "0x3c000", "--size", "0x4000")
PATIENCE_SECONDS = 200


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

    device = boot("pump.hex")
    gateway = start("gateway", "--bundle", "bundle", "--state", "state", "--inbox", "fleet/public")
    unread = dict.fromkeys((device.stdout, gateway.stdout, gateway.stderr), "")

    def lines():
        deadline = time.monotonic() + PATIENCE_SECONDS
        while ready := select.select(list(unread), [], [], max(0, deadline - time.monotonic()))[0]:
            data = os.read(ready[0].fileno(), 65536)
            assert data
            *whole, unread[ready[0]] = (unread[ready[0]] + data.decode()).split("\n")
            yield from ((ready[0], each.strip()) for each in whole)

    try:
        for pipe, line in lines():
            print(line[:200], flush=True)
            assert "FATAL" not in line
            if pipe is device.stdout:
                if re.fullmatch("[0-9a-f]+", line):
                    print(json.dumps({"from": "line", "hex": line}), file=gateway.stdin, flush=True)
            elif (said := json.loads(line)).get("type") == "downlink":
                print(said["hex"], file=device.stdin, flush=True)
            elif said.get("event") == "renewal_request":
                ioe(
                    "renew",
                    *AT,
                    "--requests",
                    "state/requests",
                    "--out",
                    "fleet/public",
                    "--days",
                    365,
                )
            elif said.get("type") == "reading" and said["expires"] > time.strftime(
                "%F", time.gmtime(soon + 86400)
            ):
                break
        else:
            raise AssertionError("no reading came under the new key")
        assert least_unused_stack("z_main_stack") >= 128
    finally:
        for each in (device, gateway):
            each.kill()
            each.wait()
    (row,) = ioe("status", *AT, "--state", "state", "pump")["devices"]
    assert (said["text"], row["bulletin"]) == ("21.5 C", 2)
