# SPDX-License-Identifier: Apache-2.0
"""Importing a terminal's log. The times here are made up, and reach only copies of the docs."""

import shlex
import shutil
import sys

import pytest

from lab.bench.figures import COMMITTED, Figures
from lab.checkout import ToolError
from lab.pages import board_log, marked_tables
from tool import manual

PROMPT = "\x1b[1;32muart:~$ \x1b[m"
RUN = f"{PROMPT}ioe bench 2 1\r\nsign 7600 us\r\npublic_key 90 us\r\nverify 25000 us\r\nok\r\n"
LOG = f"*** Booting Zephyr OS ***\r\n\r\n{PROMPT}ioe keys\r\n2 cls-key\r\nok\r\n{RUN}{PROMPT}"
MESSAGE = "\x1b[8D\x1b[J[00:00:02.000,000] \x1b[0m<inf> ioe: sign 2: ok\x1b[0m\r\n"


def stamped(log):
    return "".join(f"[12:00:01.250] {line}" for line in log.splitlines(keepends=True))


@pytest.mark.parametrize(
    "data",
    [
        LOG.encode(),
        LOG.encode("utf-16"),
        b"\xff\xfe\0\x81" + LOG.encode(),
        LOG.replace("\r\n", "\n").encode(),
        LOG.replace("\r\n", "\r").encode(),
        LOG.replace("\r\n", " \r\r\n").encode(),
        stamped(LOG).encode(),
        LOG.replace("verify 2", f"{MESSAGE}{PROMPT}\x1b[8D\x1b[Jverify 2").encode(),
        (LOG + RUN.replace("bench 2", "bench 3\b \b2")).encode(),
        (RUN.replace("7600", "7000") + RUN + RUN.replace("7600", "9000")).encode(),
        (f"{PROMPT}ioe bench 9\r\n\x1b[1;31merror: invalid argument\r\n{LOG}").encode(),
        b"sign 7600 us\nverify 25000 us\nok",
    ],
)
def test_logs_as_terminals_save_them(tmp_path, data):
    (tmp_path / "log").write_bytes(data)
    assert board_log.read_times(board_log.read_log(tmp_path / "log")) == {
        "sign": 0.0076,
        "verify": 0.025,
    }


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("", "no output of `ioe bench`"),
        (RUN.replace("7600", "7,600"), "line 2: '7,600' is not a time"),
        (RUN.replace("7600", "0"), "line 2: '0' is not a time"),
        (RUN.replace("7600 us", "76"), "line 4: .* without a line `sign"),
        (RUN.replace("ok", "error: forged or altered"), "line 5: a run failed"),
        (RUN.replace("ok", ""), "line 2: this run does not end"),
        (RUN.replace("ok", "") + RUN, "line 2: this run does not end"),
        (RUN + RUN.replace("bench 2", "bench 3"), "more than one key"),
    ],
)
def test_doubtful_logs_are_refused(log, message):
    with pytest.raises(ToolError, match=message):
        board_log.read_times(log)


@pytest.fixture
def run_import(tmp_path, monkeypatch):
    copy = shutil.copy(COMMITTED, tmp_path / "figures.json")
    monkeypatch.setattr(board_log, "COMMITTED", copy)
    monkeypatch.setattr(marked_tables, "COMMITTED", copy)
    monkeypatch.setattr(
        marked_tables, "BENCHMARKS", shutil.copy(marked_tables.BENCHMARKS, tmp_path / "page.md")
    )

    def run(log, board="DK", scheme="cls.p256"):
        if log is not None:
            (tmp_path / "log").write_text(log)
        options = [f"--log={tmp_path / 'log'}", f"--board={board}", f"--scheme={scheme}"]
        monkeypatch.setattr(sys, "argv", ["import", *options])
        board_log.main()
        return marked_tables.BENCHMARKS.read_text()

    return run


def test_an_import_joins_the_page_and_replaces_only_its_own_rows(run_import):
    before = list(Figures.read(COMMITTED))
    run_import(LOG)
    run_import(LOG, scheme="bls")
    page = run_import(LOG.replace("7600", "8100"))
    after = Figures.read(marked_tables.COMMITTED)
    assert {row.op: row.seconds for row in after if row not in before} == {
        "cls.p256.sign": 0.0081,
        "cls.p256.verify": 0.025,
        "bls.sign": 0.0076,
        "bls.verify": 0.025,
    }
    assert set(before) <= set(after)
    assert "| DK | cls.p256.sign | 8.10 |" in " ".join(page.split())


def test_the_manuals_command(run_import, tmp_path, monkeypatch):
    """Make hands its variables on in the environment."""
    make, goal, *variables = shlex.split(*manual.blocks("docs/benchmarks.md", "sh"))
    assert (make, goal) == ("make", "import")
    for variable in variables:
        monkeypatch.setenv(*variable.split("="))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "capture.log").write_text(LOG)
    monkeypatch.setattr(sys, "argv", ["import"])
    board_log.main()
    assert "64 MHz | cls.p256.sign | 7.60 |" in " ".join(
        marked_tables.BENCHMARKS.read_text().split()
    )


def test_a_boards_name_stays_text(run_import):
    run_import(LOG, board="a|<b>*\\1 <!-- end -->")
    assert r"| a\|\<b\>\*\\1 \<\!-- end --\> |" in run_import(LOG)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None,), "No such file"),
        ((" " * (board_log.MAX_LOG_BYTES + 1),), "over 16 MiB"),
        ((LOG, ""), "are all needed"),
        ((LOG, "two\nlines"), "BOARD is one line"),
        ((LOG, "DK", "gsc"), "one of: bls cls.p160"),
    ],
    ids=["missing", "large", "no board", "bad board", "bad scheme"],
)
def test_a_bad_import_changes_nothing(run_import, arguments, message):
    page = marked_tables.BENCHMARKS.read_text()
    with pytest.raises(ToolError, match=message):
        run_import(*arguments)
    assert marked_tables.BENCHMARKS.read_text() == page
    assert marked_tables.COMMITTED.read_text() == COMMITTED.read_text()
