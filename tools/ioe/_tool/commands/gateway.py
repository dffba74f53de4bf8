# SPDX-License-Identifier: Apache-2.0
"""export and gateway."""

import json
import sys
from contextlib import closing
from pathlib import Path

import click

from ioe._tool import files, line_stream, records
from ioe._tool.bundle import gateway_records
from ioe._tool.commands.common import (
    PATH,
    ad_option,
    authority_option,
    command,
    open_authority,
    read_bundle,
    report,
    research_option,
    say,
    wants_json,
)
from ioe._tool.failures import BadInput
from ioe._tool.gateway import Gateway
from ioe._tool.ledger import Ledger
from ioe._tool.records import Kind
from ioe._tool.shapes import Json


@command()
@authority_option()
@click.option("--out", type=PATH, metavar="FILE", required=True, help="It may be an older bundle.")
def export(folder: Path, out: Path) -> None:
    """Write the bundle that a gateway runs on.

    It verifies and opens messages, but cannot enrol or trace. It is secret, and not encrypted.
    """
    files.check_replaceable(out, Kind.GATEWAY_BUNDLE)
    authority = open_authority(folder, unlocked=True)
    with authority.changing():
        held = gateway_records(authority)
    if out.exists():
        issuers = {
            records.first(each, Kind.BULLETIN_ISSUER) for each in (held, files.read_records(out))
        }
        if len(issuers) > 1:
            raise BadInput(f"{out} is another authority's bundle", "Choose another name.")
    files.write(out, records.pack(Kind.GATEWAY_BUNDLE, held))
    name = authority.setting("gateway_name")
    report({"gateway": name, "file": str(out)}, f"Wrote the secret bundle of {name} to {out}.")


def _tell(event: Json) -> None:
    if wants_json():
        click.echo(json.dumps(event), err=True)
    else:
        details = ", ".join(f"{name} {value}" for name, value in event.items() if name != "event")
        say(f"{event['event']}: {details}".replace("\n", " "))


@command()
@click.option("--bundle", type=PATH, metavar="FILE", required=True, help="From `ioe export`.")
@click.option(
    "--state",
    type=PATH,
    metavar="DIR",
    required=True,
    help="Where it remembers what it has accepted, and writes its announcement.",
)
@click.option(
    "--inbox",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    metavar="DIR",
    help="Obey each bulletin that appears here, as in the authority's public folder.",
)
@ad_option
@research_option
def gateway(bundle: Path, state: Path, inbox: Path | None, ad: bytes) -> None:
    """Turn a stream of readings into verified JSON lines.

    Each line of the input is a reading or a bulletin, in hex. A reading that is authentic and new
    becomes a line of the output. Refusals go to the standard error, as JSON with --json, and do not
    change the exit code. Devices must first be sent DIR/announcement.ioe, which changes daily.
    """
    trust = read_bundle(bundle)
    with closing(Ledger(state)) as ledger:
        running = Gateway(
            trust, ledger, lambda lines: click.echo(lines, nl=False), _tell, inbox, ad
        )
        line_stream.serve(running, sys.stdin.fileno())
        _tell({"event": "end", "accepted": running.accepted, "refused": running.refused})
