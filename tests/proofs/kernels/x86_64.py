# SPDX-License-Identifier: Apache-2.0
"""The x86-64 instructions that the kernels use, all on 64 bits. Only CF and OF are ever read."""

import re

from proofs.kernels.machine import Machine, known


class X86(Machine):
    NAME, BITS = "x86-64", 64
    TOOLS, FLAGS, SYNTAX, COMMENT = "x86_64-linux-gnu-", (), ("-Mintel",), "#"
    ARGUMENTS = ("rdi", "rsi", "rdx", "rcx")
    KEPT = ("rsp", "rbx", "rbp", "r12", "r13", "r14", "r15")
    REGISTERS = (*ARGUMENTS, *KEPT, "rax", "r8", "r9", "r10", "r11")

    def enter(self, arguments):
        self.registers.update(zip(self.ARGUMENTS, arguments, strict=False), rsp=self.STACK)
        self.overflow = self.words.unknown(1)

    def link(self):
        self.push(self.RETURN)

    def push(self, word):
        self.registers["rsp"] -= 8
        self.store(self.registers["rsp"], word)

    def pop(self):
        self.registers["rsp"] += 8
        return self.load(self.registers["rsp"] - 8)

    def address(self, operand):
        parts = re.findall(r"([-+]?)(\w+)(?:\*(\d))?", operand[operand.index("[") :])
        return sum(self.get(x) * int(sign + (scale or "1")) for sign, x, scale in parts)

    def get(self, operand):
        if operand.startswith("QWORD PTR ["):
            return self.load(self.address(operand))
        if operand == "rip":
            return self.next
        return int(operand, 0) if operand[0].isdigit() else self.registers[operand]

    def execute(self, mnemonic, operands):
        w, (target, *sources) = self.words, operands.split(",")
        if mnemonic == "ret" and not target:
            self.next = self.pop()
            return None
        if target not in self.registers and not target.startswith("QWORD PTR ["):
            return NotImplemented
        carry, overflow = self.carry, self.overflow
        match mnemonic, sources:
            case "push", []:
                return self.push(self.get(target))
            case "pop", []:
                word = self.pop()
            case "mov" | "movabs", [y]:
                word = self.get(y)
            case "lea", [y]:
                word = w.wrap(self.address(y))
            case "cmovb", [y]:
                word = w.select(carry, self.get(y), self.get(target))
            case "cmovae", [y]:
                word = w.select(carry, self.get(target), self.get(y))
            case "mulx", [low, y]:
                word, self.registers[low] = w.split(w.multiply(self.get("rdx"), self.get(y)), 64)
            case "adcx", [y]:
                self.carry, word = w.add(self.get(target), self.get(y), carry)
            case "adox", [y]:
                self.overflow, word = w.add(self.get(target), self.get(y), overflow)
            case "xor", [y] if y == target:
                self.carry = self.overflow = word = 0
            case _, [y]:
                # These leave flags that no kernel should read, and which are taken as unknown.
                x, y = self.get(target), self.get(y)
                self.carry, self.overflow = w.unknown(1), w.unknown(1)
                match mnemonic:
                    case "add" | "adc":
                        self.carry, word = w.add(x, y, carry if mnemonic == "adc" else 0)
                    case "sub" | "sbb" | "cmp":
                        self.carry, word = w.subtract(x, y, carry if mnemonic == "sbb" else 0)
                    case "imul":
                        word = w.wrap(w.multiply(x, y))
                    case "shl":
                        word = w.shift_left(x, known(y) % 64)[1]
                    case "shr":
                        word = w.shift_right(x, known(y) % 64)
                    case "rcr" if y == 1:
                        self.carry, word = w.rotate_right(x, carry)
                    case _:
                        return NotImplemented
            case _:
                return NotImplemented
        if mnemonic == "cmp":
            return None
        if target not in self.registers:
            return self.store(self.address(target), word)
        self.registers[target] = word
        return None
