# SPDX-License-Identifier: Apache-2.0
"""The manual builds, its reference is complete, its links resolve, and it stays short."""

import inspect
import re
import subprocess
import sys
from enum import Enum
from functools import cache
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import click
import pytest
from markdown_it import MarkdownIt
from myst_parser.mdit_to_docutils.base import default_slugify

import ioe
from ioe import _cli
from lab.checkout import ROOT
from project.test_lint import files

WORDS_MAX = 25_000
PAGES = sorted(ROOT.glob("docs/**/*.md"))
# Users get these from other calls.
NOT_CONSTRUCTED = (Enum, Exception, ioe.Handshake, ioe.Session, ioe.login.Attempt)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    command = [sys.executable, "-m", "sphinx", "-M", "html", ROOT / "docs", folder, "--quiet"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    (folder / "warnings").write_text(result.stderr)
    return folder


def anchors_in(built, pattern):
    text = "".join(page.read_text() for page in (built / "html/reference").glob(pattern))
    return set(re.findall(r' id="([^"]+)"', text))


def test_it_builds_with_no_warning(built):
    warnings = (built / "warnings").read_text()
    assert not warnings, warnings


def test_its_pages_load_nothing_from_the_network(built):
    for page in (built / "html").rglob("*.html"):
        assert not re.search(r'<(script|link|img)[^>]*="(https?:)?//', page.read_text()), page


def test_each_c_function_and_type_is_in_the_reference(built):
    headers = [each for each in files("module/include/ioe/*.h") if "avr_platform" not in each]
    code = "".join((ROOT / name).read_text() for name in headers)
    code = re.sub(r"/\*.*?\*/", "", code, flags=re.S)
    names = re.findall(r"\b(ioe_\w+)(?:\(|\)\(| \{|;)|#define (IOE_\w*[^\W_])\b", code)
    public = {f"c.{function or macro}" for function, macro in names}
    assert {"c.ioe_call", "c.ioe_callback", "c.ioe_event_type", "c.IOE_NAME_MAX"} <= public
    assert not public - anchors_in(built, "c/*.html")


def is_described(element):
    texts = (element.find(kind).itertext() for kind in ("briefdescription", "detaileddescription"))
    return any("".join(each).strip() for each in texts)


def test_each_c_function_type_and_member_is_documented_with_its_arguments(built):
    lacking, arguments = [], 0
    xml = built / "doxygen/xml"
    for path in (*xml.glob("struct*.xml"), *xml.glob("*_8h.xml")):
        compound = ElementTree.parse(path).find("compounddef")
        lacking += [] if is_described(compound) else [compound.findtext("compoundname")]
        for section in compound.iter("sectiondef"):
            for member in section.iter("memberdef"):
                name = member.findtext("name")
                # A heading such as "Exact sizes" says enough of the macros under it.
                is_listed = section.findtext("header") and member.get("kind") == "define"
                lacking += [] if is_listed or is_described(member) else [name]
                declared = {each.text for each in member.iterfind("param/declname")}
                described = {each.text for each in member.iter("parametername")}
                lacking += [f"{name}({each})" for each in declared - described]
                arguments += len(declared)
    assert arguments > 500
    assert not lacking, " ".join(lacking)


def python_members(owner, prefix, names):
    for name in names:
        member = inspect.getattr_static(owner, name)
        if inspect.ismodule(member):
            yield from python_members(member, member.__name__, member.__all__)
        elif inspect.isclass(member) or inspect.isfunction(member):
            yield f"{prefix}.{name}", member
        if inspect.isclass(member):
            public = [each for each in vars(member) if not each.startswith("_")]
            yield from python_members(member, f"{prefix}.{name}", public)


def test_each_python_call_is_in_the_reference_with_its_arguments(built):
    members, anchors = dict(python_members(ioe, "ioe", ioe.__all__)), anchors_in(built, "python.*")
    assert "ioe.cls.Signer.sign" in members
    for name, member in members.items():
        assert name in anchors
        assert member.__doc__, name
        if not (inspect.isclass(member) and issubclass(member, NOT_CONSTRUCTED)):
            described = re.findall(r"^ +(\w+): ", member.__doc__, re.M)
            assert described == [*(e for e in inspect.signature(member).parameters if e != "self")]


def test_each_kconfig_option_is_in_the_reference_with_its_help(built):
    text = "".join((ROOT / name).read_text() for name in files("module/*Kconfig"))
    entries = dict(re.findall(r"^(?:menu)?(?:config|choice) (\w+)\n((?:\t.*\n)+)", text, re.M))
    anchors = {re.sub("^confval-(CONFIG_)?", "", each) for each in anchors_in(built, "kconfig.*")}
    assert "IOE_MESH" in entries
    assert not entries.keys() - anchors
    assert not [name for name, body in entries.items() if "\thelp\n" not in body]


def commands(command, name):
    yield name, command
    for own, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name}-{own}")


