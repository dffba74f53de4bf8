# SPDX-License-Identifier: Apache-2.0
"""`make test` runs all of this with ASan preloaded, which the sanitized libraries need."""

import os

import pytest

from lab.checkout import ROOT


def pytest_collection_finish():
    # By now this process is one that runs tests. Programs that they start must not inherit it.
    os.environ.pop("LD_PRELOAD", None)


@pytest.fixture
def public_vectors():
    """Reads a file of public test vectors, which are not part of this repository."""
    folder = ROOT / os.environ.get("IOE_VECTORS", "../shared/vectors")

    def read(name):
        if not (folder / name).is_file():
            pytest.skip(f"{name} is not in {folder}; IOE_VECTORS names the folder")
        return (folder / name).read_bytes()

    return read


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    count = {kind: len(reports) for kind, reports in reporter.stats.items()}
    failed = count.get("failed", 0) + count.get("error", 0)
    skipped = f", {count['skipped']} skipped" if "skipped" in count else ""
    reporter.write_line("Zephyr tier, not run here: west twister -T samples -T tests/zephyr")
    reporter.write_line(f"{count.get('passed', 0)} passed, {failed} failed{skipped}")
