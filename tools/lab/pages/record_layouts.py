# SPDX-License-Identifier: Apache-2.0
"""Reads each record's fields from record_types.h, in the notation of docs/formats.md."""

import re
from dataclasses import dataclass
from pathlib import Path

from lab.checkout import ROOT, ToolError

HEADER = ROOT / "module/include/ioe/record_types.h"
NO_CHECKSUM = 0x08
# Fragments, whose header ends with the version.
NO_SUITE = range(0x5C, 0x5F)
# To these a name adds its own length.
NAMED = ("name", "ID", "signer")


def _cls_sizes(scalar: int, point: int) -> dict[str, int]:
    return {
        "scalar": scalar,
        "half scalar": (scalar + 1) // 2,
        "point": point,
        "public key": point,
        "signature": point + scalar,
        "signer": 13 + point,
    }


def _pqid_sizes(public: int, secret: int, signature: int) -> dict[str, int]:
    """With ML-KEM-768."""
    return {
        **dict.fromkeys(("public key", "anchor", "checker", "client public"), public),
        **dict.fromkeys(("secret key", "master", "client secret"), secret),
        **dict.fromkeys(("signature", "possession", "credential"), signature),
        **dict.fromkeys(("KEM key", "provider public"), 1184),
        **dict.fromkeys(("KEM ciphertext", "share"), 1088),
        "provider secret": 2400,
        "signer": 13 + public + signature,
    }


SIZES = {
    suite: {"name": 1, "ID": 13, **sizes}
    for suite, sizes in {
        1: _cls_sizes(32, 33) | {"G1": 48, "G2": 96, "gsc proof": 272},
        2: _cls_sizes(48, 49),
        3: _cls_sizes(24, 25),
        4: _cls_sizes(21, 21),
        0x10: _pqid_sizes(1312, 2560, 2420),
    }.items()
}


@dataclass(frozen=True)
class Field:
    label: str
    form: str

    def size(self, suite: int) -> int | None:
        """None if the suite does not fix it."""
        return int(self.form) if self.form.isdigit() else SIZES[suite].get(self.form)


@dataclass(frozen=True)
class Layout:
    type: int
    title: str
    meaning: str
    notation: str

    @property
    def fields(self) -> list[Field]:
        found = re.findall(r" ?([^,(]+?)(?: \((.*?)\))?(?:,|$)", self.notation)
        return [Field(label, form or label) for label, form in found if label != "nothing"]

    @property
    def header_size(self) -> int:
        return 2 if self.type in NO_SUITE else 3

    @property
    def checksum_size(self) -> int:
        return 0 if self.type & NO_CHECKSUM else 4

    def exists_in(self, suite: int) -> bool:
        of_suites = {form for sizes in SIZES.values() for form in sizes}
        return all(each.form in SIZES[suite] for each in self.fields if each.form in of_suites)


def enumerators(header: Path, enum: str) -> list[tuple[str, str, str]]:
    """The value of each, its name in lower case without the prefix they share, and its comment."""
    body = header.read_text(encoding="utf-8").partition(f"enum {enum} {{")[2].partition("};")[0]
    found = re.findall(r"/\*\*?((?:(?!\*/).)*)\*/\s*(\w+) = (\S+),", body, re.S)
    if not found or len(found) != len(re.findall(r"^\t\w+ = ", body, re.M)):
        raise ToolError(f"each value of enum {enum} in {header} needs a comment")
    words = [name.lower().split("_") for _, name, _ in found]
    shared = next(at for at, column in enumerate(zip(*words, strict=False)) if len({*column}) > 1)
    return [
        (value, " ".join(name[shared:]), re.sub(r"\s*\n\s*\*?\s*", " ", comment).strip())
        for (comment, _, value), name in zip(found, words, strict=True)
    ]


def layouts() -> list[Layout]:
    """A type has one for each pair of backquotes in its comment."""
    return [
        Layout(int(value, 16), title, meaning, notation)
        for value, title, comment in enumerators(HEADER, "ioe_type")
        for meaning, notation in re.findall(r" ?(.*?) `(.*?)`", comment)
    ]
