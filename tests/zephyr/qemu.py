# SPDX-License-Identifier: Apache-2.0
"""The image under test in QEMU's micro:bit, with its console on pipes."""

import json
import os
import re
import select
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from command import AT, ioe, start
from elftools.elf.elffile import ELFFile

PATIENCE_SECONDS = 200


def boot(flash_image, *options):
    qemu = ["qemu-system-arm", "-machine", "microbit", "-display", "none", "-serial", "stdio"]
    qemu += ["-kernel", os.environ["IOE_ELF"], "-device", f"loader,file={flash_image}"]
    qemu += ["-monitor", "unix:monitor,server,nowait", *options]
    return subprocess.Popen(qemu, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@contextmanager
def ending(process):
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def lines_of(*pipes):
    unread, deadline = dict.fromkeys(pipes, ""), time.monotonic() + PATIENCE_SECONDS
    while ready := select.select(pipes, [], [], max(0, deadline - time.monotonic()))[0]:
        data = os.read(ready[0].fileno(), 65536)
        assert data
        *whole, unread[ready[0]] = (unread[ready[0]] + data.decode()).split("\n")
        for line in whole:
            print(line[:200], flush=True)
            assert "FATAL" not in line
            yield ready[0], line.strip()


def serve_until_renewed(device, kind, expires):
    """With `ioe gateway` on the console. Gives its first line of that type under a later key."""
    place = ("--bundle", "bundle", "--state", "state", "--inbox", "fleet/public")
    later = time.strftime("%F", time.gmtime(expires + 86400))
    with ending(start("gateway", *place)) as gateway:
        for pipe, line in lines_of(device.stdout, gateway.stdout, gateway.stderr):
            if pipe is device.stdout:
                if re.fullmatch("[0-9a-f]+", line):
                    print(json.dumps({"from": "line", "hex": line}), file=gateway.stdin, flush=True)
            elif (said := json.loads(line)).get("type") == "downlink":
                print(said["hex"], file=device.stdin, flush=True)
            elif said.get("event") == "renewal_request":
                requests = ("--requests", "state/requests")
                ioe("renew", *AT, *requests, "--out", "fleet/public", "--days", 365)
            elif said.get("type") == kind and said["expires"] > later:
                return said
    raise AssertionError("nothing came under the new key")


def least_unused_stack(*names):
    """Of those stacks, which Zephyr has painted, above their sentinels. It ends QEMU."""
    with Path(os.environ["IOE_ELF"]).open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        stacks = {name: each for each in symbols if (name := each.name.split(".")[0]) in names}
    with socket.socket(socket.AF_UNIX) as monitor:
        monitor.connect("monitor")
        for name, each in stacks.items():
            monitor.sendall(f"memsave {each['st_value']} {each['st_size']} {name}\n".encode())
        monitor.sendall(b"quit\n")
        while monitor.recv(4096):
            pass
    painted = {name: Path(name).read_bytes()[4:] for name in names}
    unused = {name: len(each) - len(each.lstrip(b"\xaa")) for name, each in painted.items()}
    print(f"Bytes of stack that were never used: {unused}")
    return min(unused.values())
