# SPDX-License-Identifier: Apache-2.0
"""Where a device's frames are on a broker, and what is around them. A peer is its own topic."""

import base64
import json
from dataclasses import dataclass
from typing import Any, ClassVar

LORAWAN_FRAME_SIZE = 51


@dataclass(frozen=True)
class Plain:
    """A message is the bytes alone."""

    root: str | None
    lorawan_port: int

    default_root: ClassVar[str] = "ioe"
    between: ClassVar[str] = ""
    up: ClassVar[str] = "/up"
    down: ClassVar[str] = "/down"
    frame_size: ClassVar[int | None] = None
    verified: ClassVar[str | None] = "ioe/verified"
    qos: ClassVar[int] = 1

    @property
    def subscription(self) -> str:
        return f"{self.root or self.default_root}{self.between}/+{self.up}"

    def frame_in(self, payload: bytes) -> bytes:
        """Empty if it is for another application. It may raise ValueError."""
        return payload

    def wrapped(self, peer: str, frame: bytes) -> bytes:
        return frame

    def _decoded(self, port: Any, data: Any) -> bytes:
        """Both servers leave out a member that is 0 or empty."""
        if port != self.lorawan_port or data is None:
            return b""
        if not isinstance(data, str):
            raise ValueError("its payload is not text")
        return base64.b64decode(data, validate=True)


class ChirpStack(Plain):
    default_root, between, up, down = "application/+", "/device", "/event/up", "/command/down"
    frame_size = LORAWAN_FRAME_SIZE

    def frame_in(self, payload: bytes) -> bytes:
        match json.loads(payload):
            case {"deviceInfo": _, **event}:
                return self._decoded(event.get("fPort"), event.get("data"))
        raise ValueError("it is no uplink event of ChirpStack 4")

    def wrapped(self, peer: str, frame: bytes) -> bytes:
        command = {"devEui": peer.rpartition("/")[2], "confirmed": False}
        data = {"fPort": self.lorawan_port, "data": base64.b64encode(frame).decode()}
        return json.dumps(command | data).encode()


class ThingsStack(Plain):
    """Its own broker has only QoS 0, and no topics but its own."""

    default_root, between, down = "v3/+", "/devices", "/down/push"
    frame_size, verified, qos = LORAWAN_FRAME_SIZE, None, 0

    def frame_in(self, payload: bytes) -> bytes:
        match json.loads(payload):
            case {"uplink_message": {**uplink}}:
                return self._decoded(uplink.get("f_port"), uplink.get("frm_payload"))
        raise ValueError("it is no uplink message of The Things Stack")

    def wrapped(self, peer: str, frame: bytes) -> bytes:
        data = {"f_port": self.lorawan_port, "frm_payload": base64.b64encode(frame).decode()}
        return json.dumps({"downlinks": [data | {"priority": "NORMAL"}]}).encode()


FORMATS: dict[str, type[Plain]] = {"plain": Plain, "chirpstack": ChirpStack, "tts": ThingsStack}