def test_each_command_and_flag_is_in_the_reference_with_its_help(built):
    anchors = anchors_in(built, "commands.*")
    for name, command in commands(_cli.ioe, "ioe"):
        assert name in anchors
        assert command.help
        for each in command.params:
            if isinstance(each, click.Option):
                assert f"cmdoption-{name}-{each.opts[0].lstrip('-')}" in anchors
                assert each.help, (name, each.name)
            elif not isinstance(each.type, click.Choice):
                for word in re.findall(r"[A-Z]+", each.human_readable_name):
                    assert word in command.help, (name, word)


def test_the_gateways_help_has_each_event_and_metric():
    code = "".join((ROOT / name).read_text() for name in files("tools/ioe/_gateway/*.py"))
    events = re.findall(r'(?:"event": |_note\()"(\w+)"', code)
    metrics = re.findall(r'(?:counter|gauge)\("(\w+)"', code)
    text = _cli.ioe.commands["gateway"].epilog
    assert "twin" in events
    assert "accepted" in metrics
    assert not [each for each in events if f"`{each}`" not in text]
    assert not [each for each in metrics if not re.search(f"`ioe_gateway_{each}(_total)?`", text)]


def test_the_shells_option_has_each_of_its_commands():
    names = re.findall(r"\tCOMMAND\((\w+),", (ROOT / "module/fleet/shell/commands.h").read_text())
    shell = (ROOT / "module/port/zephyr/shell.c").read_text()
    names += re.findall(r'SHELL_CMD_ARG\((\w+), NULL, "', shell)
    text = (ROOT / "module/port/zephyr/Kconfig").read_text()
    assert set(re.findall(r"- `ioe (?:enrol )?(\w+)", text)) == set(names)


@cache
def inlines(page):
    tokens = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [(tokens[n - 1].type, each.children) for n, each in enumerate(tokens) if each.children]


def headings(page):
    titles = (parts for kind, parts in inlines(page) if kind == "heading_open")
    return {default_slugify("".join(part.content for part in parts)) for parts in titles}


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_resolve_on_a_repositorys_web_page(page):
    parts = (part for _, parts in inlines(page) for part in parts)
    broken = []
    for link in filter(None, (part.attrs.get("href") or part.attrs.get("src") for part in parts)):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if not address.scheme and (
            not target.exists()
            or (target.suffix == ".md" and address.fragment not in {"", *headings(target)})
        ):
            broken.append(link)
    assert not broken


def words_in(page):
    """Generated tables, code and the targets of links are not prose."""
    text = re.sub(r"<!-- make figures[^>]*-->.*?<!-- end[^>]*-->", "", page.read_text(), flags=re.S)
    text = re.sub(r"\]\([^)]*\)", "]", re.sub(r"```.*?```", "", text, flags=re.S))
    return sum(bool(re.search(r"\w", word)) for word in text.split())


def test_the_prose_is_short():
    written = (page for page in PAGES if page.parent.name != "generated")
    counts = {str(page.relative_to(ROOT)): words_in(page) for page in written}
    assert sum(counts.values()) <= WORDS_MAX, counts
