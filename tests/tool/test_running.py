# SPDX-License-Identifier: Apache-2.0
"""Running unattended: metrics, the systemd unit, and secrets in files."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ioe._files.values import parse_listener
from lab.checkout import ROOT
from tool.cli import failure, ioe, reason, spawn
from tool.mesh import sensor_with
from tool.test_gateway import AT, GATEWAY, Sensor, stream


@pytest.fixture
def port(fleet):
    ioe("export", *AT, "--out", "bundle")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def scrape(port):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/metrics") as page:
        families = text_string_to_metric_families(page.read().decode())
    return {
        " ".join([each.name.removeprefix("ioe_gateway_"), *each.labels.values()]): each.value
        for family in families
        for each in family.samples
    }


def wait_for(event, process):
    assert any(json.loads(line).get("event") == event for line in process.stderr)


def test_metrics_count_what_came_and_name_no_device(port):
    with spawn(*GATEWAY, "--metrics", port) as gateway:
        wait_for("epoch", gateway)
        pump, asker = Sensor("pump"), sensor_with("keys/valve.keys")
        lines = [pump.signed(1), pump.signed(2), pump.signed(2), pump.anonymous(), "zz"]
        print(*lines, asker.request(anyway=True).hex(), sep="\n", file=gateway.stdin, flush=True)
        deadline = time.monotonic() + 60
        while (found := scrape(port))["renewal_requests"] == 0 and time.monotonic() < deadline:
            time.sleep(0.1)
        gateway.communicate("")
    counts = {name: value for name, value in found.items() if "_total " in name}
    assert counts == {
        "accepted_total reading": 2,
        "accepted_total report": 1,
        "refused_total repeated": 1,
        "refused_total encoding": 1,
        "events_total epoch": 1,
        "events_total refused": 2,
        "events_total renewal_request": 1,
    }
    assert (found["bulletin"], found["renewal_requests"]) == (ioe("status", *AT)["bulletin"], 1)
    assert 0 < found["bulletin_time_seconds"] <= found["awake_time_seconds"] <= time.time()
    assert gateway.returncode == 0


def test_a_port_that_is_taken_is_named(port):
    with socket.create_server(("127.0.0.1", port)), spawn(*GATEWAY, "--metrics", port) as gateway:
        errors = gateway.communicate("")[1]
    assert gateway.returncode == 2
    assert f"port {port}" in errors
    assert stream(options=("--metrics", port)) == ([], {})


def test_a_listener_is_on_loopback_unless_a_host_is_given():
    assert list(map(parse_listener, ["9464", " gw.example:1 ", "[::1]:65535"])) == [
        ("127.0.0.1", 9464),
        ("gw.example", 1),
        ("::1", 65535),
    ]
    for text in ("", "0", "65536", ":9464", "::1:9464", "host", "a..b:1", "http://host:1", "٩"):
        with pytest.raises(ValueError, match="is not like"):
            parse_listener(text)


def test_the_units_command_appends_its_lines(port):
    unit = (ROOT / "tools/systemd/ioe-gateway.service").read_text().replace("\\\n", " ")
    command = shlex.split(re.search("^ExecStart=(.*)", unit, re.M)[1].replace("$$", "$"))
    settings = {
        "IOE": Path(sys.executable).with_name("ioe"),
        "LINK": "",
        "INBOX": "fleet/public",
        "METRICS": str(port),
        **dict.fromkeys(("CREDENTIALS_DIRECTORY", "STATE_DIRECTORY"), "."),
    }
    for counter in range(3):
        line = Sensor("pump").signed(counter, b"%d" % counter) if counter else ""
        subprocess.run(
            command,
            input=line,
            text=True,
            env=os.environ | settings,
            check=True,
            capture_output=True,
        )
    lines = Path("lines.jsonl").read_text().splitlines()
    assert [json.loads(each)["text"] for each in lines] == ["1", "2"]


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", ""), ("utf-8", "\n\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")],
)
def test_a_passphrase_in_a_file_is_the_one_that_is_typed(monkeypatch, encoding, ending):
    monkeypatch.setenv("IOE_PASSPHRASE", typed := " Grüße, señor: two  spaces ")
    ioe("init", "fleet", "--schemes", "cls")
    Path("secret").write_bytes((typed + ending).encode(encoding))
    monkeypatch.setenv("IOE_PASSPHRASE_FILE", "secret")
    assert "both" in failure("bulletin", *AT)[1]["cause"]
    monkeypatch.delenv("IOE_PASSPHRASE")
    assert ioe("bulletin", *AT)["bulletin"] == 2
    Path("secret").write_text(typed.strip())
    assert reason("bulletin", *AT) == (3, "passphrase")


@pytest.mark.parametrize("text", [None, "", " \n", "one\ntwo", "x" * 4097])
def test_a_file_that_holds_no_one_passphrase_is_named(monkeypatch, text):
    monkeypatch.delenv("IOE_PASSPHRASE")
    monkeypatch.setenv("IOE_PASSPHRASE_FILE", "secret")
    if text is not None:
        Path("secret").write_text(text)
    code, about = failure("init", "fleet")
    assert (code, "secret" in about["cause"], Path("fleet").exists()) == (2, True, False)
