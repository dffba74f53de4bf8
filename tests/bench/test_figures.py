# SPDX-License-Identifier: Apache-2.0
"""What is made of the benchmark's rows: the page, the papers' tables and the regression check."""

import csv
import fnmatch
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from lab.bench import legend
from lab.bench.figures import AVR, COMMITTED, HOST, Figures, Row, changes
from lab.checkout import ToolError
from lab.pages import marked_tables, papers, summaries, tables


@pytest.fixture(scope="module")
def committed():
    return Figures.read(COMMITTED)


def cells(table, *start):
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    return next(line[len(start) :] for line in lines if line[: len(start)] == list(start))


def written(figures, folder):
    papers.write_all(figures, folder)
    return {
        path.stem: list(csv.DictReader(path.read_text().splitlines())) for path in folder.iterdir()
    }


def test_the_pages_are_those_of_the_committed_figures(committed):
    """Their tables are not edited by hand: run `make pages`."""
    for path, text in marked_tables.pages(committed).items():
        assert text == path.read_text(), path


def test_a_summary_adds_up_a_sides_calls_and_names_only_rows_that_exist(committed):
    assert tables.MISSING not in summaries.headline(committed) + summaries.costs(committed)
    start, confirm = (
        Row(op, "cortex-m4", cycles=cycles, stack_bytes=stack)
        for op, cycles, stack in zip(
            summaries.PQID_CLIENT, (6_000_000, 400_000), (10, 20), strict=True
        )
    )
    step = "`pqid`: the client's side of a login"
    assert cells(summaries.costs(Figures([start, confirm])), step) == ["6.40", "100", "20", "-"]
    assert cells(summaries.costs(Figures([start])), step)[:2] == [tables.MISSING] * 2


def test_no_generated_file_is_left_over(committed):
    written = {*marked_tables.pages(committed), marked_tables.PLOT}
    assert set(marked_tables.GENERATED.iterdir()) <= written


def test_the_plot_is_repeatable_and_has_the_committed_figures(committed, monkeypatch):
    """By its text, since another version of Matplotlib may draw other bytes."""

    def labels(svg):
        return re.findall(r"<text[^>]*>([^<]*)", svg)

    # Matplotlib does not load under ASan.
    monkeypatch.delenv("LD_PRELOAD", raising=False)
    script = """
from lab.bench.figures import COMMITTED, Figures
from lab.pages import plot
print(plot.svg(Figures.read(COMMITTED)))"""
    drawn, again = (
        subprocess.check_output([sys.executable, "-c", script], text=True) for _ in "12"
    )
    assert drawn == again
    assert labels(drawn) == labels(marked_tables.PLOT.read_text())
    assert tables.rounded(committed.get("bls.sign").cycles, 1e6) in labels(drawn)


def test_the_legend_has_every_implementation_and_only_rows_that_exist(committed):
    assert set(legend.IMPLEMENTATIONS) == {row.impl for row in committed}
    ops = [row.op for row in committed]
    assert [pattern for pattern in legend.ROWS if not fnmatch.filter(ops, pattern)] == []


def test_every_row_is_on_a_page(committed):
    pages = "".join(marked_tables.pages(committed).values())
    shown = set(re.findall(r"^\| (\S+) ", pages, re.M))
    assert {row.op for row in committed if not row.op.startswith("flash.")} <= shown


def test_what_depends_on_random_draws_is_a_mean_of_a_hundred(committed):
    signing = [
        f"pqid.{suite}.{step}"
        for suite in ("mldsa44", "mldsa65", "falcon512_mlkem512")
        for step in ("request", "issue", "start", "sign")
    ]
    others = ["pqid.falcon512_mlkem512.setup", "csidh512.action", "sidh.p503.compress"]
    verifying = [f"cls.{curve}.verify" for curve in ("p160", "p192", "p256", "p384")]
    assert {committed.get(op).draws for op in (*signing, *others, *verifying)} == {100}
    assert {
        committed.get(verifying[2], impl=each).draws for each in ("p256-cortex-m4", "mbedtls")
    } == {100}
    assert committed.get("pqid.mldsa44.sign").cycles < committed.get("pqid.mldsa65.sign").cycles


def test_one_draw_is_compared_with_the_first_of_a_mean_and_does_not_replace_it():
    mean = Row(
        "op", AVR, instructions=5, cycles=900, draws=100, first_instructions=1, first_cycles=200
    )
    same, slower = (Row("op", AVR, instructions=1, cycles=cycles) for cycles in (200, 900))
    assert changes(Figures([same]), Figures([mean])) == []
    assert len(changes(Figures([slower]), Figures([mean]))) == 1
    fresh = [same, replace(mean, cycles=800), Row("other", AVR)]
    assert Figures([mean]).keeping_means(fresh) == [mean, *fresh[1:]]


def test_a_page_without_its_marks_is_refused(tmp_path):
    (tmp_path / "page.md").write_text(
        "<!-- make figures: a -->\n<!-- make figures: b -->\n<!-- end -->"
    )
    with pytest.raises(ToolError, match="one pair of marks"):
        marked_tables.filled(tmp_path / "page.md", {"a": "", "b": ""})


