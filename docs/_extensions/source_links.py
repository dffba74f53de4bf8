# SPDX-License-Identifier: Apache-2.0
"""Turns a page's links to files outside docs/ into links of the scheme "source" of conf.py.

A page thus keeps the relative links that work on a repository's web page.
"""

import os
import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

LINK = re.compile(r"\]\((\.\./[^)#\s]*)[^)\s]*\)")


def _redirect(app: Sphinx, page: str, source: list[str]) -> None:
    docs = Path(app.srcdir)

    def redirected(link: re.Match[str]) -> str:
        target = ((docs / page).parent / link[1]).resolve()
        if target.is_relative_to(docs):
            return link[0]
        if not target.exists():
            logging.getLogger(__name__).warning("no such file: %s", link[1], location=page)
        return f"](source:{os.path.relpath(target, docs.parent)})"

    source[0] = LINK.sub(redirected, source[0])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", _redirect)
    return {"parallel_read_safe": True}
