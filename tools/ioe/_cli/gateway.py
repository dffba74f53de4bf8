# SPDX-License-Identifier: Apache-2.0
"""export and gateway."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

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
    secret_in,
    typed_options,
    wants_json,
)
from ioe._cli.gateway_help import DETAILS
from ioe._cli.rollover import gateway_option, gateway_purpose
from ioe._files import files, output, records, values
from ioe._files.failures import BadInput
from ioe._files.json_forms import Json
from ioe._files.records import Kind
from ioe._files.values import shown_time
from ioe._gateway import line_stream, mqtt, replaced_gateway
from ioe._gateway.gateway import Gateway
from ioe._gateway.hub import Hub
from ioe._gateway.ledger import Ledger
from ioe._gateway.mesh_gateway import MeshGateway
from ioe._gateway.mqtt_formats import FORMATS, Plain
from ioe._gateway.relay import relay_for
from ioe._gateway.serial_line import SerialLine


@command()
@authority_option()
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    required=True,
    help="The file to write, which may be an older bundle.",
)
@gateway_option
@reason_option
def export(folder: Path, out: Path, gateway: str | None) -> None:
    """Write the bundle that a gateway runs on.

    A bundle verifies and opens messages, but cannot enrol or trace. It is secret, and not
    encrypted. The key of a cid or lpqs provider could enrol, so it is left out.

    Each gateway needs its own bundle and state. A new name in --gateway adds one and issues a
    bulletin, and sensors accept that gateway once they have the bulletin. Only the first gateway is
    a login provider, so a post-quantum device has sessions only with that one.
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
    dated = event | {"time": shown_time(int(time.time()))}
    if wants_json():
        click.echo(json.dumps(dated), err=True)
    else:
        kind = dated.pop("event")
        details = (f"{name} {value}" for name, value in dated.items() if value is not None)
        say(f"{kind}: {', '.join(details)}".replace("\n", " "))


def _check_link_options() -> None:
    typed = set(typed_options().values())
    if len(links := sorted(typed & {"--port", "--coap", "--mqtt"})) > 1:
        raise click.UsageError(f"{' and '.join(links)} each need a gateway of their own")
    needs = {"--baud": "--port"} | {each: "--mqtt" for each in typed if each.startswith("--mqtt-")}
    for option in sorted(typed & needs.keys()):
        if needs[option] not in typed:
            raise click.UsageError(f"{option} goes with {needs[option]}")
    if "--frame-size" in typed and typed & {"--port", "--coap"}:
        raise click.UsageError(f"--frame-size does not go with {links[0]}")


def _broker_for(
    address: mqtt.Address, form: Plain, key: bytes, authorities: Path | None, own: Path | None
) -> mqtt.Broker:
    password = secret_in("IOE_MQTT_PASSWORD")
    if not address.has_tls and (authorities or own):
        raise click.UsageError("--mqtt-ca and --mqtt-cert go with mqtts://")
    if password and address.user is None:
        raise click.UsageError("a password needs a user, as in mqtts://USER@HOST")
    if password and not address.has_tls and address.host not in ("localhost", "127.0.0.1", "::1"):
        raise click.UsageError("mqtt:// would send the password in the clear: use mqtts://")
    tls = mqtt.tls_context(authorities, own) if address.has_tls else None
    return mqtt.Broker(address, form, key, password, tls)


def _both(first: Callable[[str], None], second: Callable[[str], None]) -> Callable[[str], None]:
    def write(lines: str) -> None:
        first(lines)
        second(lines)

    return write


