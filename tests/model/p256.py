# SPDX-License-Identifier: Apache-2.0
"""P-256 by the chord-and-tangent rule."""

from dataclasses import dataclass

from model.wire import require

P = 0xFFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF
N = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B


@dataclass(frozen=True)
class Point:
    x: int | None = None
    y: int | None = None

    def __add__(self, other):
        if INFINITY in (self, other):
            return other if self == INFINITY else self
        if self == other:
            slope = (3 * self.x**2 - 3) * pow(2 * self.y, -1, P)
        elif self.x == other.x:
            return INFINITY
        else:
            slope = (other.y - self.y) * pow(other.x - self.x, -1, P)
        x = (slope**2 - self.x - other.x) % P
        return Point(x, (slope * (self.x - x) - self.y) % P)

    def __rmul__(self, scalar):
        total = INFINITY
        for bit in f"{scalar % N:b}":
            total += total
            if bit == "1":
                total += self
        return total

    def encode(self):
        return bytes([2 + self.y % 2]) + self.x.to_bytes(32)

    @staticmethod
    def decode(data):
        x = int.from_bytes(data[1:])
        y = pow(x**3 - 3 * x + B, (P + 1) // 4, P)
        require(data[0] in (2, 3) and x < P and (y**2 - x**3 + 3 * x - B) % P == 0)
        return Point(x, y if y % 2 == data[0] % 2 else P - y)


INFINITY = Point()
G = Point.decode(
    bytes.fromhex("036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296")
)
