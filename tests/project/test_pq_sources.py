# SPDX-License-Identifier: Apache-2.0
"""A west workspace has mldsa-native and mlkem-native in another layout than their crate."""

from lab.checkout import DEPS
from project.test_configuration import configure, only, run


def test_the_repositories_layout_builds_and_needs_no_pqclean(tmp_path):
    options, objects = [*only("PQID"), "IOE_PQCLEAN_DIR=nowhere"], []
    for name, level in ("mldsa", 44), ("mlkem", 768):
        repository = tmp_path / f"{name}-native"
        (repository / name).mkdir(parents=True)
        (repository / name / "src").symlink_to(DEPS / repository.name)
        options.append(f"IOE_{name.upper()}_NATIVE_DIR={repository}")
        objects.append(f"module/CMakeFiles/ioe.dir/backends/pq/{name}/{name}{level}.c.o")
    assert configure(tmp_path / "build", *options).returncode == 0
    assert run("ninja", "-C", tmp_path / "build", *objects).returncode == 0
