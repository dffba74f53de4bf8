# SPDX-License-Identifier: Apache-2.0
"""Post-quantum messages between a gateway, a sensor and a bridge, none of which has cls."""

import os

from deployment import OUT_OF_RANGE, Site, read_now
from pqid_fleet import MESSAGE_MAX, Fleet

from ioe import Identity
from ioe._files.records import Kind
from ioe._gateway.bridge import SEND, SENT, Bridge, Packet

PLACES = {"bridge": (0, 0), "hub": (5, 0), "pump": (0, 5)}


class Computer(Bridge):
    """The other end of the bridge's cable."""

    def __init__(self, site):
        super().__init__()
        self.site, self.port, self.packets = site, site.cables[site.bridge].far_end, []
        os.set_blocking(self.port, False)

    def poll(self):
        for each in self.packets_in(read_now(self.port)):
            print(f"{self.site.seconds:7.2f} computer: kind {each.kind}, {len(each.body)} bytes")
            self.packets.append(each)
        if piece := self.output(self.site.seconds):
            os.write(self.port, piece)

    def kill(self):
        pass


def test_they_cross_the_mesh_and_the_bridge_through_outages(tmp_path):
    fleet, site = Fleet(), Site(tmp_path, PLACES)
    stolen = Identity(b"stolen")

    def step_away(node):
        site.wait(10)
        site.move(node, OUT_OF_RANGE)
        site.wait(6)
        site.move(node, PLACES["pump"])

    try:
        for node, name in ((site.hub, b"ioe-gateway"), (site.pump, b"pump")):
            image = tmp_path / f"{node.address}.hex"
            held = fleet.longest_bulletin(1, stolen)
            image.write_text(fleet.flash_image(Identity(name), held, 0xF0000, 0x10000))
            site.on(node, f"sysbus LoadHEX @{image}")
            site.restart(node)
        site.join(site.bridge, "bridge")
        site.gateway = computer = Computer(site)
        site.join(site.pump, "sensor")
        site.join(site.hub, "gateway")
        site.pump.expect("refused bulletin from 2: repeated message")
        site.pump.expect("accepted epoch from 2 .*")
        site.await_quiet()
        heard = {(each[0], len(each)) for each in site.cables[site.bridge].heard}
        assert (Kind.BULLETIN, MESSAGE_MAX) in heard

        site.pump.start("node reading gateway 21.5C")
        step_away(site.pump)
        site.hub.expect("accepted reading from 3 by pump: 21.5C")
        assert site.pump.finish() == "ok"

        computer.send(Packet(SEND, 0, site.pump.address, fleet.longest_bulletin(2, stolen)))
        step_away(site.pump)
        site.pump.expect("accepted bulletin from 1 .*")
        ended = Packet(SENT, 0, site.pump.address, b"\1")
        site.wait_for(lambda: ended in computer.packets, "the bridge's word")
    finally:
        site.close()
