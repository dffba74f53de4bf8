# SPDX-License-Identifier: Apache-2.0
"""The directive `kconfig-options FILE`, which describes the options of one of module/'s files."""

import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import kconfiglib
from docutils.nodes import Node
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

MODULE = Path(__file__).resolve().parents[2] / "module"


class _Tree(kconfiglib.Kconfig):  # type: ignore[misc]
    """Reads the module with no Zephyr tree, and without Zephyr's additions to the language."""

    def _open(self, filename: str, mode: str) -> io.StringIO:
        text = Path(filename).read_text().replace("$(KERNELVERSION)", "KERNELVERSION")
        text = re.sub(r"^source .*", "", text, flags=re.M)
        return io.StringIO(re.sub(r"^configdefault ", "config ", text, flags=re.M))


@cache
def _entries() -> list[Any]:
    nodes = _Tree(str(MODULE / "Kconfig"), warn=False).node_iter()
    return [node for node in nodes if isinstance(node.item, kconfiglib.Symbol | kconfiglib.Choice)]


def _code(expression: Any) -> str:
    return f"`{kconfiglib.expr_str(expression, lambda symbol: symbol.name)}`"


def _when(value: str, condition: Any) -> str:
    return value if _code(condition) == "`y`" else f"{value} if {_code(condition)}"


def _first_of(values: list[str]) -> str:
    return "".join(f"\n  1. {each}" for each in values) if len(values) > 1 else "".join(values)


def _fields(node: Any) -> Iterator[tuple[str, str]]:
    is_chosen = isinstance(node.parent.item, kconfiglib.Choice)
    defaults = [_when(_code(value), condition) for value, condition in node.orig_defaults]
    if isinstance(node.item, kconfiglib.Choice):
        yield "One of", ", ".join(map(_code, node.item.syms))
    elif is_chosen:
        yield "Type", f"bool, in the choice {_code(node.parent.item)}"
    elif node.item.orig_type == kconfiglib.UNKNOWN:
        yield "Type", "An option of Zephyr's, whose default the module changes"
    else:
        kind = kconfiglib.TYPE_TO_STR[node.item.orig_type]
        yield "Type", kind if node.prompt else f"{kind}, which the build sets by itself"
        if kind == "bool" and (not defaults or " if " in defaults[-1]):
            defaults.append("`n`")
    yield "Default", _first_of(defaults)
    ranges = [_when(f"{_code(low)} to {_code(high)}", when) for low, high, when in node.orig_ranges]
    yield "Range", _first_of(ranges)
    if not is_chosen and _code(node.dep) != "`y`":
        yield "Needs", _code(node.dep)
    for name, pairs in ("Selects", node.orig_selects), ("Implies", node.orig_implies):
        yield name, ", ".join(_when(_code(symbol), condition) for symbol, condition in pairs)


def _described(node: Any) -> str:
    body = [
        f"**{node.prompt[0]}**" if node.prompt else "",
        re.sub(r"<ioe/\w+\.h>", r"`\g<0>`", node.help or ""),
        "\n".join(f"- {name}: {value}" for name, value in _fields(node) if value),
    ]
    prefix = "" if isinstance(node.item, kconfiglib.Choice) else "CONFIG_"
    return "\n\n".join([f"````{{confval}} {prefix}{node.item.name}", *body, "````\n"])


class _Options(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[Node]:
        path = MODULE / self.arguments[0]
        self.env.note_dependency(path)
        own = [node for node in _entries() if path.samefile(node.filename)]
        return self.parse_text_to_nodes("".join(map(_described, own)))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("kconfig-options", _Options)
    return {"parallel_read_safe": True}
