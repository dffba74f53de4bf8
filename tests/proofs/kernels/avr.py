# SPDX-License-Identifier: Apache-2.0
"""The AVR instructions that the kernels use. Only the flags C, Z and T are ever read."""

import re

from generate.avr.assembly import POINTERS
from proofs.kernels.forms import join
from proofs.kernels.machine import Machine, known

SPL, SPH, SREG = "0x3d", "0x3e", "0x3f"


class Avr(Machine):
    NAME, BITS, COMMENT = "AVR", 8, ";"
    TOOLS, FLAGS = "avr-", ("-mmcu=atmega328p",)
    # Flash is an address space of its own, which no kernel reads.
    CODE, DATA, STACK, STACK_SIZE, RETURN = 0x1000, 0x1F0, 0x900, 0x100, 0x7FFC
    REGISTERS = tuple(f"r{i}" for i in range(32))
    KEPT = (SPL, SPH, *REGISTERS[1:18], "r28", "r29")

    def pair(self, low):
        names = (SPL, SPH) if low == SPL else (f"r{low}", f"r{low + 1}")
        return known(join([self.registers[name] for name in names], 8))

    def set_pair(self, low, value):
        names = (SPH, SPL) if low == SPL else (f"r{low + 1}", f"r{low}")
        self.registers.update(zip(names, divmod(value % 2**16, 256), strict=True))

    def enter(self, arguments):
        for i, argument in enumerate(arguments):
            self.set_pair(24 - 2 * i, argument)
        self.set_pair(SPL, self.STACK - 1)
        self.registers["r1"], self.t_flag, self.saved_t_flags = 0, None, {}

    def link(self, address=RETURN):
        self.push(address // 2 % 256)
        self.push(address // 512)

    def push(self, byte):
        self.store(self.pair(SPL), byte)
        self.set_pair(SPL, self.pair(SPL) - 1)

    def pop(self):
        self.set_pair(SPL, self.pair(SPL) + 1)
        return self.load(self.pair(SPL))

    def address(self, operand):
        down, pointer, up, offset = re.fullmatch(r"(-?)([XYZ])(\+?)(\d*)", operand).groups()
        address = self.pair(POINTERS[pointer]) - bool(down)
        self.set_pair(POINTERS[pointer], address + bool(up and not offset))
        return address + int(offset or 0)

    def compute(self, mnemonic, x, y=None):
        w, carry = self.words, self.carry
        match mnemonic:
            case "add" | "adc":
                self.carry, byte = w.add(x, y, carry if mnemonic == "adc" else 0)
            case "sub" | "subi" | "sbc" | "sbci":
                self.carry, byte = w.subtract(x, y, carry if "sbc" in mnemonic else 0)
            case "neg":
                self.carry, byte = w.subtract(0, x)
            case "com":
                self.carry, byte = 1, w.wrap(255 - x)
            case "inc" | "dec":
                byte = w.wrap(x + (1 if mnemonic == "inc" else -1))
            case "lsr" | "ror":
                self.carry, byte = w.rotate_right(x, carry if mnemonic == "ror" else 0)
            case "and":
                byte = w.bitwise_and(x, y)
            case "eor":
                byte = w.bitwise_xor(x, y)
            case _:
                return NotImplemented
        # Only DEC ends a loop, so Z is taken as unknown after the others.
        self.is_zero = byte == 0 if mnemonic == "dec" and isinstance(byte, int) else None
        return byte

    def execute(self, mnemonic, operands):
        r = self.registers
        match mnemonic, re.findall(r"[^, ]+", operands):
            case "ld" | "ldd", [target, pointer]:
                r[target] = self.load(self.address(pointer))
            case "st" | "std", [pointer, source]:
                self.store(self.address(pointer), r[source])
            case "ldi", [target, byte]:
                r[target] = int(byte, 0)
            case "in", [target, port] if port == SREG:
                r[target] = self.words.unknown(8)
                self.saved_t_flags[r[target]] = self.t_flag
            case "out", [port, source] if port == SREG:
                self.carry, self.is_zero = self.words.unknown(1), None
                self.t_flag = self.saved_t_flags.get(r[source])
            case "mov" | "in" | "out", [target, source] if target in r and source in r:
                r[target] = r[source]
            case "movw", [target, source]:
                r[target], r[f"r{int(target[1:]) + 1}"] = r[source], r[f"r{int(source[1:]) + 1}"]
            case "adiw" | "sbiw", [target, step]:
                total = self.pair(int(target[1:])) + int(step, 0) * (
                    1 if mnemonic == "adiw" else -1
                )
                self.set_pair(int(target[1:]), total)
                self.carry, self.is_zero = int(total not in range(2**16)), None
            case "mul", [x, y]:
                r["r1"], r["r0"] = self.words.split(self.words.multiply(r[x], r[y]), 8)
                self.carry, self.is_zero = self.words.unknown(1), None
            case "push", [source]:
                self.push(r[source])
            case "pop", [target]:
                r[target] = self.pop()
            case "rjmp" | "rcall" | "breq" | "brtc", [distance]:
                if mnemonic == "rcall":
                    self.link(self.next)
                flag = {"breq": self.is_zero, "brtc": self.t_flag}.get(mnemonic, True)
                if known(flag) != (mnemonic == "brtc"):
                    self.next += int(distance[1:])
            case "ret", []:
                self.next = self.pop() * 512 + self.pop() * 2
            case "set" | "clt", []:
                self.t_flag = mnemonic == "set"
            case "cli", []:
                pass
            case _, [target, *sources] if target in r:
                values = [r[each] if each in r else int(each, 0) for each in (target, *sources)]
                if (byte := self.compute(mnemonic, *values)) is NotImplemented:
                    return byte
                r[target] = byte
            case _:
                return NotImplemented
        return None
