# SPDX-License-Identifier: Apache-2.0
"""enrol: from a fleet file, over a serial port, or from a device's requests."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import click
from tabulate import tabulate

from ioe._authority import key_files
from ioe._authority.authority import Authority
from ioe._authority.enrolment import WITH_REQUESTS, Enroller
from ioe._authority.spellings import plain
from ioe._cli.common import (
    FOLDER,
    NO_CHANGE,
    PATH,
    ask_passphrase,
    authority_option,
    baud_option,
    command,
    counted,
    dry_run_option,
    mcumgr_option,
    open_authority,
    open_console,
    parsed,
    progress,
    reason_option,
    report,
    say,
    say_causes,
    timeout_option,
    typed_options,
    wants_json,
)
from ioe._cli.devices import issue_if_due
from ioe._cli.sheets import SHEETS, account_for, say_respelled, sheet_options, source_of
from ioe._device import shell_enrolment, station
from ioe._device.shell import Console
from ioe._files import files, json_forms, records, values
from ioe._files.device_entry import MISTAKES_SHOWN, Device, Order
from ioe._files.failures import BadInput, Refused
from ioe._files.handles import RESPONSES, name_of
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES
from ioe._sheets import fleet_file
from ioe._sheets.columns import TITLES

# The options that each source of devices requires, and the others that it takes.
SOURCES = {
    "csv": ({"out"}, {"may_replace"}),
    "port": ({"name"}, {"mcumgr", "baud", "timeout", "lock", "overwrite"}),
    "request": ({"out"}, {"name"}),
    "requests": ({"out"}, {"csv", "may_replace"}),
}
ANSWERS = """
THE ANSWER TO A REQUEST

Each file of the answer is one record, which the device takes as it is. Copy them together, since
`ioe emit ANSWER --format shell` turns those that it finds into commands. The first two are for
ioe_service_enrol_finish(), and the others for ioe_service_import().

`ANSWER` is the cls response, or else the login response, for the handle of its request.

`ANSWER.login_key` is the login response beside a cls one, for IOE_HANDLE_LOGIN_KEY.

`ANSWER.member` is the secret gsc key, for IOE_HANDLE_MEMBER.

`ANSWER.idka_node` is the secret idka key, for IOE_HANDLE_IDKA_NODE.

`ANSWER.login_authority` vouches for a pqid gateway, and is for IOE_HANDLE_LOGIN_AUTHORITY.

