# SPDX-License-Identifier: Apache-2.0
"""Writes the table of proven kernels into docs/proofs.md."""

import re
from itertools import groupby

from lab.checkout import ROOT, replace_file
from lab.pages.tables import markdown
from proofs.kernels.contracts import KERNELS, NOT_PROVEN

PAGE = ROOT / "docs/proofs.md"
MARKED = re.compile(r"(?<=<!-- make figures: field kernels -->\n).*?(?=<!-- end -->)", re.S)
FIELDS = {"fp381": "BLS12-381", "fp381_loose": "BLS12-381, loose", "fp512": "512 bits"}


def heading(kernel):
    name = re.match(r"fp381_loose|f?p\d+", kernel.file)[0]
    return kernel.core.NAME, FIELDS.get(name, f"P-{name[1:]}")


def names(kernels):
    public = [each.name for each in kernels if each.name.startswith("ioe_")]
    return ", ".join(f"`{re.sub(r'^ioe_(adx_)?(field_|f?p[0-9]+_)?', '', x)}`" for x in public)


def tables():
    proven = [[*key, names(group)] for key, group in groupby(KERNELS, heading)]
    others = [[what, reason] for what, (_, reason) in NOT_PROVEN.items()]
    return "\n{}\n\n{}\n\n".format(
        markdown(["Processor", "Field", "Proven"], proven, left=3),
        markdown(["Not proven", "Reason"], others, left=2),
    )


if __name__ == "__main__":
    replace_file(PAGE, MARKED.sub(tables(), PAGE.read_text(encoding="utf-8")))
