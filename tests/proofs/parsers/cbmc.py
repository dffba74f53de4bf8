# SPDX-License-Identifier: Apache-2.0
"""Builds a harness with the module's sources for a Cortex-M, and runs CBMC on it."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lab.checkout import ROOT

HERE = Path(__file__).parent
MODULE = ROOT / "module"
PROGRAMS = ROOT / ".deps/cbmc/bin"

# A pointer's other 22 bits are a signed offset, which limits the size of an object.
OBJECT_BITS = 10
LONGEST = 2**20 - 1

OPTIONS = """ARITH_PORTABLE BLS BRIDGE BULLETIN CARD CLS CLS_HANDSHAKE CLS_P256 FRAGMENT GSC
    GSC_VERIFY IDKA LOGIN PAIRING PQID PQID_MLDSA44 PQID_MLKEM768 READING RENEWAL SERVICE_GATEWAY
    SESSION SHA3"""
# Calls through the tables of a curve, a login scheme, a KEM and a post-quantum signature.
TABLE_CALL = re.compile(r"(?:curve\)|scheme\)|kem\w*|pqid_signature)\.(\w+)\)$")
CHECKSUM = "ioe_checksum:any_checksum"
# How often to unwind the loops of these functions, in any proof that does not say.
LOOPS = {"find_peer": 2, "sum_public": 3, "strlen": 30}
# The checks of pointers, bounds, signed overflow, shifts and division are on by default.
CHECKS = ["--pointer-overflow-check"]


@dataclass(frozen=True)
class Fault:
    """An edit to a source file, after which CBMC must find a failure in a call to that file."""

    source: str
    old: str
    new: str

    def planted(self) -> str:
        text = (MODULE / f"{self.source}.c").read_text()
        assert text.count(self.old) == 1, f"{self.old!r} is not once in {self.source}.c"
        return text.replace(self.old, self.new)


@dataclass(frozen=True)
class Proof:
    """The function prove_NAME of a harness, up to any hyphen. Files are named without `.c`."""

    name: str
    harness: str
    reads: str
    sources: str
    models: str
    fault: Fault
    # Of each input, in bytes: one less than a power of two.
    longest: int = LONGEST
    # The harness's BOUND, and the words that say what it bounds.
    bound: int = 0
    within: str = ""
    # A loop that may run more often than it is unwound fails the proof.
    unwind: int = 13
    loops: dict[str, int] = field(default_factory=dict)
    # Each is FUNCTION:MODEL.
    replaced: str = CHECKSUM
    defines: tuple[str, ...] = ()
    is_quick: bool = False

    def __str__(self) -> str:
        return self.name

    def limits(self) -> str:
        lengths = [f"{self.longest} bytes"] * (self.longest < LONGEST)
        return "; ".join(filter(None, [*lengths, self.within.format(self.bound)]))


def compiler_flags(bound: int = 1, longest: int = LONGEST) -> list[str]:
    folders = (HERE, MODULE, MODULE / "include", MODULE / "backends/symmetric/small")
    return [
        *(f"-I{each}" for each in folders),
        *(f"-DCONFIG_IOE_{each}=1" for each in OPTIONS.split()),
        # CBMC lays out a union wrongly if a member has this, and checks no alignment anyway.
        "-D_Alignas(n)=",
        *("-DIOE_LIMB_BITS=32", f"-DLONGEST={longest}U", f"-DBOUND={bound}U"),
    ]


def run(*command: str | Path, cwd: Path, allowed: tuple[int, ...] = (0,)) -> str:
    ran = subprocess.run(command, cwd=cwd, capture_output=True, errors="replace", check=False)
    assert ran.returncode in allowed, ran.stdout[-3000:] + ran.stderr[-3000:]
    return ran.stdout


def likely_callees(folder: Path) -> Iterator[str]:
    """Narrows a call through a member of a constant table to the functions that such tables hold.

    CBMC would try every function of a like type. It still proves that no other is called.
    """
    show = [PROGRAMS / "goto-instrument", "program"]
    symbols = run(*show, "--show-symbol-table", cwd=folder)
    listing = run(*show, "--show-goto-functions", cwd=folder)
    bodies = re.findall(r"^\S+ /\* (\S+) \*/$(.*?)END_FUNCTION", listing, re.M | re.S)
    for function, body in bodies:
        calls = re.findall(r"^\s+(?:\d+: )?CALL (?:\S+ := )?\*[(*]*([\w:$.)]*)", body, re.M)
        for number, callee in enumerate(calls, 1):
            member = TABLE_CALL.search(callee)
            if member and (targets := set(re.findall(rf"\.{member[1]}=&?([a-z][\w$]*)", symbols))):
                yield f"{function}.function_pointer_call.{number}/{','.join(sorted(targets))}"


def build(proof: Proof, folder: Path, *flags: str) -> None:
    """A source file in `folder` takes the place of the module's, even if a harness includes it."""
    files = [HERE / f"{proof.harness}.c"]
    files += [HERE / f"models/{each}.c" for each in ("memory", *proof.models.split())]
    for name in ("wire/record", "wire/identity", *proof.sources.split()):
        files.append(next(c for top in (folder, MODULE) if (c := top / f"{name}.c").exists()))
    compiler = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-std=c11", "-E", f"-I{folder}", *flags]
    compiler += [
        *compiler_flags(proof.bound, proof.longest),
        *(f"-D{each}" for each in proof.defines),
    ]
    units = [f"{number}.i" for number in range(len(files))]
    for file, unit in zip(files, units, strict=True):
        run(*compiler, file, "-o", unit, cwd=folder)
    target = ["-m32", "-mcpu=cortex-m4", "-funsigned-char"]
    entry = ["--function", f"prove_{proof.name.partition('-')[0]}"]
    run(PROGRAMS / "goto-cc", *target, *entry, *units, "-o", "program", cwd=folder)
    changes = []
    for each in proof.replaced.split():
        changes += ["--replace-calls", each]
    for each in likely_callees(folder):
        changes += ["--restrict-function-pointer", each]
    run(PROGRAMS / "goto-instrument", *changes, "program", "program", cwd=folder)


