# SPDX-License-Identifier: Apache-2.0
"""rollover."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ioe._authority import backup, moving_over
from ioe._authority import rollover as rollovers
from ioe._authority import root as roots
from ioe._authority.authority import GATEWAY, Authority
from ioe._authority.issuing import NoRoom
from ioe._authority.moving_over import MOVE
from ioe._authority.root import Root
from ioe._cli.common import (
    PATH,
    ask_passphrase,
    authority_option,
    command,
    open_authority,
    parsed,
    reason_option,
    say,
    typed_options,
)
from ioe._cli.devices import report_bulletin
from ioe._files import files
from ioe._files.failures import BadInput
from ioe._files.values import parse_id, quoted

NO_ROOT = (
    "with no root, a theft of this authority cannot be mended without visiting every device. "
    "`ioe rollover root --new-root FILE` makes one, to keep offline."
)
EXPORT_AND_RENEW = "Give each gateway a new `ioe export`, and answer the devices with `ioe renew`"
NEXT_STEPS = {
    "gateway": "Run `ioe export`, and start the new gateway with --after.",
    "group": "The devices will ask for new keys: answer them with `ioe renew`.",
    **dict.fromkeys(("authority", "idka", "login"), f"{EXPORT_AND_RENEW}."),
    "bulletin": "Devices follow it by themselves.",
    "root": "Move its file off this computer, and keep a copy.",
    "all": f"{EXPORT_AND_RENEW} --late. Make a backup, since no earlier one can catch up.",
    MOVE: f"Make a backup, and upgrade the gateways. {EXPORT_AND_RENEW}.",
}
# The options that only some keys take.
OWN_OPTIONS = {
    "gateway": {"gateway"},
    "root_path": {"bulletin", "root", "all", MOVE},
    "new_root": {"root", MOVE},
}

root_option = click.option(
    "--root",
    "root_path",
    type=PATH,
    metavar="FILE",
    help="The root's file, whose passphrase is IOE_ROOT_PASSPHRASE.",
)
gateway_option = click.option(
    "--gateway",
    metavar="NAME",
    callback=parsed(parse_id),
    help="A further gateway, in place of the first. The name north stands for ioe-gateway/north.",
)


def gateway_purpose(authority: Authority, name: str | None) -> str:
    """By its own name, or by the whole."""
    return GATEWAY if name is None else authority.gateway_purpose(name) or f"{GATEWAY}/{name}"


def load_root(path: Path | None) -> Root | None:
    if path is None:
        return None
    roots.check_file(path)
    return roots.load(path, ask_passphrase("IOE_ROOT_PASSPHRASE"))


def check_place_for_root(path: Path, authority: Path) -> None:
    if path.resolve().is_relative_to(authority.resolve()):
        raise BadInput(f"{path} would be stolen with the authority", "Put the root elsewhere.")
    files.check_vacant(path)


@contextmanager
def _saved(root: Root, path: Path, passphrase: str) -> Iterator[None]:
    """No device may come to trust a root that is in no file."""
    roots.save(root, path, passphrase)
    try:
        yield
    except NoRoom:
        path.unlink()
        raise


def make_root(authority: Authority, old: Root | None, path: Path, passphrase: str) -> None:
    with authority.changing():
        rollovers.check_may_replace_root(authority, old)
        new = Root.make([each[2] for each in authority.current_issuers])
        with _saved(new, path, passphrase):
            rollovers.replace_root(authority, old, new)


def _new_passphrase(old: Root | None) -> str:
    return ask_passphrase("IOE_NEW_ROOT_PASSPHRASE" if old else "IOE_ROOT_PASSPHRASE", is_new=True)


def _move_over(authority: Authority, old: Root | None, path: Path | None) -> bool:
    if path is not None:
        check_place_for_root(path, authority.folder)
    passphrase = _new_passphrase(old) if path else ""
    with authority.changing():
        if moving_over.needs_root(authority):
            if path is None:
                cause = "the root needs a post-quantum key too, and so a new file"
                raise BadInput(cause, "Give the root with --root, and name that with --new-root.")
            with _saved(new := moving_over.extended_root(authority, old), path, passphrase):
                return moving_over.begin(authority, new)
        has_begun = moving_over.begin(authority, None)
    if path is not None and not authority.keys_in_use("root"):
        make_root(authority, None, path, passphrase)
    elif path is not None:
        say(f"note: the root has its post-quantum key already, so {path} was not written.")
    return has_begun


def _report_move(authority: Authority, finish: bool, has_changed: bool) -> None:
    if finish:
        deed = "The move is finished. " if has_changed else "The fleet is not moving over. "
    elif has_changed:
        deed = f"The fleet has its post-quantum keys. {NEXT_STEPS[MOVE]}\n"
    else:
        deed = "The fleet has its post-quantum keys already. "
    about = {"rollover": MOVE, "overlapping": authority.is_moving_over}
    report_bulletin(authority, about | {"not_renewed": len(moving_over.lagging(authority))}, deed)


def _check_options(what: str, finish: bool, force: bool, now: bool) -> None:
    if (force and not finish and what != "bulletin") or (
        now and (finish or what in ("root", MOVE))
    ):
        raise click.UsageError(
            f"--force goes with --finish, and --now not with that, root or {MOVE}"
        )
    for name, flag in typed_options().items():
        if what not in OWN_OPTIONS.get(name, {what}):
            raise click.UsageError(f"{flag} does not go with {what}")
    if what == "root" and not finish and "new_root" not in typed_options():
        raise click.UsageError("a new root needs --new-root")
    if what == "all" and finish:
        raise click.UsageError("that has no overlap to end, but `ioe rollover bulletin --finish`")


@command()
@authority_option()
@click.argument("what", type=click.Choice(list(NEXT_STEPS)))
@click.option(
    "--finish",
    is_flag=True,
    help="End the overlap, and retire the old key. It refuses while some devices have been issued "
    "no new key, but cannot know what has reached them, so wait until `ioe status` says that it "
    "is safe.",
)
@click.option("--force", is_flag=True, help="Go on even if some devices are then left behind.")
@click.option("--now", is_flag=True, help="Retire the old key at once, with no overlap.")
@gateway_option
@root_option
@click.option(
    "--new-root",
    type=PATH,
    metavar="FILE",
    help="A new file to write a root to. Its passphrase is IOE_ROOT_PASSPHRASE, or "
    "IOE_NEW_ROOT_PASSPHRASE if it replaces another.",
)
@reason_option
def rollover(
    folder: Path,
    what: str,
    finish: bool,
    force: bool,
    now: bool,
    gateway: str | None,
    root_path: Path | None,
    new_root: Path | None,
) -> None:
    """Replace a key, by bulletin.

    The old key overlaps the new until --finish. Devices that come later can still be answered by
    `ioe renew`, which needs --late after a new authority. These are the keys that you can name:

    `gateway` revokes the old gateway at once. Run `ioe export`, and start the new one, which still
    opens reports for the old key until --finish. A thief of the old gateway can read the reports
    that were sent to it, and those of sensors that have not yet heard the bulletin.

    `group` replaces the gsc group. Answer the devices with `ioe renew`. Both groups' reports pass
    during the overlap. Once the old group is retired, its revoked members leave the lists, and
    `ioe trace` still knows its messages.

    `authority` replaces the cls master key. Give each gateway a new `ioe export`, restart it, and
    answer the devices with `ioe renew`. Both authorities' devices pass during the overlap.

    `idka` and `login` replace the master key of idka, and that of pqid or cid. Any cls key changes
    with it, which makes devices ask, and the steps are those of `authority`. Without cls, `group`
    and `idka` roll over only with `all`. lpqs cannot roll over.

    `bulletin` replaces the key that signs bulletins, and needs --root. Devices follow by
    themselves. The old classical key signs the new term too, for those that have not heard of the
    root. A post-quantum bulletin has room for only one signed term, so let a first root reach every
    post-quantum device before this. Firmware 0.1.0 takes no bulletin after it, so it needs --force
    while a device from that release has not renewed with later firmware.

    `root` makes the first root, or replaces the one in --root, and needs --new-root. Take the new
    file offline. Both roots sign the classical term, and the old one alone the post-quantum term. A
    device that misses the whole overlap takes no bulletin again. One that is enrolled meanwhile
    gets the old root, and must take a bulletin before --finish.

    `all` is for after a theft, and needs --root. It begins a new term, takes a new passphrase from
    IOE_NEW_PASSPHRASE or a prompt, and retires every other key but the root at once, so a device's
    readings are refused until it has renewed. It starts a new journal beside the old one, so make a
    backup, since no earlier one can catch up. Then export each gateway, run `ioe renew --late`, and
    end with `ioe rollover bulletin --finish`.

    The old classical bulletin key also signs that term, for devices that have not yet heard of the
    root, unless that would make the bulletin too long. A post-quantum key never does.

    `post-quantum` moves a fleet with pqid, which an earlier release founded, to post-quantum
    bulletins and announcements. If it has a root, that needs --root and --new-root, and the new
    file keeps the classical key. Each device that can move then asks for one last classical
    renewal. The move rests on cls, so finish it while that is sound. After --finish, only a pqid
    signature earns a pqid credential, and a device that has not moved stays classical until it is
    enrolled again.

    Upgrade the gateways before you move over. A device can move if its firmware knows of the move,
    it has 19 handles, and its link can carry a post-quantum request. Its parcel then has about 7
    KB. The others notice nothing, and keep their login credential until it expires or its authority
    rolls over.

    An earlier release's fleet with pqid and no cls needs only this command, and then `ioe export`.
    Its devices fetch the login authority from the gateway by themselves. On a link that broadcasts
    they cannot, so import that record from trust.ioe.
    """
    _check_options(what, finish, force, now)
    authority = open_authority(folder, unlocked=True)
    key = gateway_purpose(authority, gateway) if what == GATEWAY else what
    if what == GATEWAY and key not in authority.current_keys():
        cause = f"there is no gateway {quoted(authority.gateway_name(key))}"
        raise BadInput(cause, "`ioe status` lists them, and `ioe export --gateway` adds one.")
    root = None if finish else load_root(root_path)
    if what == MOVE:
        has_changed = (
            moving_over.finish(authority, force)
            if finish
            else _move_over(authority, root, new_root)
        )
        _report_move(authority, finish, has_changed)
        return
    deed = f"The {what} has a new key. {NEXT_STEPS[what]}\n"
    if finish:
        has_ended = rollovers.finish(authority, key, force)
        deed = (
            f"The {what}'s old key is retired. "
            if has_ended
            else f"The {what} has no old key to retire. "
        )
    elif new_root is not None:
        check_place_for_root(new_root, folder)
        make_root(authority, root, new_root, _new_passphrase(root))
    elif what == "bulletin":
        rollovers.replace_bulletin_key(authority, root, not now, force)
    elif what == "all":
        with authority.changing():
            root = rollovers.check_root(authority, root)
        backup.seal_anew(authority, ask_passphrase("IOE_NEW_PASSPHRASE", is_new=True))
        rollovers.replace_all(authority, root)
        key, deed = "bulletin", f"Every key but the root is new. {NEXT_STEPS[what]}\n"
    else:
        rollovers.begin(authority, key, with_overlap=not now)
    purpose = rollovers.purposes_of(authority, key)[0]
    keys = authority.keys_in_use(purpose)
    renewed = (
        "authority"
        if "cls" in authority.schemes
        else "login"
        if "pqid" in authority.schemes
        else key
    )
    about = {
        "rollover": what,
        "number": keys[0].number if keys else None,
        "overlapping": len(keys) > 1 and what != "all",
        "not_renewed": len(rollovers.lagging(authority, renewed if what == "all" else key)),
    }
    report_bulletin(authority, about, deed)
