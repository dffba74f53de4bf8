# SPDX-License-Identifier: Apache-2.0
"""How Sphinx builds the manual. Run it with `make docs`."""

import os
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

breathe_default_project = "ioe"
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False
breathe_show_define_initializer = True
breathe_order_parameters_first = True


def _run_doxygen(app: Sphinx, _: object) -> None:
    output = Path(app.doctreedir).resolve().with_name("doxygen")
    output.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"OUTPUT": str(output)}
    subprocess.run(["doxygen", DOCS / "Doxyfile"], cwd=DOCS.parent, env=environment, check=True)
    app.config.breathe_projects = {"ioe": str(output / "xml")}


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _run_doxygen)
