# SPDX-License-Identifier: Apache-2.0
"""station."""

from pathlib import Path

import click

from ioe._authority import key_files
from ioe._cli.common import (
    PATH,
    baud_option,
    command,
    mcumgr_option,
    open_console,
    parsed,
    read_bundle,
    report,
    research_option,
    say,
    timeout_option,
)
from ioe._device import shell_enrolment
from ioe._device import station as stations
from ioe._files import files, values

OUTCOMES = {
    "requested": "has made its request. Take {requests} to `ioe enrol --requests`.",
    "waiting": "has no answer yet in {answers}.",
    "enrolled": "is enrolled.",
}


@command()
@click.option(
    "--trust", type=PATH, metavar="FILE", required=True, help="The authority's public/trust.ioe."
)
@click.option("--port", metavar="DEVICE", required=True, help="The device's serial port.")
@click.option(
    "--id",
    "name",
    required=True,
    callback=parsed(values.parse_id),
    help="The device's id, of 1 to 64 bytes.",
)
@click.option(
    "--requests",
    type=PATH,
    metavar="DIR",
    required=True,
    help="The folder of requests, which goes to the authority.",
)
@click.option(
    "--answers",
    type=PATH,
    metavar="DIR",
    required=True,
    help="The folder of answers, which comes back from it.",
)
@mcumgr_option
@baud_option
@timeout_option
@click.option(
    "--lock",
    is_flag=True,
    help="Once the device is enrolled, end enrolment for good. Always give this in production.",
)
@click.option("--overwrite", is_flag=True, help="Destroy the keys or the request that it holds.")
@research_option
def station(
    trust: Path,
    port: str,
    name: str,
    requests: Path,
    answers: Path,
    mcumgr: bool,
    baud: int,
    timeout: float,
    lock: bool,
    overwrite: bool,
) -> None:
    """Enrol a device at a factory, far from an offline authority.

    Run it twice for each device: first it collects a request, and once `ioe enrol --requests` has
    answered the batch, it finishes.

    The station never holds a secret. A device makes its own cls and login secrets, and its other
    keys come encrypted to it. The firmware needs CONFIG_IOE_RENEWAL, and a shell or MCUmgr. If the
    fleet or the firmware has no cls, the device is enrolled in pqid alone.
    """
    keys = read_bundle(trust)
    files.make_output_folder(requests)
    with open_console(port, baud, timeout, mcumgr) as console, shell_enrolment.garbling():
        firmware = shell_enrolment.Firmware(console)
        state = stations.visit(firmware, keys, name, requests, answers, overwrite)
        if state == "enrolled":
            _, anchors = stations.anchors_of(firmware, keys)
            for warning in firmware.conclude(anchors, keys.bulletin, lock):
                say(f"warning: {warning}")
            (requests / key_files.file_name(name, "request")).unlink(missing_ok=True)
    report(
        {"id": name, "state": state, "locked": lock and state == "enrolled"},
        f"{name} {OUTCOMES[state].format(requests=requests, answers=answers)}",
    )
