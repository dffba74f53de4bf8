# SPDX-License-Identifier: Apache-2.0
"""The image under test in QEMU's micro:bit, with its console on pipes."""

import os
import socket
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile


def boot(flash_image, *options):
    qemu = ["qemu-system-arm", "-machine", "microbit", "-display", "none", "-serial", "stdio"]
    qemu += ["-kernel", os.environ["IOE_ELF"], "-device", f"loader,file={flash_image}"]
    qemu += ["-monitor", "unix:monitor,server,nowait", *options]
    return subprocess.Popen(qemu, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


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