@pytest.mark.parametrize("text", [None, "", "[]", '{"results": [{"op": 1}]}'])
def test_other_json_is_refused(tmp_path, text):
    if text is not None:
        (tmp_path / "bench.json").write_text(text)
    with pytest.raises(ToolError, match="not what `make bench` writes"):
        Figures.read(tmp_path / "bench.json")


@pytest.mark.parametrize("target", ["cortex-m4", AVR])
@pytest.mark.parametrize(
    ("field", "tolerated", "refused"),
    [
        ("instructions", 10_300, 10_301),
        ("cycles", 9_700, 9_699),
        ("cycles_flash", 10_300, 10_301),
        ("flash_bytes", 10_300, 10_301),
        ("stack_bytes", 10_300, 10_301),
        ("public_bytes", 10_000, 10_001),
    ],
)
def test_a_change_of_over_three_percent_is_found(target, field, tolerated, refused):
    before, near, far = (
        Figures([Row("op", target, **{field: value})]) for value in (10_000, tolerated, refused)
    )
    assert changes(near, before) == []
    assert changes(far, before) == [f"op on {target}: {field} went from 10000 to {refused}"]
    assert len(changes(Figures([]), before)) == len(changes(before, Figures([]))) == 1


def test_clock_times_never_gate():
    assert (
        changes(Figures([Row("op", HOST, seconds=9)]), Figures([Row("op", HOST, seconds=1)])) == []
    )


def test_time_and_energy_follow_from_cycles_on_flash_and_the_wait():
    counts = {"cycles": 290_001, "cycles_flash": 384_000, "wait_seconds": 0.004}
    row = Row("cls.p256.sign", "cortex-m4", stack_bytes=1, **counts)
    line = cells(tables.headline(Figures([row])), row.op)
    assert line == ["**missed**", "0.29", "0.290", "0.384", "10.0", "0.099", "1", "-"]
    met = Figures([replace(row, cycles=290_000)])
    assert cells(tables.headline(met), row.op)[0] == "met"


def test_rows_of_other_machines_are_shown(tmp_path):
    uno = {"op": "cls.p160.sign", "target": AVR, "stack_bytes": 900, "flash_bytes": 20_000}
    figures = Figures(
        [
            Row.of(uno | {"impl": "micro-ecc", "cycles": 8_000_000}),
            Row.of(uno | {"cycles": 4_000_000}),
            Row("cls.p256.verify", HOST, seconds=0.0002),
            Row("cls.p256.verify", HOST, "openssl", seconds=0.0001),
        ]
    )
    shown = tables.of_benchmarks(figures)
    assert cells(shown["targets on the Uno"], uno["op"]) == [
        "met",
        "5",
        "4.00",
        "micro-ecc 8.00 (2.00x)",
    ]
    assert cells(shown["atmega328p"], uno["op"], "ioe") == [
        "4,000,000",
        "250",
        "11.5",
        "900",
        "20,000",
    ]
    assert cells(shown["gateway"], "cls.p256.verify", "openssl") == ["10,000", "0.50x"]
    signing = [line for line in written(figures, tmp_path)["yeh-3"] if line["item"] == "Sign, p160"]
    assert [(line["ours"], line["status"]) for line in signing] == [
        ("250", "measured"),
        ("", "not reproduced"),
    ]


def test_what_is_missing_says_so(tmp_path):
    for name, table in tables.of_benchmarks(Figures([])).items():
        assert re.search("not measured|not reproduced|None is imported", table, re.I), name
    for lines in written(Figures([]), tmp_path).values():
        assert all(line["status"] == "not reproduced" and line["note"] for line in lines)


def test_every_cell_of_the_papers_has_a_figure_or_a_reason(committed, tmp_path):
    files = written(committed, tmp_path)
    assert sorted(files) == [
        *(f"fares-{n}" for n in (1, 2, 3)),
        *(
            "lpqs-2",
            "lpqs-4",
            "lpqs-7",
            "ricci-5",
            "ricci-card",
            "ricci-receivers",
            "ricci-revoked",
        ),
        *(f"yeh-{n}" for n in (2, 3, 4, 5, 6)),
    ]
    for line in (line for lines in files.values() for line in lines):
        if line["status"] == "not reproduced":
            assert line["note"]
            assert not line["ours"]
        else:
            assert float(line["ours"]) > 0
            is_modelled = line["ours_on"].startswith("Cortex-M4")
            assert line["status"] == ("modelled" if is_modelled else "measured")

    none, many = (committed.get(f"ricci.revoked_{count}").cycles_flash for count in (0, 100))
    hundred, one = many - none, committed.get("gsc.revocation_entry").cycles_flash
    assert float(files["ricci-revoked"][-1]["ours"]) == pytest.approx(hundred / 64_000, abs=1e-3)
    assert hundred == pytest.approx(100 * one, rel=0.05)


def test_the_papers_name_only_rows_that_exist(committed):
    sources = [cell.source for table in papers.TABLES for cell in table.cells if cell.source]
    named = {op for source in sources for op in source.rows.split()[::2]}
    assert named <= {row.op for row in committed}