`ANSWER.post_quantum_issuer` makes a device of a mixed fleet post-quantum, and is for
IOE_HANDLE_POST_QUANTUM_ISSUER.
"""


def _check_options(dry_run: bool) -> None:
    flags = {each.name: each.opts[0] for each in click.get_current_context().command.params}
    given = set(typed_options())
    sources = given & SOURCES.keys() - ({"csv"} if "requests" in given else set())
    if len(sources) != 1:
        raise click.UsageError("give one of --csv, --port, --request and --requests")
    (source,) = sources
    required, optional = SOURCES[source]
    specific = {name for pair in SOURCES.values() for names in pair for name in names}
    for name in sorted(required - given - ({"out"} if dry_run else set())):
        raise click.UsageError(f"--{source} needs {flags[name]}")
    for name in sorted(given & specific - required - optional - sources):
        raise click.UsageError(f"{flags[name]} does not go with --{source}")


def _enroller(authority: Authority, dry_run: bool, has_requests: bool) -> Enroller:
    """A dry run needs the passphrase only to check requests."""
    if has_requests or not dry_run:
        authority.unlock(ask_passphrase())
    with nullcontext() if dry_run else authority.changing():
        return Enroller(authority, dry_run)


def _report_dry_run(enroller: Enroller, devices: list[Device], result: json_forms.Json) -> None:
    terms = ("id", "generation", "rights", "expires", "schemes")
    described = (json_forms.of_device(each, enroller.now) for each in devices)
    rows = [{term: each[term] for term in terms} for each in described]
    cells = (
        [each.id, each.generation, each.rights, row["expires"] or "never", each.schemes]
        for each, row in zip(devices, rows, strict=True)
    )
    lines = [tabulate(cells, terms, disable_numparse=True)] if rows and not wants_json() else []
    lines.append(f"Would enrol {counted(len(rows), 'device')}. {NO_CHANGE}")
    report(result | {"dry_run": True, "devices": rows}, "\n".join(lines))


def _from_fleet_file(
    enroller: Enroller, orders: list[Order], out: Path, result: json_forms.Json
) -> None:
    with progress(len(orders)) as advance:
        enrolled = key_files.enrol_fleet(enroller, orders, out, advance)
    before = len(orders) - len(enrolled)
    replaced = [d.id for d in enrolled if enroller.authority.device(d.id, d.generation - 1)]
    result |= {"already_enrolled": before, "replaced": replaced}
    if enroller.is_dry_run:
        _report_dry_run(enroller, enrolled, result)
        return
    where = f", with a file of keys for each in {out}" if enrolled else ""
    lines = [f"Enrolled {counted(len(enrolled), 'device')}{where}."]
    if replaced:
        lines.append(f"{counted(len(replaced), 'id')} had been revoked, and got a new generation.")
    if before:
        lines.append(f"{counted(before, 'device')} had been enrolled before, and got no new keys.")
    if enrolled:
        say(
            "note: the devices' secret keys were made on this computer, and those files are not "
            "encrypted. Delete them once they are flashed. With --port or --request, cls and login "
            "secrets never leave the device."
        )
    files_by_id = {each.id: key_files.keys_name(each) for each in enrolled}
    result |= {"enrolled": len(enrolled), "secrets_made_here": True, "files": files_by_id}
    report(result, "\n".join(lines))


def _say_what_was_made_here(schemes: tuple[str, ...], where: str) -> None:
    if made := [scheme for scheme in schemes if scheme not in WITH_REQUESTS]:
        say(f"note: in {' and '.join(made)} only the authority can make a secret key, {where}.")


def _read_requests(paths: tuple[Path, ...], order: Order) -> tuple[dict[str, bytes], str]:
    """By scheme, and the id that they ask for."""
    kinds = {Kind.CLS_REQUEST: ("cls",), Kind.LOGIN_REQUEST: LOGIN_SCHEMES}
    requests: dict[str, bytes] = {}
    for path in paths:
        request = files.read_record(path, "request", *kinds)
        scheme = next((each for each in order.schemes if each in kinds[Kind(request[0])]), None)
        if scheme is None or requests.setdefault(scheme, request) != request:
            fix = (
                f"Give one request for each of the device's schemes, of {', '.join(order.schemes)}."
            )
            raise BadInput(f"{path} is a second request in its scheme, or of another scheme", fix)
    names = {records.name_in(request) for request in requests.values()}
    try:
        name = order.id or values.parse_id(min(names).decode())
    except ValueError as error:
        raise BadInput(f"the request's id will not do: {error}", "Make it anew.") from None
    for other in names - {name.encode()}:
        cause = f'a request is for "{values.shown(other)}", and not for {values.quoted(name)}'
        raise BadInput(cause, "Check that it came from the right device.")
    return requests, name


def _from_requests(
    enroller: Enroller, order: Order, is_explicit: bool, paths: tuple[Path, ...], out: Path
) -> None:
    requests, name = _read_requests(paths, order)
    schemes = tuple(each for each in order.schemes if each in requests or each not in WITH_REQUESTS)
    if is_explicit and schemes != order.schemes:
        missing = ", ".join(each for each in order.schemes if each not in schemes)
        raise BadInput(f"there is no request for {missing}", "Add a --request, or drop the scheme.")
    order = replace(order, id=name, schemes=schemes, requests=requests)
    enrolled, written = key_files.answer_requests(enroller, order, out)
    if enroller.is_dry_run:
        _report_dry_run(enroller, [enrolled], {})
        return
    _say_what_was_made_here(schemes, f"so the files beside {out} are secret")
    uses = {
        str(path): {
            "op": "IOE_OP_ENROL_FINISH" if record[0] in RESPONSES else "IOE_OP_IMPORT",
            "handle": f"IOE_HANDLE_{name_of(record, is_second=True)}",
        }
        for path, record in written.items()
    }
    lines = [
        f"Enrolled {name} in {', '.join(schemes)}. The device takes:",
        *(f"  {path} by {use['op']}, at {use['handle']}" for path, use in uses.items()),
        f"`ioe emit {out} --format shell` turns them all into shell commands.",
    ]
    result = json_forms.of_device(enrolled, enroller.now) | {"file": str(out), "files": uses}
    report(result, "\n".join(lines))


def _from_station(
    enroller: Enroller,
    defaults: Order,
    orders: list[Order] | None,
    requests: Path,
    out: Path,
    result: json_forms.Json,
) -> int:
    listed = None if orders is None else {plain(order.id): order for order in orders}
    paths = files.listing(requests)
    key_files.prepare_folder(enroller, out)
    with progress(len(paths)) as advance:
        enrolled, refused = station.answer_batch(enroller, paths, out, defaults, listed, advance)
    say_causes("refused", refused)
    answered = {plain(each.id) for each in enrolled}
    waiting = [each.id for each in orders or () if plain(each.id) not in answered]
    if waiting := [name for name in waiting if not enroller.spellings.is_in_service(name)]:
        some = ", ".join(map(values.quoted, waiting[:MISTAKES_SHOWN]))
        say(f"note: no request was answered for {len(waiting):,} in the sheet, such as {some}.")
    result |= {"refused": refused, "not_answered": waiting}
    if enroller.is_dry_run:
        _report_dry_run(enroller, enrolled, result)
    else:
        report(
            result | {"enrolled": len(enrolled), "secrets_made_here": False},
            f"Enrolled {counted(len(enrolled), 'device')}. Take {out} back to the station.",
        )
    return Refused.code if refused else 0


def _over_port(
    enroller: Enroller, order: Order, is_explicit: bool, shell: Console, lock: bool, overwrite: bool
) -> None:
    if len(alike := enroller.spellings.alike(order.id)) == 1 and alike != [order.id]:
        say_respelled({order.id: alike[0]})
        order = replace(order, id=alike[0])
    firmware = shell_enrolment.Firmware(shell)
    order = firmware.fit(order, is_explicit)
    if "bulletin" not in firmware.schemes:
        say("warning: without CONFIG_IOE_BULLETIN, the device will never hear of a revocation.")
    with shell_enrolment.garbling():
        enrolled, is_new = shell_enrolment.enrol(firmware, enroller, order, overwrite)
    if enroller.is_dry_run:
        _report_dry_run(enroller, [enrolled] * is_new, {"already_enrolled": not is_new})
        return
    anchors = enroller.anchors(order.schemes)
    for warning in firmware.conclude(anchors, enroller.authority.setting("bulletin"), lock):
        say(f"warning: {warning}")
    if is_new:
        _say_what_was_made_here(order.schemes, "which went over the port in the clear")
    deed = "Enrolled" if is_new else "Already enrolled:"
    state = "is locked" if lock else "takes other keys until you add --lock"
    report(
        json_forms.of_device(enrolled, enroller.now)
        | {"already_enrolled": not is_new, "locked": lock},
        f"{deed} {order.id} in {', '.join(order.schemes)}. The device {state}.",
    )


@command(epilog=ANSWERS + SHEETS)
@authority_option()
@sheet_options(
    "A sheet of devices, in CSV or .xlsx, as described below. With --requests, it limits the ids "
    "that are answered, and gives their rights and expiry.",
    list(TITLES),
)
@click.option(
    "--replace",
    "may_replace",
    is_flag=True,
    help="Give revoked ids new keys, though the sheet also has devices in service.",
)
@click.option(
    "--port",
    metavar="DEVICE",
    help="Enrol the device on this serial port, through its shell or MCUmgr. It needs --id.",
)
@click.option(
    "--request",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="Answer what `ioe enrol begin` printed on a device, in binary or in hex. Give one for "
    "cls and one for a login.",
)
@click.option(
    "--requests",
    type=FOLDER,
    metavar="DIR",
    help="Answer a whole batch from `ioe station`. A request that is refused does not hold up the "
    "others. A station could ask for keys under any id, so add --csv with the ids that you "
    "ordered.",
)
@click.option("--out", type=PATH, help="A file for --request, and otherwise a folder.")
@click.option(
    "--id", "name", callback=parsed(values.parse_id), help="The device's id, of 1 to 64 bytes."
)
@click.option(
    "--rights",
    default="0",
    callback=parsed(values.parse_rights),
    help="32 bits that your application defines. A sheet's cell overrides it.  [default: 0]",
)
@click.option(
    "--expires",
    default="",
    help="When the keys expire, such as 2031-12-31, in UTC. A sheet's cell overrides it.  "
    "[default: never]",
)
@click.option(
    "--schemes",
    metavar="LIST",
    help="The schemes to enrol in. A sheet's cell overrides it.  [default: all that authority and "
    "device have]",
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"]),
    help="Whether the day or the month comes first in dates like 01/02/2031.",
)
@mcumgr_option
@baud_option
@timeout_option
@click.option("--lock", is_flag=True, help="End enrolment on the device, for good.")
@click.option("--overwrite", is_flag=True, help="Destroy keys that the device already holds.")
@dry_run_option
@reason_option
def enrol(
    folder: Path,
    csv: Path | None,
    may_replace: bool,
    port: str | None,
    request: tuple[Path, ...],
    requests: Path | None,
    out: Path | None,
    name: str | None,
    rights: int,
    expires: str,
    schemes: str | None,
    date_order: values.DateOrder | None,
    mcumgr: bool,
    baud: int,
    timeout: float,
    lock: bool,
    overwrite: bool,
    dry_run: bool,
) -> int:
    """Enrol one device, or a whole fleet.

    \b
      ioe enrol --authority DIR --port /dev/ttyACM0 --id pump-1 --lock
      ioe enrol --authority DIR --request request.hex --out pump-1.answer
      ioe enrol --authority DIR --csv devices.csv --out keys
      ioe enrol --authority DIR --requests requests --csv devices.csv --out answers

    With --csv alone, the devices' secret keys are made here, for a factory to flash. Those files
    are not encrypted, so delete them once they are flashed. In the other ways, cls and login
    secrets stay on the device.

    Only the authority can make gsc and idka keys, so trust the port or the file that carries them.
    Anyone can make a request for any id, so know where one came from.

    To finish an interrupted enrolment, run it again. An id that is enrolled gets no new keys, and
    one that is revoked gets the next generation. The command issues a bulletin by itself when
    gateways need new lists.
    """
    _check_options(dry_run)
    # A dry run may name no place to check, and then checks one that is vacant.
    out = out or Path(uuid4().hex)
    try:
        expiry = values.parse_expiry(expires, date_order)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--expires") from None
    source, authority = source_of(csv), open_authority(folder)
    try:
        asked = authority.schemes
        asked = asked if schemes is None else values.parse_schemes(schemes, asked)
    except ValueError as error:
        raise BadInput(str(error), "Correct --schemes.") from None
    order = Order(name or "", rights, expiry, asked)
    enroller = _enroller(authority, dry_run, has_requests=bool(request or requests))
    orders, result = None, json_forms.Json()
    if source is not None:
        known = enroller.spellings
        orders, sheet = fleet_file.to_enrol(source, known, order, date_order, may_replace)
        result = account_for(sheet)
    code = 0
    if requests is not None:
        code = _from_station(enroller, order, orders, requests, out, result)
    elif orders is not None:
        _from_fleet_file(enroller, orders, out, result)
    elif port is not None:
        with open_console(port, baud, timeout, mcumgr) as console:
            _over_port(enroller, order, bool(schemes), console, lock, overwrite)
    else:
        _from_requests(enroller, order, bool(schemes), request, out)
    if not dry_run:
        issue_if_due(authority)
    return code
