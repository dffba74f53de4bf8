# SPDX-License-Identifier: Apache-2.0
"""export and gateway."""

import json
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import click

from ioe._authority import rollover
from ioe._authority.authority import put
from ioe._authority.bundle import gateway_secrets
from ioe._authority.first_bulletin import origin
from ioe._cli.common import (
    FOLDER,
    PATH,
    ad_option,
    authority_option,
    baud_option,
    command,
    open_authority,
    parsed,
    read_bundle,
    reason_option,
    report,
    research_option,
    say,
    typed_options,
    wants_json,
)
from ioe._cli.rollover import gateway_option, gateway_purpose
from ioe._files import files, output, records, values
from ioe._files.failures import BadInput
from ioe._files.json_forms import Json
from ioe._files.records import Kind
from ioe._files.values import shown_time
from ioe._gateway import line_stream, replaced_gateway
from ioe._gateway.gateway import Gateway
from ioe._gateway.ledger import Ledger
from ioe._gateway.mesh_gateway import MeshGateway
from ioe._gateway.serial_line import SerialLine


@command()
@authority_option()
@click.option("--out", type=PATH, metavar="FILE", required=True, help="It may be an older bundle.")
@gateway_option
@reason_option
def export(folder: Path, out: Path, gateway: str | None) -> None:
    """Write the bundle that a gateway runs on.

    It verifies and opens messages, but cannot enrol or trace. It is secret, and not encrypted.
    Each gateway needs its own: a new name in --gateway adds one, and issues a bulletin.
    """
    files.check_replaceable(out, Kind.GATEWAY_BUNDLE)
    authority = open_authority(folder, unlocked=True)
    earlier = records.select(files.read_records(out), Kind.BULLETIN_ISSUER) if out.exists() else []
    with authority.changing():
        authority.check_not_behind(out)
        if earlier and set(earlier).isdisjoint(authority.issuers):
            raise BadInput(f"{out} is another authority's bundle", "Choose another name.")
        name = authority.gateway_name(purpose := gateway_purpose(authority, gateway))
        if purpose not in authority.current_keys():
            rollover.add_gateway(authority, purpose)
            say(f"note: {name} is new. Sensors take it once they have the new bulletin.")
        held = [*authority.public_records(), *gateway_secrets(authority, purpose)]
        # Not in the journal, which would first ask whether the clock is right.
        put(authority.db, [authority.noted("export", [name])])
    files.write(out, records.pack(Kind.GATEWAY_BUNDLE, [*held, origin(folder)]))
    report({"gateway": name, "file": str(out)}, f"Wrote the secret bundle of {name} to {out}.")


def _tell(event: Json) -> None:
    now = shown_time(int(time.time()))
    if wants_json():
        click.echo(json.dumps(event | {"time": now}), err=True)
    else:
        details = ", ".join(f"{name} {value}" for name, value in event.items() if name != "event")
        say(f"{event['event']}: {details}, time {now}".replace("\n", " "))


@command()
@click.option("--bundle", type=PATH, metavar="FILE", required=True, help="From `ioe export`.")
@click.option(
    "--state",
    type=PATH,
    metavar="DIR",
    required=True,
    help="Where it remembers what it has accepted, and writes its announcement and requests.",
)
@click.option(
    "--inbox",
    type=FOLDER,
    metavar="DIR",
    help="Take each bulletin, its lists, and each answer of `ioe renew`, that appears here.",
)
@click.option(
    "--port", metavar="DEVICE", help="Serve a mesh through the bridge on this serial port."
)
@baud_option
@click.option(
    "--after",
    type=PATH,
    metavar="FILE",
    help="The last lines of the gateway that this one replaces, a whole day of them at least. It "
    "then also takes the readings that were on their way to that one.",
)
@click.option(
    "--metrics",
    metavar="[HOST:]PORT",
    callback=parsed(values.parse_listener),
    help="Serve Prometheus's metrics over HTTP, by default to this computer alone.",
)
@ad_option
@research_option
def gateway(
    bundle: Path,
    state: Path,
    inbox: Path | None,
    port: str | None,
    baud: int,
    after: Path | None,
    metrics: tuple[str, int] | None,
    ad: bytes,
) -> None:
    """Turn devices' messages into verified JSON lines.

    Each line of the input is a reading, a renewal request or a bulletin, in hex, and devices must
    first be sent DIR/announcement.ioe. With --port it does that itself, and an input line such as
    {"id": "pump-1", "text": "open"} goes to that device in a session.

    Refusals go to the standard error, as JSON with --json, and do not change the exit code.
    """
    if port is None and "baud" in typed_options():
        raise click.UsageError("--baud goes with --port")
    trust = read_bundle(bundle)
    with closing(Ledger(state)) as ledger, ExitStack() as servers:
        running = Gateway(trust, ledger, output.LineWriter(sys.stdout.fileno()), _tell, inbox, ad)
        if metrics is not None:
            servers.enter_context(running.metrics.served(*metrics))
        if after is not None:
            replaced_gateway.inherit(running, after)
        if port is not None:
            orders = line_stream.Lines(sys.stdin.fileno())
            SerialLine(MeshGateway(running), orders).serve(port, baud)
        line_stream.serve(running, sys.stdin.fileno())
        _tell({"event": "end", "accepted": running.accepted, "refused": running.refused})
