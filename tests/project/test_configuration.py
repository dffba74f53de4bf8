# SPDX-License-Identifier: Apache-2.0
"""Standalone builds with other options. Zephyr shares module/'s CMake files and their checks."""

import subprocess

import pytest

from ioe.checkout import ROOT


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def configure(folder, *options):
    return run("cmake", "-GNinja", "-S", ROOT, "-B", folder, *(f"-D{each}" for each in options))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["CONFIG_IOE_ARITH_CORTEX_M=ON"], "CONFIG_IOE_ARITH_CORTEX_M"),
        (["CONFIG_IOE_CLS=OFF", "CONFIG_IOE_GSC=OFF", "CONFIG_IOE_BLS=OFF"], "CONFIG_IOE_CLS"),
        (["CONFIG_IOE_CLS=OFF", "CONFIG_IOE_CURVE_MBEDTLS=ON"], "CONFIG_IOE_CURVE_MBEDTLS"),
        (["IOE_RELIC_DIR=nowhere"], "IOE_RELIC_DIR"),
        (["CONFIG_IOE_SYMMETRIC_PSA=ON", "IOE_MBEDTLS_DIR=nowhere"], "IOE_MBEDTLS_DIR"),
    ],
)
def test_an_impossible_choice_names_its_option(tmp_path, options, named):
    result = configure(tmp_path, *options)
    assert result.returncode != 0
    assert named in result.stderr


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        (
            ["CONFIG_IOE_GSC=OFF", "CONFIG_IOE_BLS=OFF", "IOE_RELIC_DIR=nowhere"],
            "ioe_cls_sign",
            ["gsc", "bls", "relic", "fp381"],
        ),
        (
            ["CONFIG_IOE_CLS=OFF", "CONFIG_IOE_GSC_VERIFY=OFF"],
            "ioe_gsc_signcrypt",
            ["cls", "p256", "unsigncrypt"],
        ),
    ],
)
def test_a_scheme_that_is_off_is_not_built(tmp_path, options, present, absent):
    assert configure(tmp_path, "CMAKE_C_COMPILER_LAUNCHER=ccache", *options).returncode == 0
    assert run("ninja", "-C", tmp_path).returncode == 0
    symbols = run("nm", "-g", tmp_path / "module/libioe.a").stdout
    assert present in symbols
    assert [word for word in absent if word in symbols] == []
