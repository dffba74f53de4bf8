# SPDX-License-Identifier: Apache-2.0
"""Standalone builds with other options. Zephyr shares module/'s CMake files and their checks."""

import re
import shutil
import subprocess

import pytest

from lab.checkout import BUILD, ROOT

AVR = f"CMAKE_TOOLCHAIN_FILE={ROOT}/cmake/avr.cmake"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def configure(folder, *options):
    return run("cmake", "-GNinja", "-S", ROOT, "-B", folder, *(f"-D{each}" for each in options))


def only(*schemes):
    return [
        f"CONFIG_IOE_{name}=OFF"
        for name in ("CLS", "GSC", "BLS", "IDKA", "PQID")
        if name not in schemes
    ]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["CONFIG_IOE_ARITH_CORTEX_M=ON"], "CONFIG_IOE_ARITH_CORTEX_M"),
        (["CONFIG_IOE_ARITH_ARMV6M=ON"], "CONFIG_IOE_ARITH_ARMV6M"),
        (["CONFIG_IOE_ARITH_RV32IM=ON"], "CONFIG_IOE_ARITH_RV32IM"),
        (only(), "CONFIG_IOE_CLS"),
        (["CONFIG_IOE_CLS_P256=OFF"], "CONFIG_IOE_CLS_P256"),
        (["CONFIG_IOE_CLS_P160=ON"], "CONFIG_IOE_INSECURE_RESEARCH"),
        (["CONFIG_IOE_CLS_P192=ON"], "CONFIG_IOE_INSECURE_RESEARCH"),
        (["CONFIG_IOE_CLS=OFF", "CONFIG_IOE_CURVE_MBEDTLS=ON"], "CONFIG_IOE_CURVE_MBEDTLS"),
        (["CONFIG_IOE_LPQS=ON"], "SIDH, which is broken"),
        (["CONFIG_IOE_PQID_MLKEM768=OFF"], "CONFIG_IOE_PQID_MLKEM768"),
        (["IOE_RELIC_DIR=nowhere"], "IOE_RELIC_DIR"),
        (["IOE_MLDSA_NATIVE_DIR=nowhere"], "IOE_MLDSA_NATIVE_DIR"),
        (["IOE_MLKEM_NATIVE_DIR=nowhere"], "IOE_MLKEM_NATIVE_DIR"),
        (["CONFIG_IOE_PQID_FALCON512=ON", "IOE_PQCLEAN_DIR=nowhere"], "IOE_PQCLEAN_DIR"),
        (["CONFIG_IOE_SYMMETRIC_PSA=ON", "IOE_MBEDTLS_DIR=nowhere"], "IOE_MBEDTLS_DIR"),
        ([AVR, "CONFIG_IOE_GSC=ON"], "CONFIG_IOE_GSC"),
        ([AVR, "CONFIG_IOE_CLS_P192=ON"], "one suite"),
        ([AVR, "CONFIG_IOE_CLS_HANDSHAKE=ON"], "CONFIG_IOE_CLS_HANDSHAKE"),
        ([AVR, "CONFIG_IOE_AVR_NAME_MAX=65"], "CONFIG_IOE_AVR_NAME_MAX"),
    ],
)
def test_an_impossible_choice_names_its_option(tmp_path, options, named):
    result = configure(tmp_path, *options)
    assert result.returncode != 0
    assert named in result.stderr


def test_a_research_build_warns(tmp_path):
    result = configure(tmp_path, "CONFIG_IOE_CLS_P160=ON", "CONFIG_IOE_INSECURE_RESEARCH=ON")
    assert result.returncode == 0
    assert "Warning" in result.stderr
    assert "CONFIG_IOE_INSECURE_RESEARCH" in result.stderr


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        (
            [*only("CLS"), "CONFIG_IOE_CLS_HANDSHAKE=OFF", "IOE_RELIC_DIR=nowhere"],
            "ioe_cls_sign",
            ["gsc", "bls", "idka", "session", "relic", "fp381", "p384", "sha3"],
        ),
        (
            [*only("GSC"), "CONFIG_IOE_GSC_VERIFY=OFF"],
            "ioe_reading_signcrypt",
            ["cls", "p256", "unsigncrypt", "ioe_bulletin"],
        ),
        (only("IDKA"), "ioe_session_seal", ["cls", "gsc", "ioe_bls", "replay"]),
        (only("BLS"), "ioe_bls_sign", ["cls", "gsc", "idka", "policy"]),
        (
            [*only("BLS"), "CONFIG_IOE_ENGINE=ON", "IOE_RELIC_DIR=nowhere"],
            "ioe_engine_run",
            ["cls", "relic", "mul384"],
        ),
        (only("PQID"), "ioe_bulletin_apply", ["cls", "gsc", "sidh", "falcon", "mlkem512"]),
        ([*only(), "CONFIG_IOE_CID=ON"], "ioe_csidh_act", ["cls", "pqid", "keccak", "ioe_sidh"]),
    ],
    ids=["cls", "gsc", "idka", "bls", "engine", "pqid", "cid"],
)
def test_each_scheme_stands_alone(options, present, absent):
    # One path for all, or ccache would compile RELIC for each.
    folder = BUILD / "alone"
    shutil.rmtree(folder, ignore_errors=True)
    assert configure(folder, "CMAKE_C_COMPILER_LAUNCHER=ccache", *options).returncode == 0
    assert run("ninja", "-C", folder).returncode == 0
    symbols = run("nm", "-g", folder / "module/libioe.a").stdout
    assert present in symbols
    assert [word for word in absent if word in symbols] == []
    # RELIC's files refer to parts of it that are never reached.
    needed = set(re.findall(r" U (ioe_(?!relic)\w+)", symbols))
    needed -= set(re.findall(r"(\w+)\(", (ROOT / "module/include/ioe/engine.h").read_text()))
    assert needed <= set(re.findall(r" [^U ] (\w+)", symbols))


@pytest.mark.parametrize(
    "chosen",
    [
        "PQID",
        "PQID BULLETIN",
        "PQID READING",
        "PQID RENEWAL",
        "CLS PQID",
        "CLS PQID BULLETIN",
        "CLS PQID RENEWAL",
        "CLS CID BULLETIN RENEWAL",
    ],
)
def test_the_fleet_core_links_with_only_some_of_the_life_cycle(chosen):
    """As Zephyr's service does, which leaves it to the linker to drop what the options omit."""
    names = ("CLS", "GSC", "BLS", "IDKA", "PQID", "CID", "BULLETIN", "READING", "RENEWAL")
    options = [f"CONFIG_IOE_{each}={'ON' if each in chosen.split() else 'OFF'}" for each in names]
    folder = BUILD / "alone"
    shutil.rmtree(folder, ignore_errors=True)
    flags = "CMAKE_C_COMPILER_LAUNCHER=ccache", "CONFIG_IOE_SERVICE=ON", "IOE_OPTIMISATION=-O1"
    assert configure(folder, *flags, *options).returncode == 0
    assert run("ninja", "-C", folder, "ioe").returncode == 0
    roots = ("device_start", "operation_call", "node_receive", "node_poll", "node_send_sealed")
    kept = (f"-Wl,--require-defined=ioe_{each}" for each in roots)
    linker = "cc", "-nostartfiles", "-Wl,--gc-sections,-eioe_node_start", "-o", folder / "linked"
    assert run(*linker, *kept, folder / "module/libioe.a").stderr == ""
