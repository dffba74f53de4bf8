# SPDX-License-Identifier: Apache-2.0
"""Every block of code in the manual is one that a test runs or a build compiles."""

import re
import subprocess
from functools import cache

import pytest
import yaml

from lab.checkout import ROOT
from tool import manual

# Diagrams and equations are "text", and Sphinx's directives begin with a brace.
BLOCKS = [
    pytest.param(page.stem, language, code, id=f"{page.stem}-{language}")
    for page in sorted(ROOT.glob("docs/*.md"))
    for language, code in re.findall(r"^```(\S*)[^\n]*\n(.*?)^```", page.read_text(), re.M | re.S)
    if not re.match(r"text|\{", language)
]


def squeezed(text):
    return " ".join(text.replace("\\\n", " ").split())


@cache
def sources(*patterns):
    listing = ["git", "ls-files", "-co", "--exclude-standard", *patterns]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    return [(ROOT / name).read_text() for name in names if (ROOT / name).exists()]


def is_in(text, *patterns):
    return any(squeezed(text) in squeezed(source) for source in sources(*patterns))


def options(text):
    return set(re.findall(r"CONFIG_\w+=\S+", text))


@pytest.mark.parametrize(("page", "language", "code"), BLOCKS)
def test_a_block_is_used(page, language, code):
    if language == "c":
        is_included = is_in(f'#include "{page}_example.inc"', "*.c")
        assert is_in(code, "*.c") or (
            is_included and code == manual.blocks(f"docs/{page}.md", "c")[0]
        )
    elif language == "dts":
        assert is_in(code, "*.overlay", "*.dts")
    elif language == "cfg":
        # A sample's options, with those of its scenarios.
        projects = (each.parent.relative_to(ROOT) for each in ROOT.glob("[st]*/**/prj.conf"))
        built = ("".join(sources(f"{each}/*.conf", f"{each}/*.yaml")) for each in projects)
        assert any(options(code) <= options(each) for each in built)
    elif language == "console":
        assert is_in(f'follow("docs/{page}.md"', "tests/*.py")
    else:
        assert is_in(f'blocks("docs/{page}.md", "{language}")', "tests/*.py")


def test_the_manifests_entry_imports_each_library():
    (entry,) = yaml.safe_load(*manual.blocks("docs/zephyr.md", "yaml"))
    manifest = yaml.safe_load((ROOT / "west.yml").read_text())["manifest"]
    assert entry["name"] == manifest["self"]["path"]
    names = [project["name"] for project in manifest["projects"]]
    assert ["zephyr", *entry["import"]["name-allowlist"]] == names


def test_the_commands_that_need_upstream_zephyr_are_the_workflows():
    workflow = squeezed((ROOT / ".github/workflows/twister.yml").read_text())
    workflow = workflow.replace(" --inline-logs", "")
    (twister,) = manual.blocks("docs/development.md", "sh")
    for command in twister.replace("\\\n", "").splitlines():
        assert squeezed(command).removeprefix("pip install ") in workflow
    (workspace,) = manual.blocks("docs/start-firmware.md", "sh")
    packages = re.search(r"apt-get install -y (.*)", workspace)[1].split()
    assert set(packages) <= set(workflow.split())


def test_the_cards_and_the_engines_commands_name_a_board_and_a_sample_of_twisters():
    boards = {"native_sim", *(each.parent.name for each in ROOT.glob("boards/*/board.yml"))}
    for code in (*manual.blocks("docs/card.md", "sh"), *manual.blocks("docs/engine.md", "sh")):
        board, sample = re.fullmatch(
            r"west build -b (\S+) ioe-crypto/(\S+) -t run\n", code
        ).groups()
        assert board in boards
        assert (ROOT / sample / "sample.yaml").is_file()
