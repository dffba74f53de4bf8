# SPDX-License-Identifier: Apache-2.0
"""Options, prompts and output that the commands share."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click
from tqdm import tqdm

from ioe import MalformedError, RefusedError, allow_insecure_research
from ioe._authority.authority import Authority
from ioe._authority.bundle import gateway_secrets
from ioe._core import constant
from ioe._device.shell import Console, Shell, open_port
from ioe._files import files, lists
from ioe._files.bulletins import classical, device_size
from ioe._files.device_entry import MISTAKES_SHOWN
from ioe._files.failures import BadInput, Unavailable
from ioe._files.records import Kind
from ioe._files.trust import Trust
from ioe._files.values import shown
from ioe._research import WARNING

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
FOLDER = click.Path(path_type=Path, exists=True, file_okay=False)
SHORT_PASSPHRASE, REASON_MAX, SECRET_FILE_MAX = 12, 1000, 4096
NO_CHANGE = "This was a dry run, and nothing has changed."


def say(text: str) -> None:
    """To the operator, apart from the result."""
    click.echo("\n".join(map(shown, text.split("\n"))), err=True)


def say_causes(verdict: str, causes: Mapping[str, str]) -> None:
    for name, cause in islice(causes.items(), MISTAKES_SHOWN):
        say(f"{verdict} {name}: {cause}")
    if len(causes) > MISTAKES_SHOWN:
        say(f"{verdict} {len(causes) - MISTAKES_SHOWN:,} more, which --json lists")


def warn_if_long(bulletin: bytes) -> None:
    if len(bulletin) > (most := device_size(bulletin[2], classical(bulletin) != bulletin)):
        say(
            f"warning: the bulletin has {len(bulletin):,} bytes. Firmware takes only {most:,}, "
            "unless it raises CONFIG_IOE_SERVICE_DATA_SIZE and CONFIG_IOE_MESH_MESSAGE_SIZE."
        )


@contextmanager
def progress(devices: int) -> Iterator[Callable[[int], object]]:
    with tqdm(total=devices, unit=" devices", disable=None, leave=False) as bar:
        yield bar.update


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def report(result: Any, text: str) -> None:
    click.echo(json.dumps(result) if wants_json() else "\n".join(map(shown, text.split("\n"))))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _flag(name: str, action: Callable[[click.Context], object], text: str) -> Callable[..., Any]:
    def callback(context: click.Context, _: click.Parameter, value: bool) -> None:
        if value:
            action(context)

    return click.option(name, is_flag=True, expose_value=False, callback=callback, help=text)


def command(
    name: str | None = None, epilog: str | None = None
) -> Callable[[Callable[..., Any]], click.Command]:
    with_json = _flag("--json", lambda c: c.meta.update(json=True), "Print the result as JSON.")
    return lambda function: click.command(name, epilog=epilog)(with_json(function))


def begin_research(context: click.Context) -> None:
    if not context.meta.get("research"):
        context.meta["research"] = True
        say(f"WARNING: {WARNING}.")
        with warnings.catch_warnings(action="ignore"):
            allow_insecure_research()


def _associated_data(_context: click.Context, _option: click.Parameter, text: str) -> bytes:
    if len(data := os.fsencode(text)) > constant("AD_MAX"):
        raise click.BadParameter(f"associated data has at most {constant('AD_MAX'):,} bytes")
    return data


research_option = _flag(
    "--insecure-research", begin_research, "Accept broken and weak suites, which protect nothing."
)


def _reason(context: click.Context, _: click.Parameter, text: str | None) -> None:
    if text is not None and len(text) > REASON_MAX:
        raise click.BadParameter(f"a reason has at most {REASON_MAX:,} characters")
    context.meta["reason"] = text and shown(text)


reason_option = click.option(
    "--reason",
    metavar="TEXT",
    expose_value=False,
    callback=_reason,
    help="Why you do this, in at most 1,000 characters. `ioe log` shows it.",
)


def typed_options() -> dict[str, str]:
    """The flags that the user gave, by the names of their parameters."""
    context = click.get_current_context()
    return {
        str(option.name): option.opts[0]
        for option in context.command.params
        if context.get_parameter_source(str(option.name)) == click.core.ParameterSource.COMMANDLINE
    }


ad_option = click.option(
    "--ad",
    default="",
    metavar="TEXT",
    callback=_associated_data,
    help="Associated data, such as a topic. It is not sent, so sender and receiver must both give "
    "it.",
)
dry_run_option = click.option(
    "--dry-run",
    is_flag=True,
    help="Make the checks, list the devices, and change nothing. It needs the passphrase only to "
    "check requests.",
)
baud_option = click.option(
    "--baud",
    type=click.IntRange(1, 2**31 - 1),
    default=115200,
    help="The speed of --port.  [default: 115200]",
)
mcumgr_option = click.option(
    "--mcumgr", is_flag=True, help="The firmware has CONFIG_IOE_SERVICE_MCUMGR in place of a shell."
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=30,
    help="Seconds to wait for each of the device's answers.  [default: 30]",
)


@contextmanager
def open_console(port: str, baud: int, timeout: float, mcumgr: bool) -> Iterator[Console]:
    if mcumgr:
        # Importing smpclient would slow every other command.
        from ioe._device.mcumgr import open_mcumgr

        with open_mcumgr(port, baud, timeout) as console:
            yield console
    else:
        with open_port(port, baud, timeout) as opened:
            yield Shell(opened, timeout)


def authority_option(required: bool = True) -> Callable[[Decorated], Decorated]:
    return click.option(
        "--authority",
        "folder",
        type=PATH,
        metavar="DIR",
        required=required,
        envvar="IOE_AUTHORITY",
        show_envvar=True,
        help="The authority's folder.",
    )


def parsed(parse: Callable[[str], Any]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    """Makes an option's callback of a function that raises ValueError."""

    def callback(context: click.Context, option: click.Parameter, text: Any) -> Any:
        try:
            if isinstance(text, tuple):
                return [parse(each) for each in text]
            return None if text is None else parse(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def secret_in(variable: str) -> str | None:
    """Or in the file that the same name with _FILE gives, which no child process inherits."""
    if not (name := os.environ.get(f"{variable}_FILE")):
        return os.environ.get(variable)
    if os.environ.get(variable):
        raise BadInput(f"both {variable} and {variable}_FILE are set", "Unset one.")
    text = files.decode(files.read(Path(name), SECRET_FILE_MAX))[0]
    lines = [line for line in text.replace("\r", "\n").split("\n") if line.strip()]
    if len(lines) != 1:
        raise BadInput(f"{name} must hold one line of text", f"Check {variable}_FILE.")
    return lines[0]


def ask_passphrase(variable: str = "IOE_PASSPHRASE", is_new: bool = False) -> str:
    passphrase = secret_in(variable)
    if not passphrase:
        if not sys.stdin.isatty():
            raise Unavailable(
                "a passphrase is needed, and there is no terminal to ask on",
                f"Set {variable}, or name a file in {variable}_FILE.",
                reason="passphrase",
            )
        text = variable.removeprefix("IOE_").replace("_", " ").capitalize()
        text = f"New {text.lower()}" if is_new and "NEW" not in variable else text
        passphrase = str(click.prompt(text, hide_input=True, confirmation_prompt=is_new, err=True))
    if is_new and len(passphrase) < SHORT_PASSPHRASE:
        say("warning: whoever copies the authority can guess so short a passphrase.")
    return passphrase


def open_authority(folder: Path, unlocked: bool = False) -> Authority:
    authority = Authority(folder, cache(lambda: say("Taking turns with another command.")))
    click.get_current_context().call_on_close(authority.db.close)
    authority.reason = click.get_current_context().meta.get("reason")
    if authority.setting("insecure"):
        begin_research(click.get_current_context())
    if sys.stdin is not None and sys.stdin.isatty():
        authority.ask = lambda question: click.confirm(question, err=True)
    if authority.is_behind and click.get_current_context().command.name != "recover":
        say(f"warning: {folder} may be out of date, until `ioe recover`.")
    if unlocked:
        authority.unlock(ask_passphrase())
    return authority


def trust_options(function: Decorated) -> Decorated:
    for option in (
        research_option,
        ad_option,
        click.option(
            "--bulletin",
            type=PATH,
            metavar="FILE",
            help="A later bulletin to obey, with the other files of public/ beside it. In a mixed "
            "fleet, give post-quantum.ioe.",
        ),
        click.option(
            "--bundle",
            type=PATH,
            metavar="FILE",
            help="In place of the authority: a gateway bundle or, to verify, public/trust.ioe.",
        ),
        authority_option(required=False),
    ):
        function = option(function)
    return function


def read_bundle(path: Path) -> Trust:
    held = files.read_records(path)
    if files.read_binary(path)[0] == Kind.DEVICE_KEYS:
        raise BadInput(f"{path} holds a device's keys", "`ioe export` makes a bundle.")
    try:
        return Trust(held)
    except MalformedError as error:
        if error.reason == "insecure":
            raise
        raise BadInput(f"{path} is {error}", "`ioe export` makes a bundle.") from None


def open_trust(
    folder: Path | None, bundle: Path | None, bulletin: Path | None, to_open: bool = False
) -> Trust:
    if bundle is not None:
        trust = read_bundle(bundle)
    elif folder is not None:
        authority = open_authority(folder, unlocked=to_open)
        held = authority.public_records()
        if to_open:
            held += [
                e for key in authority.gateways() for e in gateway_secrets(authority, key.purpose)
            ]
        trust = Trust(held)
    else:
        raise click.UsageError("say whose keys to use, with --authority or --bundle")
    if bulletin is not None:
        offered = files.read_record(bulletin, "bulletin", Kind.BULLETIN)
        try:
            trust.take_bulletin(offered, lists.beside(bulletin))
        except RefusedError as error:
            raise BadInput(f"{bulletin} is refused: {error}", "Use this authority's.") from None
    return trust
