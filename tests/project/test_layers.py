# SPDX-License-Identifier: Apache-2.0
"""Includes and imports run one way, and never in a circle."""

import re
from graphlib import TopologicalSorter
from pathlib import PurePath

from lab.checkout import ROOT
from project.test_lint import files

LIBRARY = ("transport", "schemes", "wire", "arch")
CORE = ("fleet/keys", "fleet", *LIBRARY)
# What each part of module/ may include, besides itself and the public headers.
ALLOWED = {
    "include": ("zephyr",),
    "arch": (),
    "wire": ("arch",),
    "backends": ("wire", "arch", "relic", "mbedtls", "psa"),
    "schemes": ("wire", "backends", "arch"),
    "transport": ("schemes", "wire", "arch"),
    "card": ("schemes", "arch"),
    "fleet": LIBRARY,
    "fleet/keys": CORE,
    "fleet/operations": ("backends", *CORE),
    "fleet/gateway": ("fleet/operations", "backends", *CORE),
    "fleet/shell": ("fleet", "wire"),
    "fleet/node": ("fleet/gateway", "fleet", *LIBRARY),
    "links/serial": LIBRARY,
    "links/frames": LIBRARY,
    "links/coap": ("zephyr", "wire"),
    "links/mesh": ("zephyr", "transport", "wire"),
    "port/avr": ("backends", "arch"),
    "port/host": ("fleet/operations", "fleet/gateway", "fleet/node"),
    "port/zephyr": ("zephyr", "psa", "fleet/operations", "fleet/shell", "backends", *CORE),
}
PARTS = sorted({*ALLOWED, *(each for names in ALLOWED.values() for each in names)}, reverse=True)
# Each may import only those before it, and the package's API.
PACKAGES = ("_files", "_sim", "_authority", "_sheets", "_device", "_gateway", "_cli")


def part_of(path):
    return next((each for each in PARTS if re.match(f"{each}[/_]", path)), None)


def includes():
    for name in files("module/*.c", "module/*.h", "module/*.inc"):
        found = re.findall(r'#include [<"](.*)[>"]', (ROOT / name).read_text())
        yield name.removeprefix("module/"), found


def imports():
    """A name that is imported from a package may be one of its modules."""
    for name in files("tools/ioe/*.py", "tools/lab/*.py"):
        text, used = (ROOT / name).read_text(), set()
        for source, names in re.findall(r"^from ((?:ioe|lab)\S*) import (\([^)]*|.*)", text, re.M):
            used |= {source, *(f"{source}.{each}" for each in re.findall(r"\w+", names))}
        yield name.removeprefix("tools/").removesuffix(".py").replace("/", "."), used


def test_includes_run_one_way():
    for name, found in includes():
        used = set(map(part_of, found)) - {None, part_of(name)}
        assert used <= set(ALLOWED[part_of(name)]), name
        if name.startswith("include") and used:
            assert PurePath(name).name in ("service.h", "mesh.h", "coap.h")


def test_no_files_include_each_other_in_a_circle():
    """A source file and the header of its name count as one."""
    graph = {}
    for name, found in includes():
        own = str(PurePath(name.removeprefix("include/")).with_suffix(""))
        others = {str(PurePath(each).with_suffix("")) for each in found} - {own}
        graph[own] = graph.get(own, set()) | others
    assert "fleet/keys/store" in graph["fleet/keys/clock"]
    TopologicalSorter(graph).prepare()


def test_the_tools_packages_import_one_way_and_the_studies_only_what_is_shared():
    graph = dict(imports())
    TopologicalSorter(graph).prepare()
    for name, used in graph.items():
        own, *_ = (*set(name.split(".")) & set(PACKAGES), None)
        others = {each for module in used for each in module.split(".")} & set(PACKAGES) - {own}
        if own is not None:
            assert others <= set(PACKAGES[: PACKAGES.index(own)]), name
        elif name.startswith("ioe.") and name != "ioe.__main__":
            assert not others, name