@command(epilog=DETAILS)
@click.option(
    "--bundle",
    type=PATH,
    metavar="FILE",
    required=True,
    help="The gateway's keys, from `ioe export`. Never run two gateways on one bundle.",
)
@click.option(
    "--state",
    type=PATH,
    metavar="DIR",
    required=True,
    help="Where it remembers what it has accepted, and writes its announcement and requests. Keep "
    "it on another disk than the authority.",
)
@click.option(
    "--inbox",
    type=FOLDER,
    metavar="DIR",
    help="Take each bulletin, its lists, and each renewal or command, that appears here. Give it "
    "the whole of the authority's public/.",
)
@click.option(
    "--port",
    metavar="DEVICE",
    help="Serve a mesh through the bridge on this serial port. The gateway sends each new "
    "bulletin to all nodes, and again every six hours.",
)
@baud_option
@click.option(
    "--coap",
    metavar="[HOST:]PORT",
    callback=parsed(values.parse_listener),
    help="Serve CoAP, by default to this computer alone. [::]:5683 serves every network. There is "
    "no DTLS, since each message protects itself.",
)
@click.option(
    "--mqtt",
    "broker",
    metavar="URL",
    callback=parsed(mqtt.parse_address),
    help="Serve the devices of a broker, as mqtts://USER@HOST:PORT/TOPIC. The password is in "
    "IOE_MQTT_PASSWORD, or in the file that IOE_MQTT_PASSWORD_FILE names. It is sent without TLS "
    "only to this computer.",
)
@click.option(
    "--mqtt-format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="plain",
    help="Bytes alone, or the JSON of ChirpStack or The Things Stack.  [default: plain]",
)
@click.option(
    "--mqtt-ca",
    type=PATH,
    metavar="FILE",
    help="Trust these PEM certificates, and not the system's.",
)
@click.option(
    "--mqtt-cert",
    type=PATH,
    metavar="FILE",
    help="The gateway's own PEM certificate, with its unencrypted key.",
)
@click.option(
    "--mqtt-verified",
    metavar="TOPIC",
    callback=parsed(mqtt.parse_topic),
    help="Where it also publishes its lines. They are not signed, so let only the gateway publish "
    "there.  [default: ioe/verified, and for tts nowhere]",
)
@click.option(
    "--mqtt-fport",
    type=click.IntRange(1, 223),
    default=1,
    help="The LoRaWAN port of the devices' frames.  [default: 1]",
)
@click.option(
    "--frame-size",
    type=click.IntRange(20, 255),
    help="Devices use <ioe/frames.h>, with downlinks of so many bytes. This also turns fragments "
    "on for plain MQTT and for lines. A message in fragments has at most 20,480 bytes on its way "
    "up.  [default for LoRaWAN: 51]",
)
@click.option(
    "--after",
    type=PATH,
    metavar="FILE",
    help="The output of the gateway that this one replaces. For a week, this one then also takes "
    "the readings of that one's last epoch which are not in the file. The file must have every "
    "line of that epoch, which is at most a day's, since a reading that it lacks can be replayed "
    "once. Only one state can take it, which FILE.taken records.",
)
@click.option(
    "--metrics",
    metavar="[HOST:]PORT",
    callback=parsed(values.parse_listener),
    help="Serve Prometheus's metrics over HTTP, by default to this computer alone. They have no "
    "password, and name no device.",
)
@ad_option
@research_option
def gateway(
    bundle: Path,
    state: Path,
    inbox: Path | None,
    port: str | None,
    baud: int,
    coap: tuple[str, int] | None,
    broker: mqtt.Address | None,
    frame_size: int | None,
    after: Path | None,
    metrics: tuple[str, int] | None,
    ad: bytes,
    **of_mqtt: Any,
) -> None:
    """Turn devices' messages into verified JSON lines.

    It serves a mesh with --port, CoAP with --coap, or a broker with --mqtt. It announces its epoch,
    the time and its bulletin's number every ten minutes, answers handshakes, and prints a line for
    each message that is authentic and new.

    With none of those options, a line of input such as `{"from": "radio-7", "hex": "5a01..."}` is a
    device's message, and answers come out as lines of the type downlink. An address is any text of
    up to 256 bytes.

    A line may also be a reading, a bulletin, a command or a renewal request in hex alone. Devices
    then hear nothing, so send them announcement.ioe from the state, or
    post-quantum-announcement.ioe if they are post-quantum devices of a mixed fleet. A parcel then
    comes out as a downlink whose `to` is null.

    On any link, a line such as `{"id": "pump-1", "text": "open"}`, or one with `hex`, is an order,
    which goes to that device in a session.
    """
    _check_link_options()
    trust, lines = read_bundle(bundle), line_stream.Lines(sys.stdin.fileno())
    with closing(Ledger(state)) as ledger, ExitStack() as servers:
        write: Callable[[str], None] = output.LineWriter(sys.stdout.fileno())
        if broker is not None:
            form = FORMATS[of_mqtt["mqtt_format"]](broker.root, of_mqtt["mqtt_fport"])
            own = records.own_key(trust.records)
            name = records.name_in(own) if own else b""
            client = _broker_for(broker, form, name, of_mqtt["mqtt_ca"], of_mqtt["mqtt_cert"])
            servers.enter_context(closing(client)).connect()
            if topic := of_mqtt["mqtt_verified"] or form.verified:
                write = _both(write, partial(client.publish, topic))
        running = Gateway(trust, ledger, write, _tell, inbox, ad)
        if metrics is not None:
            servers.enter_context(running.metrics.served(*metrics))
        if after is not None:
            replaced_gateway.inherit(running, after)
        if port is not None:
            SerialLine(MeshGateway(running), lines).serve(port, baud)
        if coap is not None:
            # Importing aiocoap would slow every other command.
            from ioe._gateway.coap import serve

            serve(Hub(running, "coap", has_strangers=True), *coap, lines)
        if broker is not None:
            client.tell, hub = running.tell, Hub(running, of_mqtt["mqtt_format"])
            client.serve(relay_for(hub, frame_size or form.frame_size), lines)
        line_stream.serve(relay_for(Hub(running, "lines"), frame_size), lines)
        _tell({"event": "end", "accepted": running.accepted, "refused": running.refused})
