# SPDX-License-Identifier: Apache-2.0
"""samples/post_quantum: what it links, the RAM that its service takes, and a run in QEMU."""

import os
import re
import time
from pathlib import Path

from command import AT, PASSPHRASE, ioe
from elftools.elf.elffile import ELFFile
from pqid_fleet import LOGIN_AUTHORITY, LOGIN_KEY, MESSAGE_MAX, Fleet
from qemu import boot, ending, least_unused_stack, lines_of, serve_until_renewed

from ioe import Identity
from ioe._core import NULL, Output
from ioe._fleet import Device

ELF = Path(os.environ["IOE_ELF"])
RAM_START = 0x20000000
MORE_RAM = ("-global", "nrf51-soc.sram-size=131072")
CURVES = re.compile(r"p(160|192|256|384)|fp381|curve|ioe_(cls|gsc|bls|idka|relic)_")


def test_the_service_takes_at_most_64_kb():
    """All that the library has in RAM, with its worker's stack."""
    sections = re.findall(
        r"(0x[0-9a-f]+) +(0x[0-9a-f]+) \S*libioe\.a\(", ELF.with_suffix(".map").read_text()
    )
    taken = sum(int(size, 16) for address, size in sections if int(address, 16) >= RAM_START)
    print(f"The service takes {taken} bytes of RAM")
    assert 32 * 1024 < taken <= 64 * 1024


def test_it_links_no_elliptic_curve():
    with ELF.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        names = [each.name for each in symbols if each["st_info"]["type"] == "STT_FUNC"]
    assert "ioe_bulletin_apply" in names
    assert list(filter(CURVES.search, names)) == []


class Gateway(Device):
    def __init__(self, fleet, generation):
        super().__init__(data_size=MESSAGE_MAX, replay_slots=9)
        self.identity = Identity(b"ioe-gateway", generation=generation)
        for handle, record in fleet.keys_of(self.identity).items():
            self.call("import", handle, record)
        self.call("set_time", int(time.time()))

    def announce(self):
        self.call("announce_epoch", LOGIN_KEY, made := Output(MESSAGE_MAX))
        return made.take()

    def payload_of(self, reading):
        payload = Output(MESSAGE_MAX)
        self.call("verify_reading", LOGIN_AUTHORITY, NULL, NULL, payload, b"", reading)
        return payload.take()


def test_it_obeys_the_longest_bulletins_and_signs_a_reading(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fleet = Fleet()
    stolen, gateway = Gateway(fleet, generation=1), Gateway(fleet, generation=2)
    first = fleet.longest_bulletin(1, revoked=stolen.identity)
    Path("pump.hex").write_text(fleet.flash_image(Identity(b"pump"), first, 0x30000, 0x10000))

    def answer(message, pattern):
        print(message.hex(), file=device.stdin, flush=True)
        return next(line for _, line in lines if re.fullmatch(pattern, line))

    with ending(boot("pump.hex", *MORE_RAM)) as device:
        lines = lines_of(device.stdout)
        answer(b"", "Not sent: .*")
        assert "revoked" in answer(stolen.announce(), "Refused: .*|[0-9a-f]{8000,}")
        reading = bytes.fromhex(answer(gateway.announce(), "Refused: .*|[0-9a-f]{8000,}"))
        assert gateway.payload_of(reading) == b"started"
        second = fleet.longest_bulletin(2, revoked=gateway.identity)
        assert answer(second, "Refused: .*|A new .*") == "A new bulletin applies"
        assert "revoked" in answer(gateway.announce(), "Refused: .*")


def test_a_bulletin_a_renewal_and_a_login_with_the_real_gateway(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    ioe("init", "fleet", "--schemes", "pqid")
    soon = int(time.time()) + 864000
    Path("fleet.csv").write_text(f"id,expires\npump,{soon}\nstolen,")
    ioe("enrol", *AT, "--csv", "fleet.csv", "--out", "keys")
    partition = ("--format", "flash", "--address", "0x30000", "--size", "0x10000")
    ioe("emit", "keys/pump.keys", *AT, *partition, "--lock", "--out", "pump.hex")
    ioe("revoke", *AT, "stolen")
    ioe("export", *AT, "--out", "bundle")

    with ending(boot("pump.hex", *MORE_RAM)) as device:
        said = serve_until_renewed(device, "private", soon)
        assert least_unused_stack("z_main_stack", "ioe_slow") >= 256
    (row,) = ioe("status", *AT, "--state", "state", "pump")["devices"]
    assert (said["text"], row["bulletin"]) == ("21.5 C", 2)
