# SPDX-License-Identifier: Apache-2.0
"""Anonymous group signcryption.

Its receivers alone read a message, and learn only that an unrevoked member sent it. The group's
manager can trace the sender.
"""

from collections.abc import Sequence
from typing import Any

from ioe._core import (
    RNG,
    Bytes,
    Output,
    batch_of,
    call,
    constant,
    error_of,
    ffi,
    lend,
    lib,
    new,
    pointer_to,
)
from ioe._errors import Error, MalformedError
from ioe._identity import Identity, identity_of, new_identity
from ioe._policy import Policy, state_of

__all__ = ["Group", "Member", "destination_key", "join", "receiver_keygen", "revoke", "setup"]


def _exact(*sizes: str) -> list[Output]:
    return [Output(f"GSC_{size}_SIZE", exact=True) for size in sizes]


def setup() -> tuple[bytes, bytes]:
    """Creates a group, and returns the manager's secret key and the group's public key."""
    manager_key, group_key = _exact("MANAGER_KEY", "GROUP_KEY")
    call("gsc_setup", RNG, manager_key, group_key)
    return manager_key.take(), group_key.take()


def join(manager_key: Bytes, identity: Identity) -> tuple[bytes, bytes]:
    """Admits a member, and returns its key and its roster entry, both of which are secret.

    Store the entry first: without it, the member can be neither traced nor revoked.

    Args:
        manager_key: The manager's secret key.
        identity: Labels the entry. No receiver sees it.
    """
    member_key, entry = _exact("MEMBER_KEY", "ROSTER_ENTRY")
    call("gsc_join", RNG, member_key, entry, manager_key, new_identity(identity))
    return member_key.take(), entry.take()


def revoke(roster_entry: Bytes) -> bytes:
    """Returns the record for `Group.revoke()`.

    Whoever sees it can recognise all of that member's messages, past ones included.

    Args:
        roster_entry: The member's entry.
    """
    (revocation,) = _exact("REVOCATION")
    call("gsc_revoke", revocation, roster_entry)
    return revocation.take()


def receiver_keygen() -> tuple[bytes, bytes]:
    """Returns a receiver's secret key, and the destination key that members send to."""
    receiver_key, destination = _exact("RECEIVER_KEY", "DESTINATION_KEY")
    call("gsc_receiver_keygen", RNG, receiver_key, destination)
    return receiver_key.take(), destination.take()


def destination_key(receiver_key: Bytes) -> bytes:
    """Returns a receiver's destination key again.

    Args:
        receiver_key: The receiver's secret key.
    """
    (destination,) = _exact("DESTINATION_KEY")
    call("gsc_destination_key", destination, receiver_key)
    return destination.take()


class Member:
    """A member's loaded key.

    Args:
        member_key: The key that `join()` returned.
    """

    def __init__(self, member_key: Bytes) -> None:
        self._state = new("gsc_member")
        call("gsc_member_load", self._state, member_key)

    def signcrypt(
        self, destinations: Sequence[Bytes], plaintext: Bytes, *, ad: Bytes = b""
    ) -> bytes:
        """Encrypts a message, signs it as some member of the group, and returns it.

        Args:
            destinations: The destination keys of 1 to 255 receivers.
            plaintext: What to send: at most 1 MiB.
            ad: Associated data, which both sides must give alike.
        """
        return self._send("gsc_signcrypt", (), destinations, ad, plaintext)

    def _send(
        self, function: str, epoch: Sequence[int], keys: Sequence[Bytes], ad: Bytes, text: Bytes
    ) -> bytes:
        most = constant("GSC_RECEIVERS_MAX")
        if isinstance(keys, Bytes) or not 1 <= len(keys) <= most:
            raise MalformedError("length", f"give a list of 1 to {most} destination keys")
        loaded = ffi.new("struct ioe_gsc_destination[]", len(keys))
        for index, key in enumerate(keys):
            call("gsc_destination_load", loaded + index, key)
        # With room for an epoch, a count, and a slot for each receiver.
        message = Output(len(text) + constant("GSC_OVERHEAD") + 9 + 24 * len(keys))
        call(function, self._state, RNG, message, *epoch, loaded, len(keys), ad, text)
        return message.take()


class Group:
    """A trusted group, under which messages are verified.

    Args:
        group_key: The group's public key.
        policy: Says who is revoked.
    """

    def __init__(self, group_key: Bytes, policy: Policy | None = None) -> None:
        self._state, self._policy = new("gsc_group"), policy
        call("gsc_group_load", self._state, state_of(policy), group_key)

    def revoke(self, revocation: Bytes) -> None:
        """Adds a revocation to the group's policy.

        Args:
            revocation: The record. It is not signed, so it must have come from the manager.
        """
        call("gsc_group_revoke", self._state, revocation)

    def verify(self, message: Bytes, *, ad: Bytes = b"") -> None:
        """Raises unless an unrevoked member sent a message. It needs no secret.

        Args:
            message: The message, as it was sent.
            ad: Associated data, which both sides must give alike.
        """
        call("gsc_verify", self._state, ad, message)

    def unsigncrypt(self, receiver_key: Bytes, message: Bytes, *, ad: Bytes = b"") -> bytes:
        """Verifies a message, and returns its plaintext. It does not detect a replay.

        Args:
            receiver_key: The receiver's secret key.
            message: The message, as it was sent.
            ad: Associated data, which both sides must give alike.
        """
        plaintext = Output(len(message))
        call("gsc_unsigncrypt", self._state, plaintext, receiver_key, ad, message)
        return plaintext.take()

    def unsigncrypt_batch(
        self, receiver_key: Bytes, messages: Sequence[Bytes], *, ad: Bytes = b""
    ) -> list[bytes | Error]:
        """Opens many messages, and lists what `unsigncrypt()` would return or raise for each.

        Args:
            receiver_key: The receiver's secret key.
            messages: The messages.
            ad: Associated data, which both sides must give alike.
        """
        return self._open("gsc_unsigncrypt_batch", receiver_key, messages, ad)

    def _open(
        self, function: str, receiver_key: Bytes, messages: Sequence[Bytes], ad: Bytes
    ) -> list[bytes | Error]:
        items, outputs = batch_of("gsc_batch_item", len(messages)), []
        lent: list[Any] = [pointer_to(receiver_key)]
        for item, message in zip(items, messages, strict=True):
            lent.append(lend(item, ad=ad, message=message))
            outputs.append(Output(len(message)))
            item.plaintext, item.plaintext_len = outputs[-1].data, len(message)
        getattr(lib, f"ioe_{function}")(self._state, RNG, items, len(items), lent[0], len(lent[0]))
        return [
            error_of(item.result) if item.result else output.take(item.plaintext_len)
            for item, output in zip(items, outputs, strict=True)
        ]

    def trace(self, roster: Sequence[Bytes], message: Bytes, *, ad: Bytes = b"") -> Identity:
        """Verifies a message or a reading, and returns its sender, revoked or not.

        Args:
            roster: The entries that `join()` returned.
            message: The message, as it was sent.
            ad: Associated data, which both sides must give alike.
        """
        sender, position = new_identity(), ffi.new("size_t *")
        call("gsc_trace", self._state, sender, position, b"".join(roster), ad, message)
        return identity_of(sender)
