# SPDX-License-Identifier: Apache-2.0
"""The shell, the log, and the configurations that the build refuses."""

import re

import pytest
from device import AUTHORITY, KEY, MEMBER, MEMBER_RECORD, SPARE


def test_sign_verify_bench_and_stats(enrolled):
    with enrolled() as device:
        assert device.keys()[KEY] == "cls-key"
        signed = (
            f"{device.run(f'ioe sign {KEY} hello').hex()} {device.run(f'ioe public {KEY}').hex()}"
        )
        assert device.shell(f"ioe verify {AUTHORITY} hello {signed}") == [
            "device generation 2 rights 0 expires 0",
            "ok",
        ]
        assert device.verdict(f"ioe verify {AUTHORITY} hallo {signed}") == "forged or altered"

        timed = device.shell(f"ioe bench {KEY} {AUTHORITY}")
        assert [line.split()[0] for line in timed] == ["sign", "public_key", "verify", "ok"]
        counts = {row[0]: row[1:3] for row in map(str.split, device.shell("ioe stats"))}
        assert (counts["sign"], counts["verify"]) == (["11", "0"], ["12", "1"])


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("ioe sign 9 hello", "no such member, key or channel"),
        ("ioe sign 16 hello", "invalid argument"),
        (f"ioe enrol generate {SPARE} bls", "unsupported version or suite"),
    ],
)
def test_bad_commands_are_refused(enrolled, command, verdict):
    with enrolled() as device:
        assert device.verdict(command) == verdict


def test_the_log_names_operations_and_holds_no_bytes(boot):
    with boot() as device:
        device.enrol()
        device.run(f"ioe sign {KEY} confidential")
        assert device.verdict(f"ioe enrol import {MEMBER} {MEMBER_RECORD.hex()}") != "ok"
    log = "\n".join(device.log)
    assert f"sign with key {KEY}: success" in log
    assert "confidential" not in log
    assert not re.search(r"([0-9a-f]{2} ?){6}", log.partition("Booting")[2].partition("\n")[2])
