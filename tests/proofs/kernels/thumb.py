# SPDX-License-Identifier: Apache-2.0
"""The Thumb instructions that the kernels use. Only the flags C, Z and GE are ever read."""

import re

from proofs.kernels.machine import Machine, known


class CortexM4(Machine):
    NAME, BITS = "Cortex-M4", 32
    TOOLS, FLAGS = "arm-none-eabi-", ("-mcpu=cortex-m4",)
    SYNTAX, COMMENT = ("-Mreg-names-std",), "@;"
    REGISTERS = (*(f"r{i}" for i in range(13)), "sp", "lr")
    KEPT = ("sp", *REGISTERS[4:12])

    def enter(self, arguments):
        self.registers.update(zip(self.REGISTERS[:4], arguments, strict=False), sp=self.STACK)
        self.memory.update({self.STACK + 4 * i: each for i, each in enumerate(arguments[4:])})
        self.greater_or_equal = None

    def link(self):
        self.registers["lr"] = self.RETURN + 1

    def get(self, operand):
        if operand == "pc":
            return self.here + 4 & ~3
        return int(operand[1:]) % 2**32 if operand[0] == "#" else self.registers[operand]

    def set(self, register, word):
        if register == "pc":
            # An even address, which would fault, leads to no instruction.
            self.next = known(word) - 1
        else:
            self.registers[register] = word

    def shifted(self, x, kind, n):
        """The carry and the word."""
        w = self.words
        if kind == "rrx":
            return w.rotate_right(x, self.carry)
        if known(n) % 256 == 0:
            return self.carry, x
        if kind == "lsl":
            out, word = w.shift_left(x, n)
            return w.split(out, 1)[1], word
        word, out = w.split(w.signed(x) if kind == "asr" else x, n % 256)
        return w.shift_right(out, n % 256 - 1) if n > 1 else out, w.wrap(word)

    def transfer(self, mnemonic, registers, address):
        for i, register in enumerate(registers):
            at = known(address) + 4 * i
            if mnemonic.startswith("ld"):
                self.set(register, self.load(at, is_half=mnemonic == "ldrh"))
            else:
                self.store(at, self.get(register), is_half=mnemonic == "strh")

    def compute(self, mnemonic, target, *sources):
        """Sets the flags if the mnemonic ends in S."""
        w, carry, name = self.words, self.carry, mnemonic.removesuffix("s")
        if sources[-1][:3] in ("lsl", "lsr", "asr", "rrx"):
            kind, *amount = sources[-1].split()
            carry, y = self.shifted(self.get(sources[-2]), kind, amount and self.get(*amount))
            sources = sources[:-1]
        else:
            y = self.get(sources[-1])
            if sources[-1][0] == "#" and y > 255 and mnemonic in ("movs", "ands", "orrs", "eors"):
                # A rotated constant would set C.
                return NotImplemented
        x = self.get(sources[0] if len(sources) == 2 else target)
        match name:
            case "add" | "adc":
                carry, word = w.add(x, y, self.carry if name == "adc" else 0)
            case "sub" | "sbc" | "rsb" | "neg":
                x, y = {"rsb": (y, x), "neg": (0, y)}.get(name, (x, y))
                borrow, word = w.subtract(x, y, 1 - self.carry if name == "sbc" else 0)
                carry = 1 - borrow
            case "lsl" | "lsr" | "asr":
                carry, word = self.shifted(x, name, y)
            case "mov" | "movw":
                word = y
            case "mvn":
                word = w.wrap(w.ones - y)
            case "mul":
                word = w.wrap(w.multiply(x, y))
            case "and":
                word = w.bitwise_and(x, y)
            case "orr":
                word = w.bitwise_or(x, y)
            case "eor":
                word = w.bitwise_xor(x, y)
            case "bic" if mnemonic == "bic" and y == 1:
                word = w.wrap(2 * w.shift_right(x, 1))
            case "uxth":
                word = w.split(y, 16)[1]
            case "sxth":
                half = w.split(y, 16)[1]
                word = w.wrap(half - w.shift_right(half, 15) * 2**16)
            case "smmul" | "smmulr":
                product = w.multiply(w.signed(x), w.signed(y))
                word = w.wrap(w.shift_right(product + 2**31 * (name == "smmulr"), 32))
            case _:
                return NotImplemented
        if name != mnemonic:
            self.carry, self.is_zero = carry, word == 0 if isinstance(word, int) else None
        return word

    def execute(self, mnemonic, operands):
        w, mnemonic = self.words, re.sub(r"\.[nw]$", "", mnemonic)
        if mnemonic in ("push", "pop"):
            mnemonic, operands = "stmdb" if mnemonic == "push" else "ldmia", f"sp!, {operands}"
        match mnemonic, operands.split(", "):
            case "ldmia" | "stmia" | "stmdb", [base, *_]:
                listed, start = re.findall(r"\w+", operands)[1:], self.get(base.rstrip("!"))
                end = start + 4 * len(listed) * (-1 if mnemonic == "stmdb" else 1)
                self.transfer(mnemonic, listed, end if mnemonic == "stmdb" else start)
                if base.endswith("!"):
                    self.set(base[:-1], end)
            case "ldr" | "ldrh" | "ldrd" | "str" | "strh" | "strd", _:
                if not (parts := re.fullmatch(r"(.+), \[(\w+)(?:, #(-?\d+))?\](!?)", operands)):
                    return NotImplemented
                address = self.get(parts[2]) + int(parts[3] or 0)
                self.transfer(mnemonic, parts[1].split(", "), address)
                if parts[4]:
                    self.set(parts[2], address)
            case "umull" | "umaal", [low, high, x, y]:
                addend = self.get(low) + self.get(high) if mnemonic == "umaal" else 0
                total = w.multiply(self.get(x), self.get(y)) + addend
                self.registers[high], self.registers[low] = w.split(total, 32)
            case "b" | "bl" | "beq" | "bne" | "bcs", [target]:
                if mnemonic == "bl":
                    self.set("lr", self.next + 1)
                flag = {"beq": self.is_zero, "bne": self.is_zero, "bcs": self.carry}.get(
                    mnemonic, 1
                )
                if known(flag) != (mnemonic == "bne"):
                    self.next = int(target, 16)
            case "bx", [target]:
                self.set("pc", self.get(target))
            case "cmp" | "teq", [x, y] if mnemonic == "cmp" or y in self.registers:
                self.compute("subs" if mnemonic == "cmp" else "eors", x, y)
            case "uadd8", [target, x, y] if x == y and self.get(x) in (0, w.ones):
                self.greater_or_equal = self.get(x) != 0
                self.set(target, self.get(x) & 0xFEFEFEFE)
            case "sel", [target, x, y]:
                self.set(target, self.get(x if known(self.greater_or_equal) else y))
            case _, [target, *sources] if sources:
                if (word := self.compute(mnemonic, target, *sources)) is NotImplemented:
                    return word
                self.set(target, word)
            case _:
                return NotImplemented
        return None


class Armv6M(CortexM4):
    NAME, FLAGS, PIECE_BITS = "Armv6-M", ("-mcpu=cortex-m0plus",), 16
