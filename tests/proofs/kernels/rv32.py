# SPDX-License-Identifier: Apache-2.0
"""The RV32IM instructions that the kernels use."""

import re

from proofs.kernels.machine import Machine, known


class Rv32(Machine):
    NAME, BITS, COMMENT = "RV32", 32, "#"
    TOOLS, FLAGS = "riscv64-unknown-elf-", ("-march=rv32imac", "-mabi=ilp32", "-mno-relax")
    ARGUMENTS = tuple(f"a{i}" for i in range(8))
    KEPT = ("sp", "gp", "tp", *(f"s{i}" for i in range(12)))
    REGISTERS = (*ARGUMENTS, *KEPT, *(f"t{i}" for i in range(7)), "ra")

    def enter(self, arguments):
        self.registers.update(zip(self.ARGUMENTS, arguments, strict=False), sp=self.STACK)

    def link(self):
        self.registers["ra"] = self.RETURN

    def get(self, operand):
        return self.registers[operand] if operand in self.registers else int(operand, 0) % 2**32

    def execute(self, mnemonic, operands):
        w = self.words
        target, *sources = re.findall(r"[-\w]+", operands) or ["ra"]
        # Some versions of objdump spell ADDI as ADD, and so on.
        match re.sub(r"^(add|sll|srl|sra)i$", r"\1", mnemonic), [*map(self.get, sources)]:
            case "ret", []:
                self.next = self.get("ra")
                return None
            case "sw", [offset, base]:
                return self.store(w.wrap(base + offset), self.get(target))
            case "lw", [offset, base]:
                word = self.load(w.wrap(base + offset))
            case "lui" | "auipc", [upper]:
                word = w.wrap((upper << 12) + self.here * (mnemonic == "auipc"))
            case "mv" | "li", [x]:
                word = x
            case "add", [x, y]:
                word = w.wrap(x + y)
            case "sub", [x, y]:
                word = w.wrap(x - y)
            case "mul" | "mulhu", [x, y]:
                word = w.split(w.multiply(x, y), 32)[mnemonic == "mul"]
            case "sltu", [x, y]:
                word = w.wrap(w.subtract(x, y)[0])
            case "seqz", [x]:
                word = w.wrap(w.subtract(x, 1)[0])
            case "snez", [x]:
                word = w.wrap(w.subtract(0, x)[0])
            case "not", [x]:
                word = w.wrap(w.ones - x)
            case "and", [x, y]:
                word = w.bitwise_and(x, y)
            case "or", [x, y]:
                word = w.bitwise_or(x, y)
            case "xor", [x, y]:
                word = w.bitwise_xor(x, y)
            case "sll", [x, n]:
                word = w.shift_left(x, known(n) % 32)[1]
            case "srl", [x, n]:
                word = w.shift_right(x, known(n) % 32)
            case "sra", [x, n]:
                word = w.wrap(w.shift_right(w.signed(x), known(n) % 32))
            case _:
                return NotImplemented
        self.registers[target] = word
        return None
