# SPDX-License-Identifier: Apache-2.0
"""How Sphinx builds the manual. Run it with `make docs`."""

import os
import re
import subprocess
import sys
from importlib.metadata import version as installed_version
from pathlib import Path

from sphinx.application import Sphinx

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS / "_extensions"))

project = "ioe-crypto"
release = installed_version("ioe")
extensions = [
    "breathe",
    "kconfig_reference",
    "myst_parser",
    "source_links",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_click",
]

html_theme = "furo"
html_show_copyright = False
html_copy_source = False
highlight_language = "text"
# A placeholder in a command is no valid shell, and is shown well all the same.
suppress_warnings = ["misc.highlighting_failure"]
# Docstrings and the command's help mark code as Markdown does. Smart quotes would spoil a --flag.
default_role = "literal"
smartquotes = False
maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

myst_heading_anchors = 4
# Whoever publishes the manual gives the address of the repository's files, down to the branch.
_source = os.environ.get("IOE_SOURCE_URL", DOCS.parent.as_uri()).rstrip("/")
myst_url_schemes = {"http": None, "https": None, "mailto": None, "source": _source + "/{{path}}"}

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
python_use_unqualified_type_names = True

breathe_default_project = "ioe"
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False
breathe_show_define_initializer = True
breathe_order_parameters_first = True


def _if_readable(value: re.Match[str]) -> str:
    """A macro's value is shown unless it has several lines or a private name."""
    return "" if re.search(r"\n|_\b", value[0]) else value[0]


def _run_doxygen(app: Sphinx, _: object) -> None:
    output = Path(app.doctreedir).resolve().with_name("doxygen")
    output.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"OUTPUT": str(output)}
    subprocess.run(["doxygen", DOCS / "Doxyfile"], cwd=DOCS.parent, env=environment, check=True)
    for path in output.glob("xml/*_8h.xml"):
        path.write_text(
            re.sub("(?s)<initializer>.*?</initializer>", _if_readable, path.read_text())
        )
    app.config.breathe_projects = {"ioe": str(output / "xml")}


def _hide_private_constructor(
    _app: Sphinx, what: str, _name: str, member: object, *_: object
) -> tuple[str, None] | None:
    """A class that users make themselves documents its arguments."""
    return ("", None) if what == "class" and "Args:" not in (member.__doc__ or "") else None


def _mark_headings(_app: Sphinx, _context: object, lines: list[str]) -> None:
    """A command's help writes its headings in capitals."""
    lines[:] = [re.sub(r"^[A-Z' ]+$", lambda m: f".. rubric:: {m[0]}", each) for each in lines]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _run_doxygen)
    app.connect("autodoc-process-signature", _hide_private_constructor)
    app.connect("sphinx-click-process-epilog", _mark_headings)
