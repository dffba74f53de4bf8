# SPDX-License-Identifier: Apache-2.0
"""Runs a mesh gateway on a serial port, which may vanish and return, with the backend's orders."""

import select
import time
from typing import NoReturn

import serial

from ioe._device.shell import open_port
from ioe._files.failures import DeviceFailure
from ioe._gateway import bridge
from ioe._gateway.line_stream import Lines
from ioe._gateway.mesh_gateway import MeshGateway
from ioe._gateway.node_gateway import TICK_SECONDS

WRITE_SECONDS = 30


class SerialLine:
    def __init__(self, mesh: MeshGateway, orders: Lines) -> None:
        self._mesh, self._orders = mesh, orders
        # It outlasts the port, so that a packet which comes again is known for a repeat.
        self._bridge = bridge.Bridge()

    def _wait(self, descriptors: list[int]) -> list[int]:
        self._mesh.tick()
        for line in self._orders.waiting():
            self._mesh.orders.take_line(line)
        return select.select(descriptors, [], [], TICK_SECONDS)[0]

    def _converse(self, port: serial.Serial) -> NoReturn:
        self._bridge.send(self._mesh.greet())
        while True:
            if self._bridge.is_idle and (packet := self._mesh.next_packet()):
                self._bridge.send(packet)
            while piece := self._bridge.output(time.monotonic()):
                port.write(piece)
            if port.fileno() in self._wait([port.fileno()]):
                for packet in self._bridge.packets_in(port.read(bridge.PIECE)):
                    self._mesh.take(packet)
                    if packet.kind == bridge.READY and not self._bridge.is_idle:
                        # New firmware may take shorter messages than the one that is waiting.
                        self._bridge.send(self._mesh.next_packet() or self._mesh.greet())

    def serve(self, name: str, baud: int) -> NoReturn:
        """A port that cannot be opened at the start is a mistake. Later it is waited for."""
        has_opened = False
        while True:
            is_open = False
            try:
                with open_port(name, baud, WRITE_SECONDS) as port:
                    has_opened = is_open = True
                    port.timeout = 0
                    self._converse(port)
            except DeviceFailure as failure:
                if not has_opened:
                    raise
                if is_open:
                    self._mesh.gateway.tell({"event": "port_lost", "cause": failure.cause})
            self._wait([])