def check(proof: Proof, folder: Path, *flags: str) -> str:
    command = [PROGRAMS / "cbmc", "program", "--no-library", "--drop-unused-functions", *CHECKS]
    command += ["--slice-formula", "--object-bits", str(OBJECT_BITS), "--unwind", str(proof.unwind)]
    # Longer arrays are bytes, which cost less as a whole than one by one.
    command += ["--max-field-sensitivity-array-size", "12"]
    listed = run(*command, "--show-loops", cwd=folder)
    for loop, function in re.findall(r"^Loop ((\w+)\S+):", listed, re.M):
        if count := (LOOPS | proof.loops).get(function):
            command += ["--unwindset", f"{loop}:{count}"]
    return run(*command, *flags, cwd=folder, allowed=(0, 10))


def prove(proof: Proof, folder: Path) -> None:
    build(proof, folder)
    report = check(proof, folder, "--unwinding-assertions")
    results = re.findall(r"^(\[.*): ([A-Z]+)$", report, re.M)
    # CBMC shows that a place can be reached by refuting the claim that it cannot.
    goals = {text for text, _ in results if re.search(r"\] line \d+ reach ", text)}
    assert goals, "the harness names no success that it must reach"
    failed = [text for text, verdict in results if verdict == "FAILURE" and text not in goals]
    assert not failed, "\n".join(failed)
    undecided = [
        f"{text}: {verdict}"
        for text, verdict in results
        if verdict != ("FAILURE" if text in goals else "SUCCESS")
    ]
    assert not undecided, "\n".join(undecided)


def catch(proof: Proof, folder: Path) -> None:
    copy = folder / f"{proof.fault.source}.c"
    copy.parent.mkdir(parents=True)
    copy.write_text(proof.fault.planted())

    build(proof, folder, "-DPLANTED")
    # A loop that only runs for longer does not count.
    found = check(proof, folder, "--no-unwinding-assertions", "--stop-on-fail", "--stack-trace")
    assert "VERIFICATION FAILED" in found, "CBMC missed the planted fault"
    stack = found.partition("Counterexample:")[2]
    assert "assertion failure" in stack, stack
    assert f"file {copy} " in stack, stack
