# SPDX-License-Identifier: Apache-2.0
"""The Markdown of the files in docs/generated."""

from collections.abc import Iterable, Mapping, Sequence

NOTICE = "<!-- Written by `make pages`, from tools/lab/pages. Do not edit it. -->"


def text_table(headers: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """Without padding, so that a change to one long cell is one line of a diff."""
    rows = [headers, ["---"] * len(headers), *lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def definitions(header: str, meanings: Mapping[str, str], as_code: bool = True) -> str:
    lines = (
        [f"`{name}`" if as_code else name.replace("*", r"\*"), meaning]
        for name, meaning in meanings.items()
    )
    return text_table([header, "Meaning"], lines)


def page(title: str, introduction: str, sections: Mapping[str, str]) -> str:
    parts = (f"## {heading}\n\n{text}" for heading, text in sections.items())
    return "\n\n".join([f"# {title}", NOTICE, introduction, *parts]) + "\n"


def index(pages: Mapping[str, str]) -> str:
    """The list is for a repository's web page, and the tree for Sphinx."""
    links = (f"- [{text.splitlines()[0][2:]}]({file})" for file, text in pages.items())
    tree = ["```{toctree}", ":hidden:", "", *(file.removesuffix(".md") for file in pages), "```"]
    return page("Generated tables", "\n".join([*links, "", *tree]), {})
